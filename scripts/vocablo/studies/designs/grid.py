"""The grid's models against the baseline, and what choosing the best of them is worth."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from vocablo.core.arrays import Array
from vocablo.core.csvfile import write_csv
from vocablo.corpus.text import counted
from vocablo.evaluation.nested import INNER_FILE, best_of, inner_scores, picked
from vocablo.evaluation.predictions import Predictions
from vocablo.evaluation.result import Result
from vocablo.report.section import Section
from vocablo.report.tables import display, percent
from vocablo.report.wording import audience, quoted
from vocablo.studies.designs.curves import MOST_LINES, bands_note, curve_figure
from vocablo.studies.designs.study import Inputs, Row, Study, compare_with
from vocablo.training.by_speaker import NAME_SUFFIX

#: The model whose settings each fold picks for itself.
PICK_THE_BEST = "pick_the_best"
_FEWEST_CURVE_POINTS = 3


class GridStudy(Study):
    title, part = "The grid of models", "Grid"

    def __init__(self, spec: Mapping[str, Any], inputs: Inputs) -> None:
        #: By protocol: (cells, folds) of scores within the training rows.
        self._inner: dict[str, Array] = {}
        self._baselines: dict[str, Row] = {}
        super().__init__(spec, inputs)

    @property
    def columns(self) -> list[str]:
        return list(self.spec["cells"][0][1])

    def read(self, protocol: str) -> list[Row]:
        """The cells, then the pick of them, then a baseline that is not one of them."""

        def row(name: str, values: Mapping[str, str], predictions: Predictions) -> Row:
            return Row(Result(name, protocol, predictions, self.manifest), values)

        folders, baseline = self.inputs[f"cells/{protocol}"], self.spec["baseline"]
        tested = [Predictions.load(folder) for folder in folders]
        cells = zip(self.spec["cells"], tested, strict=True)
        rows = [row(name, values, own) for (name, values), own in cells]
        if not rows[0].result.size:
            return rows
        counts = np.stack([np.load(folder / INNER_FILE) for folder in folders])
        self._inner[protocol] = inner = inner_scores(counts, balanced=rows[0].result.unequal)
        normalised = any(name.endswith(NAME_SUFFIX) for name, _ in self.spec["cells"])
        rows.append(
            row(PICK_THE_BEST + NAME_SUFFIX * normalised, {}, picked(tested, best_of(inner)))
        )
        if isinstance(baseline, str):
            rows.append(row(baseline, {}, Predictions.load(*self.inputs[f"baseline/{protocol}"])))
        self._baselines[protocol] = rows[-1 if isinstance(baseline, str) else baseline]
        compare_with(self._baselines[protocol], rows)
        return rows

    def write_tables(self, folder: Path) -> None:
        super().write_tables(folder)
        header = ["model", "protocol", *self.columns, "fold", "inner_score", "picked"]
        write_csv(folder / "choices.csv", header, self._choices())

    def show(self, section: Section, protocol: str) -> None:
        rows, inner = self.rows[protocol], self._inner[protocol]
        cells, pick, baseline = rows[: len(inner)], rows[len(inner)], self._baselines[protocol]
        best, measure = max(cells, key=_score).result, pick.result.measure
        section.text(
            f"Picking the best of these {counted(len(cells), 'model')} gives "
            f"{'a' if pick.result.unequal else 'an'} {measure} of "
            f"{display(pick.result.score)} on {audience(pick.result)}. Each fold picked its own, "
            "on inner folds of its training recordings. The highest single figure is "
            f"{percent(best.score.value)}, for {quoted(best.model)}. That one was picked on the "
            "test recordings, so report the first figure for a model that you choose here."
        )
        if self.spec["shared"]:
            section.text(f"The models all have {self.spec['shared']}.")
        if unsplit := int(np.isnan(inner[0]).sum()):
            section.text(
                f"{counted(unsplit, 'fold')} had too few recordings to pick on, and took the "
                "first model."
            )
        for setting in self.columns:
            _add_curve(section, f"grid-{protocol}-{self.columns.index(setting)}", setting, cells)
        picks = Counter(cells[number] for number in best_of(inner))
        others = rows[len(cells) :]
        section.table(
            f"grid-{protocol}",
            f"The {measure} of each of the grid’s models. "
            f"Differences are in points from the baseline, {quoted(baseline.result.model)}, with "
            "95% intervals, and p is corrected by Holm’s method. “Picked” is how many of "
            f"the {counted(inner.shape[1], 'fold')} picked the model.",
            [*self.columns, measure.capitalize(), "Difference", "p", "Picked"],
            [
                [*self._names(row), row.result.score, row.difference, row.p_holm, picks.get(row)]
                for row in (*others, *sorted(cells, key=_score, reverse=True))
            ],
            plotted=len(self.columns),
        )

    def _names(self, row: Row) -> list[str]:
        if row.values:
            return [value or "–" for value in row.values.values()]
        name = row.result.model.replace(PICK_THE_BEST, "Pick the best")
        return [name, *[""] * (len(self.columns) - 1)]

    def _choices(self) -> Iterator[Sequence[object]]:
        for protocol, inner in self._inner.items():
            for fold, choice in enumerate(best_of(inner).tolist()):
                for number, (name, values) in enumerate(self.spec["cells"]):
                    score = None if np.isnan(inner[number, fold]) else float(inner[number, fold])
                    yield name, protocol, *values.values(), fold, score, int(number == choice)


def _score(row: Row) -> float:
    return round(row.result.score.value, 12)


def _add_curve(section: Section, name: str, setting: str, cells: Sequence[Row]) -> None:
    """With a line for each combination of the other settings, if this one has a few numbers."""
    lines: dict[str, dict[float | None, Result]] = {}
    for row in cells:
        others = [
            value if path in ("features", "classifier", "preset") else f"{path}={value}"
            for path, value in row.values.items()
            if value and path != setting
        ]
        value = _number(text := row.values[setting])
        if value is None and text:
            others.append(f"{setting}={text}")
        lines.setdefault(", ".join(others), {})[value] = row.result
    if len({value for line in lines.values() for value in line} - {None}) < _FEWEST_CURVE_POINTS:
        return
    ranked = sorted(lines, key=lambda key: -max(item.score.value for item in lines[key].values()))
    shown = {key: line for key, line in lines.items() if key in ranked[:MOST_LINES]}
    caption = f"The effect of {setting}." + bands_note(shown)
    if len(shown) < len(lines):
        caption += f" These are the highest {len(shown)} of {len(lines)} lines."
    section.figure(name, caption, curve_figure(setting, shown))


def _number(text: str) -> float | None:
    try:
        return number if math.isfinite(number := float(text)) else None
    except ValueError:
        return None
