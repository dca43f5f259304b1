"""Dealing speakers and takes to folds."""

from typing import NamedTuple

import numpy as np

from vocablo.core.arrays import Array
from vocablo.corpus.target import labels_belong_to_speakers

#: A fold may hold this many times its share of a label.
_MOST_SHARES = 1.2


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


def spread_takes(speakers: Array, labels: Array, takes: Array, count: int, seed: int = 0) -> Array:
    """Deal so that each label, and each speaker's takes of it, are spread over the folds.

    ``speakers`` and ``labels`` are numbered from 0.
    """
    speaker_count, label_count = speakers.max() + 1, labels.max() + 1
    fold_of = dealt(speakers * label_count + labels, takes, count, seed)
    firsts = np.unique(takes, return_index=True)[1]
    held = np.zeros((label_count, count))
    np.add.at(held, (labels[firsts], fold_of[firsts]), 1)
    if (held.max(axis=1) <= _MOST_SHARES * np.ceil(held.mean(axis=1))).all():
        return fold_of
    # Speaker by speaker, five labels of one take each would fall in a fold each. So go label by
    # label, and shuffle the speakers for each, lest they line up with the folds instead.
    turns = np.random.default_rng(seed).random((label_count, speaker_count)).argsort(axis=1)
    return dealt(labels * speaker_count + turns[labels, speakers], takes, count, seed)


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
        fold_of = spread_takes(speaker_of, targets, takes, 3)
    # A fold teaches nothing unless it tests some label that it was trained on.
    return [
        fold
        for fold in folds_of(fold_of)
        if len(np.unique(targets[fold.train])) > 1
        and np.isin(targets[fold.test], targets[fold.train]).any()
    ]
