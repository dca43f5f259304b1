"""Choosing among models within each fold, on that fold's training rows alone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vocablo.core.arrays import Array
from vocablo.evaluation.predictions import Predictions
from vocablo.recognition.fusion import fuse
from vocablo.training.dataset import Dataset
from vocablo.training.dealing import inner_folds
from vocablo.training.folds import each_fold
from vocablo.training.protocols import Fold, Protocol
from vocablo.training.scoring import score_rows
from vocablo.training.spec import ModelSpec
from vocablo.training.trainer import train

#: Beside a grid cell's predictions, its ``inner_counts``.
INNER_FILE = "inner.npy"


def inner_counts(spec: ModelSpec, data: Dataset, protocol: Protocol, threads: int = 1) -> Array:
    """(folds, 2, labels): how many of a fold's training rows were recognised, and were tried.

    Each is tried on a model that was trained on other inner folds of those rows. The other outer
    folds' own scores would be cheaper, but their models were trained on this fold's speakers.
    """
    new_speakers, labels = protocol.new_speakers, len(data.labels)

    def count(_: int, fold: Fold) -> Array:
        rows, counts = fold.train, np.zeros((2, labels), np.int64)
        codes = data.speaker_codes[rows], data.targets[rows], data.take_codes[rows]
        for inner in inner_folds(*codes, new_speakers=new_speakers):
            model, _choices = train(
                spec, data, rows[inner.train], new_speakers=new_speakers, calibrated=False
            )
            scores, truth = score_rows(model, data, rows[inner.test]), codes[1][inner.test]
            right = fuse(scores, model.weights).argmax(axis=1) == truth
            counts += [np.bincount(tried, minlength=labels) for tried in (truth[right], truth)]
        return counts

    return np.stack(list(each_fold(count, protocol.split(data.columns), threads)))


def inner_scores(counts: Array, *, balanced: bool) -> Array:
    """The accuracy of each ``inner_counts``, or NaN for a fold that could not be split."""
    right, tried = counts[..., 0, :], counts[..., 1, :]
    if balanced:
        right, tried = right / np.maximum(tried, 1), tried > 0
    total = tried.sum(axis=-1)
    return np.where(total, right.sum(axis=-1) / np.maximum(total, 1), np.nan)


def best_of(scores: Array) -> Array:
    """Each fold's model, given (models, folds) of ``inner_scores``. Ties go to the first."""
    return np.nan_to_num(scores).round(12).argmax(axis=0)


def picked(candidates: Sequence[Predictions], choices: Array) -> Predictions:
    """Each fold's answers from the candidate that ``choices`` has for it."""
    first = candidates[0]
    probabilities, later = first.probabilities.copy(), first.later_probabilities.copy()
    for number in np.unique(choices):
        here, own = choices == number, candidates[number]
        probabilities[here[first.folds]] = own.probabilities[here[first.folds]]
        later[here[first.later_folds]] = own.later_probabilities[here[first.later_folds]]
    notes = [note for number in np.unique(choices) for note in candidates[number].notes]
    return replace(
        first,
        probabilities=probabilities,
        later_probabilities=later,
        notes=list(dict.fromkeys(notes)),
    )
