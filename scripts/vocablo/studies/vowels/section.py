"""The vowel study's section of the report."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

import numpy as np

from vocablo.core.arrays import Array
from vocablo.features.formants import Formants
from vocablo.report.section import Section
from vocablo.report.settings import VowelSettings
from vocablo.report.tables import Share, percent
from vocablo.studies.vowels.chart import COVERAGE, vowel_chart
from vocablo.studies.vowels.measure import MIDDLE
from vocablo.studies.vowels.study import DOUBTS, VowelStudy

_MOST_LABELS, _MOST_PANELS = 30, 12
_NO_VALUE = "(none)"
#: Under this rate, the band ends before the F3 or F4 of many women and children.
_WIDE_RATE = 11_000
_MEANS = ["Vowels", "Duration, ms", "F0, Hz", "F1, Hz", "F2, Hz", "F3, Hz"]


def write_section(
    folder: Path, study: VowelStudy, family: Formants, settings: VowelSettings, rate: int
) -> None:
    section, trusted = Section(folder, "Vowels", "Vowels"), np.flatnonzero(~study.doubtful)
    _add_method(section, study, family, rate)
    if len(trusted):
        section.text(
            "In the charts a dot is a vowel’s middle, and a label stands at its mean. An ellipse "
            f"holds {COVERAGE:.0%} of a normal cloud, and an arrow is the mean path from 20% to "
            "80% of the duration."
        )
        row = section.side_by_side()
        for scale in ("hz", "nearey" if settings.scale == "nearey" else "lobanov"):
            _add_chart(row, f"vowels-{scale}", "All speakers.", study, {"": trusted}, scale)
        means = _means(study, trusted)
        section.table(
            "vowels", "Each vowel’s mean measurements, at its middle.", ["Label", *_MEANS], means
        )
        for number, column in enumerate(settings.by, 1):
            _add_groups(section, f"vowels-by-{number}", study, trusted, column, settings.scale)
    counts = {doubt: int(held.sum()) for doubt, held in study.doubts.items() if held.any()}
    if counts:
        section.table(
            "vowels-doubts",
            "Why vowels’ measurements are doubtful. One may have several reasons.",
            ["Doubt", "Meaning", "Vowels", "Share"],
            [[name, DOUBTS[name], n, Share(n / len(study.records))] for name, n in counts.items()],
        )
        notes = {
            study.columns["id"][row]: " ".join(DOUBTS[d] for d in counts if study.doubts[d][row])
            for row in np.flatnonzero(study.doubtful)
        }
        section.to_listen_to("Doubtful vowels", notes)
    section.save()


def _add_method(section: Section, study: VowelStudy, family: Formants, rate: int) -> None:
    span = {
        "vowel": "the voiced stretch where each recording is loudest",
        "recording": "each whole recording",
    }[family.within]
    low, high = study.records["ceiling"].min(), study.records["ceiling"].max()
    ceiling = f"of {low} Hz" if low == high else f"chosen for each vowel, from {low} to {high} Hz"
    section.text(
        f"The vowel was taken to be {span}. Formants were measured by Burg’s method in "
        f"{family.frame_ms:g} ms frames, under a ceiling {ceiling}. Of {len(study.records):,} "
        f"measurements, {study.doubtful.sum():,} ({percent(study.doubtful.mean())}) are flagged as "
        "doubtful, and left out of the charts and means. All are in vowels/measurements.csv, and "
        "their tracks in vowels/tracks.csv."
    )
    if rate < _WIDE_RATE:
        section.text(
            f"The signals hold nothing over {rate // 2} Hz. That leaves little choice of ceiling, "
            "and makes the formants of women and children less reliable, F3 above all."
        )


def _add_groups(
    section: Section, name: str, study: VowelStudy, rows: Array, column: str, scale: str
) -> None:
    # Only recordings that were rejected may have had the column.
    values = study.columns.get(column, np.full(len(study.records), "", object))[rows]
    groups = {value: rows[values == value] for value in sorted(set(values))}
    shown = _commonest(values, _MOST_PANELS)
    rest = f" The {len(shown)} largest of {len(groups):,} groups." * (len(shown) < len(groups))
    panels = {value or _NO_VALUE: groups[value] for value in shown}
    _add_chart(section, name, f"By {column}.{rest}", study, panels, scale)
    means = [[value, *row] for value, own in groups.items() for row in _means(study, own)]
    folded = section.fold(f"Means by {column}")
    folded.table(
        name, f"Each vowel’s means at its middle, by {column}.", [column, "Label", *_MEANS], means
    )


def _add_chart(
    section: Section,
    name: str,
    caption: str,
    study: VowelStudy,
    panels: dict[str, Array],
    scale: str,
) -> None:
    tracks, labels = study.formants(scale), study.columns["label"]
    known = np.isfinite(tracks[:, MIDDLE, 0] + tracks[:, MIDDLE, 1])
    panels = {title: rows[known[rows]] for title, rows in panels.items()}
    present = labels[np.concatenate(list(panels.values()))]
    if not len(present):
        section.text(f"{scale.title()}’s scale needs named speakers who each say several labels.")
        return
    drawn = _commonest(present, _MOST_LABELS)
    caption += f" Normalised by speaker, after {scale.title()}." * (scale in ("lobanov", "nearey"))
    caption += f" The {len(drawn)} commonest labels." * (len(drawn) < len(set(present)))
    section.figure(name, caption, vowel_chart(tracks, labels, drawn, panels, scale))


def _commonest(values: Array, count: int) -> list[str]:
    return sorted(value for value, _ in Counter(sorted(values)).most_common(count))


def _means(study: VowelStudy, rows: Array) -> list[list[object]]:
    labels, records = study.columns["label"][rows], study.records[rows]
    numbers = np.column_stack([1000 * study.durations[rows], records["track"][:, MIDDLE]])
    groups = ((label, numbers[labels == label]) for label in sorted(set(labels)))
    return [[label, len(own), *own.mean(axis=0).round(1).tolist()] for label, own in groups]
