"""Any scikit-learn classifier, named by import path."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from vocablo.classifiers.base import Classifier, State
from vocablo.core.arrays import Array
from vocablo.core.plugins import imported, source_digest, typed
from vocablo.core.settings import REQUIRED, SettingError, setting
from vocablo.errors import VocabloError


@dataclass(kw_only=True)
class External(Classifier):
    portable = False

    path: str = setting(
        REQUIRED, "Its import path, such as `sklearn.ensemble.RandomForestClassifier`."
    )
    parameters: dict[str, Any] = setting(
        {}, "Its keyword arguments. `random_state` is 0 unless it is given."
    )

    def check(self) -> None:
        if not all(hasattr(self._estimator(), method) for method in ("fit", "predict")):
            raise SettingError("path", f"{self.path} is no classifier: it lacks fit or predict.")

    def fingerprint(self) -> str:
        return source_digest(self.path)

    def learn(self, inputs: Array, targets: Array) -> State:
        estimator = self._estimator()
        # scikit-learn checks its parameters only now.
        try:
            estimator.fit(inputs, targets)
        except (ValueError, TypeError) as error:
            raise VocabloError(f"{self.path} could not be trained: {error}") from None
        holder = np.empty(1, object)
        holder[0] = estimator
        return {"estimator": holder, "classes": np.array(targets.max() + 1)}

    def scores(self, state: State, inputs: Array) -> Array:
        estimator = state["estimator"][0]
        chosen = np.eye(int(state["classes"]))[np.asarray(estimator.predict(inputs), int)]
        if hasattr(estimator, "decision_function"):
            scores = estimator.decision_function(inputs)
            scores = np.c_[-scores, scores] / 2 if scores.ndim == 1 else scores
        elif hasattr(estimator, "predict_proba"):
            scores = np.log(estimator.predict_proba(inputs) + 1e-3)
        else:
            return chosen
        if scores.shape != chosen.shape:
            return chosen
        # Where scores tie, or disagree with it, the estimator's own prediction stands.
        return np.where(chosen > 0, scores.max(axis=1, keepdims=True) + 1e-4, scores)

    def describe(self, rows: int) -> str:
        given = ", ".join(f"{name}={value}" for name, value in self.parameters.items())
        return f"{self.path}({given})"

    def _estimator(self) -> Any:
        kind = imported(self.path)
        try:
            estimator = kind(**typed(self.parameters))
        except TypeError as error:
            raise SettingError("parameters", str(error)) from None
        if getattr(estimator, "random_state", 0) is None:
            estimator.random_state = 0
        return estimator
