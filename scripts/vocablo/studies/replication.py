"""What the sections of the paper study share: one corpus, and an opening that says which."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from vocablo.classifiers.base import Classifier
from vocablo.core.settings import REQUIRED, setting
from vocablo.evaluation.predictions import ONE_LABEL
from vocablo.features.base import Family
from vocablo.report.section import Section
from vocablo.report.tables import percent
from vocablo.studies.base import VOWELS, Analysis
from vocablo.studies.sample import KNOWN, UNSEEN, Sample
from vocablo.training.dataset import Dataset
from vocablo.training.spec import MemberSpec, Variant

#: For captions, which are read without the page around them.
PHASE_SPACE_SYSTEM = "Brito, Rodríguez and Narciso’s phase-space networks"
MEMORY_PAPER = "Gélvez and Maldonado (2012)"
PROTOTYPE_MEMORY = "the morphological memory of prototypes (mam)"


@dataclass(kw_only=True)
class Replication(Analysis):
    #: With ``{units}`` for "vowels" or "words".
    title: ClassVar[str]
    #: Several times what the papers had; it keeps the study's time the same on any larger corpus.
    most_recordings: ClassVar[int] = 4000

    corpus: str = setting(REQUIRED, "Which corpus it reads.")
    synthetic: bool = setting(REQUIRED, "Whether that corpus is synthetic.")
    system: MemberSpec = setting(REQUIRED, "The paper's system, which its experiments vary.")

    @abstractmethod
    def write(self, sample: Sample, section: Section) -> None:
        """Run the experiments, and add their tables and figures."""

    def variants(self) -> list[Variant]:
        return list(self.system.variants(frames=False))

    def needs(self) -> Mapping[str, list[Variant]]:
        return {self.corpus: self.variants()}

    def parts(self) -> list[Family | Classifier]:
        families = [variant.family for variant in self.variants()]
        return [*self.system.features, *families, self.system.classifier]

    @property
    def units(self) -> str:
        return "vowels" if self.corpus == VOWELS else "words"

    def run(self, corpora: Mapping[str, Dataset], folder: Path, threads: int) -> None:
        sample = Sample.of(corpora[self.corpus], self.most_recordings)
        section = Section(folder, self.title.format(units=self.units))
        if len(sample.data.labels) == 1:
            section.text(f"Not measurable: {ONE_LABEL}")
        else:
            section.text(" ".join([self._about(sample), *_gaps(sample)]))
            self.write(sample, section)
        section.save()

    def _about(self, sample: Sample) -> str:
        size, whole = len(sample), len(sample.data)
        count = f"{size:,}" if size == whole else f"a random {size:,} of the {whole:,}"
        kind = "synthetic recordings" if self.synthetic else "recordings"
        speakers = len(np.unique(sample.data.name_codes[sample.rows]))
        by = f" by {speakers:,} speaker{'s' * (speakers > 1)}" if sample.data.knows_speakers else ""
        commonest = np.bincount(sample.targets).max() / size
        return (
            f"Measured on {count} {kind} of {len(np.unique(sample.targets))} {self.units}{by}, "
            f"where always answering the commonest label scores {percent(commonest)}. The paper "
            "used another corpus, so its figures are for orientation, not a mark to match."
        )


def _gaps(sample: Sample) -> list[str]:
    gaps = []
    if not sample.has_speakers:
        gaps.append(
            "The corpus does not say who spoke, so accuracy on unseen speakers cannot be "
            "measured, and the folds for known speakers mix whoever spoke."
        )
    elif sample.data.unconfirmed_speakers:
        gaps.append("The speakers are unconfirmed, so accuracy on unseen ones cannot be measured.")
    elif not sample.folds(UNSEEN):
        gaps.append("With one speaker, accuracy on unseen speakers cannot be measured.")
    if not sample.folds(KNOWN):
        gaps.append("No speaker repeats a label, so accuracy on known speakers cannot be measured.")
    return gaps
