"""The second paper's experiments 1 to 6, which vary its prototype classifier."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from vocablo.classifiers.mam import Mam, Prototype
from vocablo.core.settings import REQUIRED, setting
from vocablo.features.base import Family
from vocablo.report.section import Section
from vocablo.studies import published
from vocablo.studies.memory_rivals import FIGURES, READINGS_TEXT, figures, figures_note, readings
from vocablo.studies.replication import MEMORY_PAPER, PROTOTYPE_MEMORY, Replication
from vocablo.studies.sample import TESTS, UNSEEN, Sample
from vocablo.training.protocols import RandomFolds, SpeakerIndependent
from vocablo.training.spec import Variant

_MOST_CLASSES = 10


def _caption(experiments: str, varied: str) -> str:
    return (
        f"{experiments} of {MEMORY_PAPER}, repeated: the accuracy on words of {PROTOTYPE_MEMORY} "
        f"{varied}."
    )


@dataclass(kw_only=True)
class MemoryPrototypes(Replication):
    title = "Second paper: experiments 1 to 6"

    every_family: tuple[Family, ...] = setting(REQUIRED, "The families of experiment 1.")
    duration: Family = setting(REQUIRED, "The family that experiment 2 adds.")

    def variants(self) -> list[Variant]:
        return [*super().variants(), *map(Variant, (*self.every_family, self.duration))]

    def write(self, sample: Sample, section: Section) -> None:
        section.text(
            "Only experiment 4 says which recordings it tested on, so the others are measured in "
            "three ways. They use memory W of the prototypes alone, on MFCC and wavelets after "
            "PCA, unless a row says otherwise."
        )
        self._families(sample, section)
        self._class_counts(sample, section)
        self._three_folds(sample, section)
        self._memories(sample, section)

    def _families(self, sample: Sample, section: Section) -> None:
        # The paper describes these experiments with all families, and reports them with two.
        choices = {"All": self.every_family, "MFCC and wavelets": self.system.features}
        rows = []
        for number, (name, families) in itertools.product((1, 2), choices.items()):
            if number == 2:
                name, families = f"{name}, with duration", (*families, self.duration)
            tests = sample.prepare(replace(self.system, features=families))
            ours = figures(sample, self.system.classifier, tests)
            rows.append([str(number), name, published.share(published.EXPERIMENTS[number]), *ours])
        section.heading("Experiments 1 and 2: all features, and duration")
        section.table(
            "paper2-experiments-1-2",
            f"{_caption('Experiments 1 and 2', 'by its features')} “All” means energy, zero "
            f"crossings, pitch, MFCC, LPC and wavelets. {figures_note(sample)}",
            ["Experiment", "Features", "Published", *FIGURES],
            rows,
        )

    def _class_counts(self, sample: Sample, section: Section) -> None:
        present = np.unique(sample.targets)
        rows = []
        for count in (*range(2, min(len(present), _MOST_CLASSES + 1)), len(present)):
            part = Sample(sample.data, sample.rows[np.isin(sample.targets, present[:count])])
            tests = part.prepare(self.system)
            rows.append([count, *part.accuracies(self.system.classifier, tests)])
        section.heading("Experiment 3: the number of labels")
        section.table(
            "paper2-experiment-3",
            f"{_caption('Experiment 3', 'as labels are added in sorted order')} The published "
            f"figures are illegible in the copy that was used. {sample.intervals_note}",
            ["Labels", *TESTS],
            rows,
        )

    def _three_folds(self, sample: Sample, section: Section) -> None:
        # Shuffled, so that file names cannot sort the recordings.
        thirds = sample.split(RandomFolds(folds=3, seed=1))
        columns = [
            [
                sample.accuracy(self.system.classifier, [split])
                for split in sample.splits(self.system, folds)
            ]
            for folds in (thirds, sample.split(SpeakerIndependent(folds=3)))
        ]
        theirs = map(published.share, published.THREE_FOLDS)
        section.heading("Experiment 4: three folds")
        section.table(
            "paper2-experiment-4",
            f"{_caption('Experiment 4', 'in three folds')} They are thirds of each label’s "
            f"recordings, or of the speakers. {sample.intervals_note}",
            ["Fold", "Published", "Thirds of each label", UNSEEN],
            itertools.zip_longest("123", theirs, *columns),
        )

    def _memories(self, sample: Sample, section: Section) -> None:
        tests = sample.prepare(self.system)
        theirs = published.PROTOTYPES | {"medoid": published.EXPERIMENTS[6]}
        section.heading("Experiments 5 and 6: other prototypes")
        section.table(
            "paper2-experiments-5-6",
            f"{_caption('Experiments 5 and 6', 'by its kind of prototype')} The medoid is the "
            f"recording nearest the mean. {figures_note(sample)}",
            ["Prototype", "Published", *FIGURES],
            [
                [kind, published.share(theirs[kind]), *figures(sample, Mam(prototype=kind), tests)]
                for kind in get_args(Prototype)
            ],
        )
        section.heading("Other readings")
        section.text(READINGS_TEXT)
        section.table(
            "paper2-readings",
            f"Accuracy on words of both morphological memories under both readings of "
            f"{MEMORY_PAPER}, with arithmetic means. {figures_note(sample)}",
            ["Classifier", *FIGURES],
            [[name, *figures(sample, each, tests)] for name, each in readings().items()],
        )
