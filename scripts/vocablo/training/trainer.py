"""Fitting a model to training rows. Its search, fusion and calibration use inner folds of them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from vocablo.core.arrays import Array
from vocablo.core.settings import dump
from vocablo.recognition.fitted import FittedMember, FittedModel
from vocablo.recognition.fusion import even_weights, fit_weights, fuse
from vocablo.training.cells import Cells, partition
from vocablo.training.choices import differences
from vocablo.training.dataset import Dataset
from vocablo.training.dealing import Fold, inner_folds
from vocablo.training.fitters import RowFitter, SumFitter
from vocablo.training.front_end import TrainingInputs, fit_front_end
from vocablo.training.sampling import INNER_TEST_ROWS, sample
from vocablo.training.spec import MemberSpec, ModelSpec

_SAMPLE_ROWS = 500


class HeldOut(NamedTuple):
    """How each member scored rows that it was not trained on."""

    targets: Array
    scores: Array


class Trained(NamedTuple):
    model: FittedModel
    #: The settings that a search or an adaptive family chose, for people.
    choices: list[str]


def train(
    spec: ModelSpec,
    data: Dataset,
    rows: Array,
    *,
    new_speakers: bool = True,
    cached: Mapping[str, Path] | None = None,
    held_out: HeldOut | None = None,
    cells: Cells | None = None,
    calibrated: bool = True,
) -> Trained:
    """``cached`` has the reduce stage's folders by role; ``held_out`` saves the inner folds.

    ``cells`` comes from ``shared_cells``, where ``rows`` are those of one of its folds.
    A model that is not ``calibrated`` names the same labels, with any confidence.
    """
    needs_folds = held_out is None and (calibrated or len(spec.candidates) > 1)
    folds = _inner_folds(spec, data, rows, new_speakers) if needs_folds else []
    trainer = _Trainer(data, rows, folds, cached or {}, cells or Cells())
    trials = [trainer.best_of(candidates) for candidates in spec.members]
    members = [trial.member for trial in trials]
    scores = np.stack([trial.scores for trial in trials], axis=1)
    if folds:
        held_out = HeldOut(trainer.tested_targets, scores)
    choices = [choice for trial in trials for choice in trial.choices]
    if held_out is None:
        return Trained(FittedModel(members, even_weights(scores)), choices)
    weights = fit_weights(held_out.scores, held_out.targets)
    return Trained(FittedModel(members, weights), choices)


def shared_cells(
    spec: ModelSpec, data: Dataset, folds: Sequence[Fold], new_speakers: bool = True
) -> Cells:
    """Lets the calls of ``train`` on these folds share their sums."""

    def training_sets() -> Iterator[Array]:
        for fold in folds:
            yield fold.train
            for inner in _inner_folds(spec, data, fold.train, new_speakers):
                yield fold.train[inner.train]

    sums = any(member.fits_from_sums for member in spec.candidates)
    return Cells(partition(len(data), training_sets()) if sums else None)


def refit(spec: ModelSpec, data: Dataset, rows: Array, weights: Array, cells: Cells) -> Trained:
    """Only the members, of a model that does not search."""
    trainer, everything = _Trainer(data, rows, [], {}, cells), np.arange(len(rows))
    members = [trainer.fitter(member).fit(everything) for (member,) in spec.members]
    return Trained(FittedModel(members, weights), [])


def _inner_folds(spec: ModelSpec, data: Dataset, rows: Array, new_speakers: bool) -> list[Fold]:
    codes = data.speaker_codes[rows], data.targets[rows], data.take_codes[rows]
    folds = inner_folds(*codes, new_speakers=new_speakers)
    # One temperature needs far less evidence than a search or a fusion does.
    return folds[:1] if len(spec.candidates) == 1 else folds


class _Trial(NamedTuple):
    member: FittedMember
    #: On the inner folds' test rows or, with no inner folds, on a sample of training rows.
    scores: Array
    choices: list[str]


@dataclass
class _Trainer:
    data: Dataset
    rows: Array
    folds: list[Fold]
    cached: Mapping[str, Path]
    cells: Cells

    def __post_init__(self) -> None:
        self.targets = targets = self.data.targets[self.rows]
        # A label that an inner fold never saw says nothing about the members' confidence.
        tests = (f.test[np.isin(targets[f.test], targets[f.train])] for f in self.folds)
        self.folds = [
            fold._replace(test=sample(test, INNER_TEST_ROWS))
            for fold, test in zip(self.folds, tests, strict=True)
        ]

    @property
    def tested_targets(self) -> Array:
        return self.targets[np.concatenate([fold.test for fold in self.folds])]

    def best_of(self, candidates: tuple[MemberSpec, ...]) -> _Trial:
        spec, scored = candidates[0], None
        if len(candidates) > 1 and self.folds:
            tried = ((item, self._inner(self.fitter(item))) for item in candidates)
            spec, scored = min(tried, key=lambda pair: self._loss(pair[1]))
        fitter, everything = self.fitter(spec), np.arange(len(self.rows))
        member = fitter.fit(everything)
        if scored is None and self.folds:
            scored = self._inner(fitter)
        elif scored is None:
            scored = fitter.scores(member, everything[:: 1 + len(self.rows) // _SAMPLE_ROWS])
        chosen = dump(spec) | {"features": dump(member.families)}
        choices = differences(chosen, [dump(candidate) for candidate in candidates])
        return _Trial(member, scored, choices)

    def fitter(self, spec: MemberSpec) -> RowFitter | SumFitter:
        if spec.fits_from_sums:
            pieces = partition(len(self.rows), (fold.train for fold in self.folds))
            return SumFitter(spec, self.data, self.rows, cast(Array, pieces), self.cells)
        if (role := spec.reduced_role) and role in self.cached:
            inputs = TrainingInputs.load(self.cached[role])
        else:
            inputs = fit_front_end(spec, self.data, self.rows, spec.classifier.takes_frames)
        return RowFitter(spec, self.data, self.rows, inputs)

    def _inner(self, fitter: RowFitter | SumFitter) -> Array:
        return np.concatenate([fitter.scores(fitter.fit(f.train), f.test) for f in self.folds])

    def _loss(self, scores: Array) -> tuple[float, float]:
        """The sum of each label's share of errors and, to part equals, the calibrated log loss."""
        targets, alone = self.tested_targets, scores[:, None]
        right = fuse(alone, fit_weights(alone, targets))[np.arange(len(targets)), targets]
        errors = (scores.argmax(axis=1) != targets) / np.bincount(targets)[targets]
        return round(errors.sum(), 9), -np.log(right + 1e-12).sum()
