"""Training and testing a model on each fold of a protocol."""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from vocablo.core.arrays import Array
from vocablo.corpus.target import labels_belong_to_speakers
from vocablo.corpus.text import counted
from vocablo.evaluation.predictions import ONE_LABEL, Predictions
from vocablo.recognition.fusion import fuse
from vocablo.training.caveats import caveats
from vocablo.training.dataset import Dataset, blocks
from vocablo.training.folds import each_fold
from vocablo.training.front_end import fold_folder
from vocablo.training.protocols import (
    Fold,
    GivenSplit,
    HeldOutGroups,
    NotMeasurable,
    Protocol,
    Transfer,
)
from vocablo.training.sampling import WEIGHED_ROWS, sample
from vocablo.training.scoring import score_rows
from vocablo.training.spec import ModelSpec
from vocablo.training.trainer import refit, shared_cells, train


def evaluate(
    spec: ModelSpec,
    data: Dataset,
    protocol: Protocol,
    *,
    threads: int = 1,
    cached: Mapping[str, Path] | None = None,
) -> Predictions:
    """``cached`` has the reduce stage's outputs for this protocol, by role."""
    if len(data.labels) == 1:
        return Predictions.empty(data.labels, f"Not measurable: {ONE_LABEL}")
    try:
        folds = protocol.split(data.columns)
    except NotMeasurable as reason:
        return Predictions.empty(data.labels, f"Not measurable: {reason}")
    predictions = cross_validate(
        spec, data, folds, new_speakers=protocol.new_speakers, threads=threads, cached=cached
    )
    if isinstance(protocol, HeldOutGroups):
        predictions.new_speakers, predictions.unconfirmed_speakers = False, True
    if isinstance(protocol, Transfer):
        predictions.transfer = protocol.description
    first = [fold for fold in folds if not fold.repeat]
    predictions.notes = [
        *_design_notes(protocol, predictions),
        *_notes(data, first, protocol, predictions),
        *caveats(spec, data),
    ]
    return predictions


def cross_validate(
    spec: ModelSpec,
    data: Dataset,
    folds: Sequence[Fold],
    *,
    new_speakers: bool = True,
    threads: int = 1,
    cached: Mapping[str, Path] | None = None,
    weights: Sequence[Sequence[float]] = (),
) -> Predictions:
    """Each fold's ``weights``, if given, spare its inner folds. The model must not search."""
    used = np.empty((len(folds), len(spec.members)))
    sizes = [len(fold.test) for fold in folds]
    rows = np.concatenate([fold.test for fold in folds])
    repeat_of = np.repeat([fold.repeat for fold in folds], sizes)
    order, repeats = np.lexsort((rows, repeat_of)), repeat_of.max() + 1
    fold_of = np.repeat(np.arange(len(folds)), sizes)[order].reshape(repeats, -1)
    # Each fold writes straight to its rows' places, so that the scores are held only once.
    places, tested = np.split(np.argsort(order), np.cumsum(sizes)[:-1]), fold_of.shape[1]
    fused = np.empty((len(rows), len(data.labels)), np.float32)
    scored = sample(np.arange(tested), WEIGHED_ROWS)
    scores = np.empty((len(scored), len(spec.members), len(data.labels)), np.float32)
    cells = shared_cells(spec, data, folds, new_speakers)

    def run(number: int, fold: Fold) -> tuple[float, list[str]]:
        started = time.thread_time()
        folders = {role: fold_folder(folder, number) for role, folder in (cached or {}).items()}
        if weights:
            model, choices = refit(spec, data, fold.train, np.array(weights[number]), cells)
        else:
            model, choices = train(
                spec, data, fold.train, new_speakers=new_speakers, cached=folders, cells=cells
            )
        seconds, used[number] = time.thread_time() - started, model.weights
        for block, own in zip(blocks(fold.test), blocks(places[number]), strict=True):
            found, kept = score_rows(model, data, block), np.isin(own, scored)
            fused[own] = fuse(found, model.weights)
            scores[np.searchsorted(scored, own[kept])] = found[kept]
        return seconds, choices

    seconds, choices = zip(*each_fold(run, folds, threads), strict=True)
    probabilities = fused.reshape(repeats, tested, -1)
    shared = any(_on_both_sides(data.speaker_codes, fold) for fold in folds)
    return Predictions(
        labels=data.labels,
        rows=rows[order[:tested]],
        folds=fold_of[0],
        probabilities=probabilities[0],
        later_folds=fold_of[1:],
        later_probabilities=probabilities[1:],
        scores=scores,
        scored=scored,
        fold_names=[fold.name for fold in folds if not fold.repeat],
        fit_seconds=list(seconds),
        choices=list(choices),
        weights=used.tolist(),
        shares_speakers=data.names_speakers and shared,
        new_speakers=data.knows_speakers and not shared,
        unconfirmed_speakers=data.unconfirmed_speakers,
    )


def _on_both_sides(codes: Array, fold: Fold) -> int:
    """How many test rows have a code that some training row has."""
    return int(np.isin(codes[fold.test], codes[fold.train]).sum())


def _design_notes(protocol: Protocol, predictions: Predictions) -> Iterator[str]:
    if predictions.transfer:
        yield f"Models were {predictions.transfer}."
        if len(predictions.fold_names) > 1:
            yield "Some speakers are in both groups, so each was left out of training when tested."
    if (repeats := len(predictions.repeats)) < protocol.repeats:
        yield (
            f"The {protocol.repeats} repeats gave only {counted(repeats, 'set')} of folds, and "
            "none was run twice. Fewer folds can be dealt in more ways."
        )
    if repeats > 1:
        yield (
            f"Accuracies are means over {repeats} repeats, and their intervals count nobody twice. "
            "Confusions, mistakes and calibration are those of the first repeat."
        )


def _notes(
    data: Dataset, folds: Sequence[Fold], protocol: Protocol, predictions: Predictions
) -> list[str]:
    notes = []
    if predictions.unconfirmed_speakers:
        fix = " If each is a different person, remove corpus.unconfirmed_speakers from the config."
        notes.append(
            "Nobody has confirmed that the groups are different people. They may be one person's "
            "sessions, so this figure may hold for nobody else." + fix * data.unconfirmed_speakers
        )
    elif protocol.new_speakers and predictions.shares_speakers:
        notes.append(
            "Some speakers are in both the training and the test rows, so this is not the "
            "accuracy on new speakers."
        )
    if predictions.shares_speakers and labels_belong_to_speakers(data.speakers, data.targets):
        notes.append(
            "The labels belong to speakers, so a model can score here by knowing the voices. "
            "That is no evidence that the label can be heard."
        )
    if copied := sum(_on_both_sides(data.take_codes, fold) for fold in folds):
        notes.append(
            f"The given split has copies of {counted(copied, 'test recording')} among its training "
            "rows, which flatters this figure."
        )
    unseen = sum(len(fold.test) - _on_both_sides(data.targets, fold) for fold in folds)
    if unseen:
        notes.append(
            f"Counted as errors: {counted(unseen, 'test recording')} with a label that the fold "
            "never trained on."
        )
    unused = len(data) - len(folds[0].train) - len(folds[0].test)
    if unused and isinstance(protocol, GivenSplit):
        notes.append(f"Not used: {counted(unused, 'recording')} marked neither train nor test.")
    return notes
