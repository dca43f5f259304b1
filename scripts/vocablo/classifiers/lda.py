"""Linear discriminant analysis with a pooled covariance, shrunk towards a sphere."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from vocablo.classifiers.base import State, SumClassifier
from vocablo.classifiers.cholesky import Cholesky
from vocablo.classifiers.scatter import Scatter
from vocablo.core.arrays import Array
from vocablo.core.settings import SettingError, setting

_GATED = {"gate", "gate_bias", "plain_weights", "plain_bias"}
#: Gives the two terms of the novelty about the same spread on new speakers.
_REACH_WEIGHT = 1.6
#: From this shrinkage up, rounding in single precision cannot make a covariance singular.
_FIRM = 0.01


@dataclass(kw_only=True)
class Lda(SumClassifier):
    """All classes are taken as equally likely, whatever their share of the corpus."""

    shrinkage: float | Literal["auto"] = setting(
        "auto",
        "How far the covariance is shrunk: 0 is not at all, and `auto` is Ledoit and Wolf's "
        "estimate.",
        low=0,
        high=1,
    )
    refuse_by: Literal["score", "distance", "nothing"] = setting(
        "score",
        "How a saved model of format 1 refuses other speech. Training ignores it: see a model's "
        "`refusal_weight`.",
    )
    copies: Literal["pooled", "gated"] = setting(
        "pooled",
        "What to do with augmented copies. `gated` also keeps a discriminant of the originals "
        "alone, and uses it for recordings that sound like them, so that harsh copies cost "
        "nothing on clean speech.",
    )
    parts: tuple[bool, ...] = setting(
        (True,),
        "Cuts the columns into this many equal runs, and says which to use. For the encoder's "
        "layers, use the model's `layers`.",
    )

    def check(self) -> None:
        if not any(self.parts):
            raise SettingError("parts", "uses no columns. Make one of them true.")

    @property
    def keeps_copies_apart(self) -> bool:
        return self.copies == "gated"

    @property
    def needs_fourth_powers(self) -> bool:
        return self.shrinkage == "auto"

    @property
    def takes_sums(self) -> bool:
        return all(self.parts)

    def learn_with_copies(self, inputs: Array, targets: Array, originals: int) -> State:
        return super().learn_with_copies(self._used(inputs), targets, originals)

    def learn_from_sums(self, groups: Sequence[Scatter]) -> State:
        if len(groups) == 1:
            return self._discriminant(groups[0])
        plain, altered = groups
        shift = (altered.means - plain.means).mean(axis=0)
        # Those around each group's own means are close enough for choosing the shrinkage.
        powers = plain.fourth_powers + altered.fourth_powers
        both = replace(Scatter.total(groups), fourth_powers=powers)
        state = self._discriminant(both, shift)
        state |= _gate(plain, altered, state["gate"])
        return state | {f"plain_{name}": item for name, item in self._discriminant(plain).items()}

    def scores(self, state: State, inputs: Array) -> Array:
        inputs = self._used(inputs)
        scores = inputs @ state["weights"] + state["bias"]
        if self.copies == "pooled" or not state.keys() & _GATED:
            return scores
        plain = inputs @ state["plain_weights"] + state["plain_bias"]
        # The logistic function, in a form that cannot overflow.
        altered = (1 + np.tanh((inputs @ state["gate"] + state["gate_bias"]) / 2)) / 2
        return plain + altered[:, None] * (scores - plain)

    def novelty(self, state: State, inputs: Array, scores: Array) -> Array:
        if self.refuse_by == "score":
            return super().novelty(state, inputs, scores)
        if self.refuse_by == "nothing":
            return np.zeros(len(inputs))
        centre = state["means"].mean(axis=0)
        points = self._used(inputs) @ state["whitening"] - centre
        best = state["means"][scores.argmax(axis=1)] - centre
        # Another word lies far from the best class, and gets only part of the way towards it.
        distance = np.vecdot(points - best, points - best)
        reach = np.vecdot(points, best) / (np.vecdot(best, best) + 1e-12)
        return np.log1p(distance) - _REACH_WEIGHT * np.minimum(reach, 1)

    def _used(self, inputs: Array) -> Array:
        if all(self.parts):
            return inputs
        runs = np.array_split(inputs, len(self.parts), axis=1)
        return np.hstack(list(itertools.compress(runs, self.parts)))

    def _discriminant(self, scatter: Scatter, shift: Array | None = None) -> State:
        """``shift`` is a difference of means, for which ``gate`` is the best direction."""
        means, centre = scatter.means, scatter.means.mean(axis=0)
        shrinkage = scatter.best_shrinkage() if self.shrinkage == "auto" else self.shrinkage
        right = np.vstack([means - centre, *([] if shift is None else [shift])]).T
        if shrinkage >= _FIRM:
            solved = Cholesky(scatter.shrunk(shrinkage, means.dtype)).solve(right)
        else:
            solved = np.linalg.solve(scatter.shrunk(shrinkage, np.dtype(float)), right)
        weights = solved[:, : len(means)]
        bias = -np.einsum("kd,dk->k", (means + centre) / 2, weights, dtype=float)
        state = {"weights": weights.astype(means.dtype), "bias": bias}
        if shift is not None:
            state["gate"] = solved[:, -1].astype(means.dtype)
        return state

    def describe(self, rows: int) -> str:
        shrunk = "Ledoit and Wolf’s estimate" if self.shrinkage == "auto" else self.shrinkage
        gated = ", and gated so that any altered copies counted only for recordings like them"
        gated *= self.copies == "gated"
        return (
            "linear discriminant analysis with equal priors and a pooled covariance shrunk by "
            f"{shrunk}{gated}"
        )


def _gate(plain: Scatter, altered: Scatter, direction: Array) -> State:
    """The log odds that a row is a copy, if both kinds are Gaussian along ``direction``."""
    means, variances = np.array([plain.along(direction), altered.along(direction)]).T
    slope = (means[1] - means[0]) / (variances.mean() + 1e-12)
    return {
        "gate": (slope * direction).astype(direction.dtype),
        "gate_bias": np.array(-slope * means.mean()),
    }
