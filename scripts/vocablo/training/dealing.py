"""Dealing speakers and takes to folds."""

from typing import NamedTuple

import numpy as np

from vocablo.core.arrays import Array
from vocablo.corpus.target import labels_belong_to_speakers


class Fold(NamedTuple):
    name: str
    train: Array
    test: Array
    #: Counts from 0. Every repeat of a protocol tests the same rows, each once.
    repeat: int = 0


def dealt(groups: Array, takes: Array, count: int, seed: int = 0) -> Array:
    """Deal takes to folds like cards, one group after another. Copies follow their take.

    Any seed but 0 shuffles each group first.
    """
    _, firsts, take_of = np.unique(takes, return_index=True, return_inverse=True)
    places = np.arange(len(firsts))
    within = np.random.default_rng(seed).permutation(places) if seed else places
    fold_of = np.empty(len(firsts), np.int64)
    fold_of[np.lexsort((within, groups[firsts]))] = places % count
    return fold_of[take_of]


def usual_labels(groups: Array, targets: Array) -> Array:
    """The commonest label of each group. Both are numbered from 0."""
    counts = np.zeros((groups.max() + 1, targets.max() + 1), np.int64)
    np.add.at(counts, (groups, targets), 1)
    return counts.argmax(axis=1)


def folds_of(fold_of: Array, names: list[str] | None = None) -> list[Fold]:
    return [
        Fold(
            names[number] if names else f"fold {number}",
            np.flatnonzero(fold_of != number),
            np.flatnonzero(fold_of == number),
        )
        for number in range(fold_of.max() + 1)
    ]


def inner_folds(speakers: Array, targets: Array, takes: Array, *, new_speakers: bool) -> list[Fold]:
    """Up to three folds over positions in a training set, by speaker where that is possible."""
    names, speaker_of = np.unique(speakers, return_inverse=True)
    if new_speakers and labels_belong_to_speakers(speakers.tolist(), targets.tolist()):
        fold_of = dealt(usual_labels(speaker_of, targets)[speaker_of], speaker_of, 3)
    elif new_speakers and len(names) > 1:
        fold_of = speaker_of % 3
    else:
        fold_of = dealt(speaker_of * (targets.max() + 1) + targets, takes, 3)
    # A fold teaches nothing unless it tests some label that it was trained on.
    return [
        fold
        for fold in folds_of(fold_of)
        if len(np.unique(targets[fold.train])) > 1
        and np.isin(targets[fold.test], targets[fold.train]).any()
    ]
