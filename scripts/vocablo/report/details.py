"""What goes wrong for one model: confusions, labels, speakers and calibration."""

from __future__ import annotations

from collections import Counter, defaultdict
from statistics import mean
from typing import NamedTuple

import numpy as np

from vocablo.corpus.text import counted
from vocablo.evaluation.metrics import reliability
from vocablo.evaluation.result import Result, members
from vocablo.report.plots import calibration_figure, speakers_figure
from vocablo.report.section import Section
from vocablo.report.tables import Share, percent
from vocablo.report.wording import file_stem, speaker_word, whose

_SHOWN_ROWS = 40
_FEW_SPEAKERS = 15
_THRESHOLDS = (0, 0.5, 0.7, 0.9, 0.95, 0.99)


class Confused(NamedTuple):
    label: str
    other: str
    #: How often either was taken for the other, and the most of those that one speaker has.
    times: int
    most_by_one: int


def confused_pairs(result: Result) -> list[Confused]:
    """The commonest first."""
    wrong = ~result.correct
    ends = np.sort([result.truth[wrong], result.predicted[wrong]], axis=0).tolist()
    speakers: dict[tuple[int, int], Counter[int]] = defaultdict(Counter)
    for first, second, speaker in zip(*ends, result.speakers[wrong].tolist(), strict=True):
        speakers[first, second][speaker] += 1
    pairs = [
        Confused(result.labels[first], result.labels[second], own.total(), max(own.values()))
        for (first, second), own in sorted(speakers.items())
    ]
    return sorted(pairs, key=lambda pair: -pair.times)


def synopsis(result: Result) -> str:
    parts = [percent(result.score.value), counted(int((~result.correct).sum()), "mistake")]
    if seconds := result.predictions.fit_seconds:
        parts.append(f"{float(f'{mean(seconds):.2g}'):g} s to train once the features are made")
    return " · ".join(parts)


def add_confusions(section: Section, result: Result, words: bool) -> None:
    """``words`` says that the labels are things said."""
    section.text(
        "Right answers are blue, and mistakes orange. "
        "The deeper a cell’s colour, the larger its share of that row."
    )
    stem, row = file_stem(result), section.side_by_side()
    caption = f"Confusions of {whose(result)}. Rows are the true labels, and columns its answers."
    sides = ("Said", "Recognised as") if words else ("True label", "Given label")
    row.confusion(f"{stem}-confusion", caption, result.labels, result.confusion, sides)
    if pairs := confused_pairs(result):
        header = ["Label", "Confused with", "Mistakes", f"Most from one {speaker_word(result)}"]
        width = len(header) - (result.voice_count < 2)
        caption = f"The pairs most confused by {whose(result)}, counting both directions."
        row.table(f"{stem}-pairs", caption, header[:width], [p[:width] for p in pairs], shown=10)


def add_details(section: Section, result: Result) -> None:
    stem = file_stem(result)
    _add_labels(section.fold("By label"), result, stem)
    if result.speaker_names:
        _add_speakers(section.fold(f"By {speaker_word(result)}"), result, stem)
    _add_calibration(section.fold("Can its confidence be trusted?"), result, stem)
    if chosen := Counter(choice for fold in result.predictions.choices for choice in fold):
        section.fold("The settings that it chose").table(
            f"{stem}-choices",
            f"Settings of {whose(result)} that folds chose on their own training recordings.",
            ["Setting", "Folds"],
            chosen.most_common(),
        )


def _add_labels(section: Section, result: Result, stem: str) -> None:
    right, answered = result.confusion.diagonal(), result.confusion.sum(axis=0)
    rows = [
        (
            result.labels[code],
            len(chosen),
            Share(right[code] / answered[code]) if answered[code] else None,
            Share(2 * right[code] / (len(chosen) + answered[code])),
            result.accuracy_of(chosen),
        )
        for code, chosen in enumerate(members(result.truth))
        if len(chosen)
    ]
    section.table(
        f"{stem}-labels",
        f"Each label’s results for {whose(result)}, the hardest first. Recall is how often a label "
        "is recognised; precision is how often that answer is right.",
        ["Label", "Recordings", "Precision", "F1", "Recall"],
        sorted(rows, key=lambda row: row[-1].value),
        shown=_SHOWN_ROWS,
        plotted=4,
    )


def _add_speakers(section: Section, result: Result, stem: str) -> None:
    sizes, wrong, unit = result.speaker_sizes, result.speaker_mistakes, speaker_word(result)
    shares = 1 - wrong / sizes
    row = section.side_by_side()
    row.table(
        f"{stem}-speakers",
        f"Accuracy of {whose(result)} for each {unit}, the hardest first.",
        [unit.title(), "Recordings", "Mistakes", "Accuracy"],
        [
            [result.speaker_names[i], int(sizes[i]), round(wrong[i]), Share(shares[i])]
            for i in np.lexsort((-sizes, shares))
        ],
        shown=_SHOWN_ROWS if len(sizes) <= _SHOWN_ROWS else _FEW_SPEAKERS,
        plotted=3,
    )
    if len(sizes) > _FEW_SPEAKERS:
        row.figure(
            f"{stem}-speakers", f"All {len(sizes):,} {unit}s.", speakers_figure(shares, unit)
        )


def _add_calibration(section: Section, result: Result, stem: str) -> None:
    section.text(
        f"Its mean confidence is {percent(float(result.confidence.mean()))}, and it is right "
        f"{percent(result.accuracy.value)} of the time. The expected calibration error is "
        f"{result.calibration_error:.3f}, where 0 is perfect."
    )
    row = section.side_by_side()
    row.figure(
        f"{stem}-calibration",
        "Points under the line are overconfident. Larger points hold more recordings.",
        calibration_figure(*reliability(result.confidence, result.correct, np.linspace(0, 1, 11))),
    )
    row.table(
        f"{stem}-confidence",
        f"Accuracy of {whose(result)} when answers of low confidence are ignored.",
        ["Least confidence", "Recordings kept", "Accuracy on those"],
        [
            [Share(least), Share(kept.mean()), Share(result.correct[kept].mean())]
            for least in _THRESHOLDS
            if (kept := result.confidence >= least).any()
        ],
    )
