"""The jobs that train and test the listener, which all models with its encoder share."""

from __future__ import annotations

from vocablo.core.settings import dump_fields
from vocablo.corpus.text import some
from vocablo.errors import VocabloError
from vocablo.features.encoder import Encoder
from vocablo.training.listening.background import background_files
from vocablo.training.listening.settings import FOLDS, MOST_WORDS
from vocablo.workflow.code import bank_digest
from vocablo.workflow.config import Experiment
from vocablo.workflow.corpus_jobs import CorpusJobs
from vocablo.workflow.costs import Cost
from vocablo.workflow.plan import PlannedJob

#: For each window, at its longest and with the most words, and with a margin of time.
_MB_PER_WINDOW, _SECONDS_PER_WINDOW = 0.2, 0.05
_BACKGROUND_COST = Cost(400, 300)


class ListeningJobs:
    def __init__(self, experiment: Experiment, corpus: CorpusJobs) -> None:
        self._corpus, self._config = corpus, experiment.config
        labels = corpus.labels
        self._words = labels - set(self._config.refusal.other_labels)
        encoders = {
            name: variant.family
            for name, spec in experiment.models.items()
            for variant in spec.variants()
            if isinstance(variant.family, Encoder) and variant.family.model.is_shipped
        }
        #: The names of the models that get the listener.
        self._models: list[str] = []
        self._inputs: dict[str, list[PlannedJob]] = {"listener": []}
        if encoders and self._config.listening.enabled:
            if reason := self._why_not():
                corpus.plan.notes.append(f"No listener is trained, since {reason}.")
            else:
                first = encoders.get("default") or next(iter(encoders.values()))
                self._models = [name for name, own in encoders.items() if own.model == first.model]
                self._plan(first)
        if len(labels) == 1 and experiment.models and not self._models:
            raise VocabloError(
                f"Every recording has the label {some(sorted(labels))}. One label trains a wake "
                "word, which needs the model `default` and its listener. If there should be more "
                "labels, check where the corpus settings take the label from."
            )

    def listener_of(self, model: str) -> list[PlannedJob]:
        return self._inputs["listener"] if model in self._models else []

    def sections(self) -> list[PlannedJob]:
        """Publishes the table too."""
        if not self._models:
            return []
        plan, spec = self._corpus.plan, {"models": self._models}
        table = plan.add("listening_table", "", spec, self._inputs)
        plan.publish("evaluation/listening.csv", {"..": table})
        return [plan.add("listening", "", spec, self._inputs)]

    def _why_not(self) -> str | None:
        if not self._corpus.labels_are_said:
            return "the labels are not things said"
        if len(self._words) > MOST_WORDS:
            return f"it takes at most {MOST_WORDS} words; `spot` will cut at pauses"
        return None

    def _plan(self, encoder: Encoder) -> None:
        corpus, plan, settings = self._corpus, self._corpus.plan, self._config.listening
        files = background_files(settings.background)
        background = (
            [plan.add("background", "", {"files": files}, cost=_BACKGROUND_COST)] if files else []
        )
        (weights,) = corpus.weights(encoder).values()
        inputs = corpus.dataset() | {"weights": weights, "background": background}
        spec = {"encoder": dump_fields(encoder), "other_labels": self._config.refusal.other_labels}
        cost = corpus.cost(
            settings.windows * _MB_PER_WINDOW, settings.windows * _SECONDS_PER_WINDOW
        )
        scenes = [
            plan.add(
                "scenes",
                f"fold_{fold}",
                spec | {"fold": fold, "windows": settings.windows},
                inputs,
                salt=bank_digest(),
                cost=cost,
            )
            for fold in range(FOLDS)
        ]
        network = plan.add(
            "network", "", {"words": len(self._words)}, {"scenes": scenes}, cost=cost
        )
        trials = [
            plan.add(
                "trials",
                f"fold_{fold}",
                spec | {"fold": fold},
                inputs | {"scenes": scenes[:fold] + scenes[fold + 1 :]},
                cost=cost,
            )
            for fold in range(FOLDS)
        ]
        listener = plan.add(
            "listener",
            "",
            spec | {"false_alarms_per_hour": settings.false_alarms_per_hour},
            corpus.dataset() | {"weights": weights, "network": [network], "trials": trials},
            cost=corpus.cost(400),
        )
        self._inputs = {"listener": [listener], "trials": trials}
