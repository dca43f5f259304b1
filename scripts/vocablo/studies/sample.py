"""The recordings that an experiment of the paper study uses, and how they are split and scored."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vocablo.classifiers.base import Classifier
from vocablo.core.arrays import Array, Ragged
from vocablo.corpus.kinship import SAME_TAKE
from vocablo.evaluation.metrics import accuracy
from vocablo.evaluation.statistics import Estimate, estimate
from vocablo.features.base import Family
from vocablo.recognition.fitted import FittedClassifier, Inputs
from vocablo.recognition.reduction import Reduction
from vocablo.training.dataset import Dataset
from vocablo.training.folds import each_fold, reduce_fold
from vocablo.training.protocols import (
    Fold,
    NotMeasurable,
    Protocol,
    SpeakerDependent,
    SpeakerIndependent,
)
from vocablo.training.spec import FrontEnd

TRAINING, KNOWN, UNSEEN = "Training set", "Known speakers", "Unseen speakers"
TESTS = (TRAINING, KNOWN, UNSEEN)

_FEWEST_SPEAKERS = 30
_SIGNALS_AT_ONCE = 50


class Split(NamedTuple):
    """A fold, and its two sides as a classifier takes them."""

    fold: Fold
    train: Inputs
    test: Inputs
    #: What made them, if they came through a front end.
    reduction: Reduction | None = None


@dataclass
class Sample:
    """Some rows of a corpus. Folds and answers count positions among them."""

    data: Dataset
    rows: Array

    def __post_init__(self) -> None:
        self.targets = self.data.targets[self.rows]
        self.speakers = self.data.speaker_codes[self.rows]
        self.has_speakers = self.data.names_speakers

    @classmethod
    def of(cls, data: Dataset, limit: int) -> Sample:
        """At most ``limit`` random rows, of few enough speakers that their repeats survive."""
        random = np.random.default_rng(0)
        counts = np.bincount(data.speaker_codes)
        order = random.permutation(len(counts))
        needed = max(_FEWEST_SPEAKERS, 1 + int(np.searchsorted(counts[order].cumsum(), limit)))
        rows = np.flatnonzero(np.isin(data.speaker_codes, order[:needed]))
        return cls(data, np.sort(random.permutation(rows)[:limit]))

    def __len__(self) -> int:
        return len(self.rows)

    def split(self, protocol: Protocol) -> list[Fold]:
        """No folds, if the recordings cannot be split that way."""
        if protocol.new_speakers and self.data.unconfirmed_speakers:
            return []
        # By name: two speakers who share a copied recording have not repeated a label.
        names, takes = self.data.name_codes[self.rows], self.data.take_codes[self.rows]
        try:
            return protocol.split({"speaker": names, "label": self.targets, SAME_TAKE: takes})
        except NotMeasurable:
            return []

    def folds(self, test: str) -> list[Fold]:
        if test == TRAINING:
            return [Fold(test, np.arange(len(self)), np.arange(len(self)))]
        return self.split(SpeakerDependent() if test == KNOWN else SpeakerIndependent())

    def hardest_test(self) -> str:
        return next(test for test in reversed(TESTS) if self.folds(test))

    def splits(
        self, front_end: FrontEnd, folds: list[Fold], frames: bool = False
    ) -> Iterator[Split]:
        """From the cached tables, scaled and reduced by each fold's training rows."""

        def split(_: int, fold: Fold) -> Split:
            in_corpus = Fold(fold.name, self.rows[fold.train], self.rows[fold.test])
            fitted, test = reduce_fold(front_end, self.data, in_corpus, frames)
            return Split(fold, fitted.values, test, fitted.reduction)

        return each_fold(split, folds)

    def prepare(self, front_end: FrontEnd, tests: Sequence[str] = TESTS) -> dict[str, list[Split]]:
        """The splits of each test, for several classifiers to share."""
        return {test: list(self.splits(front_end, self.folds(test))) for test in tests}

    def extract(
        self, families: Sequence[Family], alter: Callable[[Array], Array] = np.asarray
    ) -> Array:
        """From the signals, for what no model shares and a large corpus should not cache."""
        blocks = []
        for start in range(0, len(self), _SIGNALS_AT_ONCE):
            rows = self.rows[start : start + _SIGNALS_AT_ONCE]
            signals = Ragged.of(alter(self.data.signal(row)) for row in rows)
            blocks.append(np.hstack([f.extract(signals, self.data.rate) for f in families]))
        return np.concatenate(blocks)

    def fit(self, classifier: Classifier, split: Split) -> FittedClassifier:
        targets = self.targets[split.fold.train]
        return FittedClassifier.fit(classifier, split.train, targets, len(self.data.labels))

    def answers(self, classifier: Classifier, splits: Iterable[Split]) -> Array:
        """The label given to each recording by the fold that tests it, or -1 if none does."""
        answers = np.full(len(self), -1)
        for split in splits:
            scores = self.fit(classifier, split).scores(split.test)
            answers[split.fold.test] = scores.argmax(axis=1)
        return answers

    def share_right(self, answers: Array) -> Estimate | None:
        """With its 95% interval over speakers. None if no recording was tested."""
        if not (tested := answers >= 0).any():
            return None
        return estimate(accuracy(self.targets[tested], answers[tested]), self.speakers[tested])

    def accuracy(self, classifier: Classifier, splits: Iterable[Split]) -> Estimate | None:
        return self.share_right(self.answers(classifier, splits))

    def accuracies(
        self, classifier: Classifier, tests: dict[str, list[Split]]
    ) -> list[Estimate | None]:
        return [self.accuracy(classifier, splits) for splits in tests.values()]

    @property
    def intervals_note(self) -> str:
        several = np.ptp(self.speakers)
        people = "groups" if self.data.unconfirmed_speakers else "speakers"
        return f"Brackets hold 95% intervals over {people if several else 'recordings'}."
