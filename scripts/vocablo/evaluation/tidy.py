"""Results as CSV tables with one observation in a row, for R."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from pathlib import Path

import numpy as np

from vocablo.core.arrays import Array
from vocablo.core.csvfile import free_name, write_csv
from vocablo.corpus.kinship import SAME_SPEAKER, SAME_TAKE, Columns
from vocablo.evaluation.decisions import Decisions
from vocablo.evaluation.metrics import accuracy, balanced_accuracy
from vocablo.evaluation.result import Result

Rows = Iterator[Sequence[object]]

_NOT_METADATA = ("id", "path", "speaker", "label", "start", "end", SAME_SPEAKER, SAME_TAKE)
_KEY = ("model", "protocol", "repetition")
_ANSWER = ("predicted", "correct", "confidence")
RECORDING_COLUMNS = (*_KEY, "fold", "id", "path", "speaker", "label", *_ANSWER)
_DETECTION = (
    *("model", "protocol", "level", "label", "positives", "negatives"),
    *(
        name + end
        for name in ("sensitivity", "specificity", "auc")
        for end in ("", "_low", "_high")
    ),
)
_ROC = (*_KEY, "level", "label", "threshold", "false_positive_rate", "true_positive_rate")


def metadata_columns(manifest: Columns) -> list[str]:
    return [name for name in manifest if name not in _NOT_METADATA]


def write_tidy_tables(
    folder: Path, manifest: Columns, results: Sequence[Result], decided: Sequence[Decisions]
) -> None:
    """A table that does not apply has only its header."""
    metadata, results = metadata_columns(manifest), [result for result in results if result.size]
    by_speaker = [decisions for decisions in decided if decisions.by_speaker]
    scores = [f"score_{label}" for label in by_speaker[0].result.labels] if by_speaker else []
    tables: dict[str, tuple[Sequence[str], Rows]] = {
        "recordings": (
            joined([*RECORDING_COLUMNS], metadata),
            (row for result in results for row in recording_rows(result, metadata)),
        ),
        "speakers": (
            joined([*_KEY, "speaker", "label", "recordings", *_ANSWER, *scores], metadata),
            (row for decisions in by_speaker for row in _speakers(decisions, metadata)),
        ),
        "detection": (_DETECTION, (row for decisions in decided for row in _detection(decisions))),
        "roc": (_ROC, (row for decisions in decided for row in _roc(decisions))),
        "repetitions": (
            (*_KEY, "accuracy", "balanced_accuracy"),
            (row for result in results for row in _repeats(result)),
        ),
    }
    for name, (header, rows) in tables.items():
        write_csv(folder / f"{name}.csv", header, rows)


def joined(own: list[str], metadata: Sequence[str]) -> list[str]:
    """A metadata column with the name of one of the table's own moves aside."""
    header = list(own)
    for name in metadata:
        header.append(free_name(name, "corpus_", {*header, *metadata}) if name in own else name)
    return header


def _rows(result: Result, number: int, *columns: Array) -> Rows:
    keys = map(repeat, (result.model, result.protocol, number))
    return zip(*keys, *(column.tolist() for column in columns), strict=False)


def _answers(result: Result, truth: Array, probabilities: Array) -> list[Array]:
    answers, confidence = probabilities.argmax(axis=1), probabilities.max(axis=1).astype(float)
    names = np.array(result.labels, object)
    return [names[answers], (answers == truth).astype(int), confidence.round(7)]


def recording_rows(result: Result, metadata: Sequence[str]) -> Rows:
    names = [result.column(name) for name in ("id", "path", "speaker", "label")]
    described = [result.column(name) for name in metadata]
    for number, (folds, probabilities) in enumerate(result.predictions.repeats):
        answers = _answers(result, result.truth, probabilities)
        yield from _rows(result, number, folds, *names, *answers, *described)


def _speakers(decisions: Decisions, metadata: Sequence[str]) -> Rows:
    result = decisions.result
    names = [result.column(name)[decisions.firsts] for name in ("speaker", "label")]
    described = [_steady(decisions, result.column(name)) for name in metadata]
    for number, scores in enumerate(decisions.probabilities):
        answers = _answers(result, decisions.truth, scores)
        yield from _rows(result, number, *names, decisions.sizes, *answers, *scores.T, *described)


def _steady(decisions: Decisions, values: Array) -> Array:
    """Each speaker's value, or a blank if their recordings differ."""
    own = values[decisions.firsts]
    own[decisions.item_of[values != own[decisions.item_of]]] = ""
    return own


def _detection(decisions: Decisions) -> Rows:
    key = decisions.result.model, decisions.result.protocol, decisions.level
    for found in decisions.detections:
        yield (*key, *found[:3], *found.sensitivity, *found.specificity, *found.area)


def _roc(decisions: Decisions) -> Rows:
    for found in decisions.detections:
        for number, curve in enumerate(decisions.curves(found.label)):
            names = (
                np.full(len(curve[0]), name, object) for name in (decisions.level, found.label)
            )
            yield from _rows(decisions.result, number, *names, *curve)


def _repeats(result: Result) -> Rows:
    for number, answers in enumerate(result.answers):
        values = (measure(result.truth, answers).value for measure in (accuracy, balanced_accuracy))
        yield (result.model, result.protocol, number, *values)
