"""A model's whole learning curve, with everything fitted again at each point."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from vocablo.classifiers.base import Classifier
from vocablo.core.settings import REQUIRED, setting
from vocablo.evaluation.cross_validation import evaluate
from vocablo.evaluation.learning import learning_curve
from vocablo.evaluation.result import Result
from vocablo.features.base import Family
from vocablo.report.learning import add_curve
from vocablo.report.section import Section
from vocablo.studies.base import MAIN, Analysis
from vocablo.training.dataset import Dataset
from vocablo.training.protocols import SpeakerDependent, SpeakerIndependent, as_corpus_allows
from vocablo.training.spec import ModelSpec, Variant

_HALVINGS = 6


@dataclass(kw_only=True)
class LearningCurve(Analysis):
    model: ModelSpec = setting(REQUIRED, "The model to train.")
    name: str = setting(REQUIRED, "Its name.")

    def needs(self) -> Mapping[str, list[Variant]]:
        return {MAIN: self.model.variants()}

    def parts(self) -> list[Family | Classifier]:
        return self.model.parts

    def run(self, corpora: Mapping[str, Dataset], folder: Path, threads: int) -> None:
        section, data = Section(folder, f"Learning curve of {self.name}", "Next"), corpora[MAIN]
        protocol = as_corpus_allows(
            SpeakerIndependent() if data.speaker_codes.any() else SpeakerDependent(),
            named=data.names_speakers,
            unconfirmed=data.unconfirmed_speakers,
        )
        predictions = evaluate(self.model, data, protocol, threads=threads)
        result = Result(self.name, protocol.name, predictions, data.columns)
        if predictions.not_measurable:
            section.text(predictions.not_measurable)
        elif curve := learning_curve(
            self.model, data, result, halvings=_HALVINGS, quick=False, threads=threads
        ):
            add_curve(section, curve, result)
            curve.save(folder)
        else:
            section.text("Not measurable: a learning curve needs three speakers, or two takes.")
        section.save()
