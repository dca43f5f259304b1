"""Draws what each feature family makes of the corpus, as sections in numbered folders."""

from pathlib import Path

import numpy as np

from vocablo.core.arrays import Array, Ragged, coded
from vocablo.features.base import Family
from vocablo.recognition.reduction import Reduction
from vocablo.report.components import (
    MOST_GROUPS,
    MOST_PANELS,
    panels_figure,
    scatter_figure,
    variance_figure,
)
from vocablo.report.examples import tiles, tiles_figure
from vocablo.report.section import Section
from vocablo.report.tables import Share, percent
from vocablo.training.caveats import undefined_count
from vocablo.training.dataset import Dataset
from vocablo.workflow.stages.job import Job

_SAMPLE = 800
_MOST_EXAMPLES = 105


def run(job: Job) -> None:
    data = Dataset(job.inputs)
    for number, family in enumerate(job.spec["families"]):
        folder = job.output / f"{number:03}"
        folder.mkdir()
        _draw(Family.from_config(family, "family"), data, folder)


def _draw(family: Family, data: Dataset, folder: Path) -> None:
    section, rows = Section(folder, family.name, "Features"), _sample(data.targets)
    matrix = data.matrix(family, rows)
    width = matrix.shape[1]
    reduction, points = Reduction.fit_apply(matrix, [width], pca=width, undefined=True)
    if count := undefined_count(family, data):
        section.text(f"{count} Its table leaves them empty; models and plots take the mean.")
    _add_examples(section, family, data, rows, points)
    if points.shape[1] > 1:
        section.text(
            f"The plots show {len(rows):,} recordings, with the family’s {width:,} "
            "columns standardised and reduced to two. Good features set labels apart and mix "
            "speakers, though two components show only part of what a model can use."
        )
        _add_components(section, family.name, data, rows, points[:, :2], reduction.explained)
    section.save()


def _sample(targets: Array) -> Array:
    """Random rows, with as equal a number of each label as there can be."""
    shuffled = np.random.default_rng(0).permutation(len(targets))
    grouped = shuffled[np.argsort(targets[shuffled], kind="stable")]
    turns = np.arange(len(targets)) - np.searchsorted(targets[grouped], targets[grouped])
    return np.sort(grouped[np.argsort(turns, kind="stable")[:_SAMPLE]])


def _add_examples(
    section: Section, family: Family, data: Dataset, rows: Array, points: Array
) -> None:
    typical = []
    for code in np.unique(data.targets[rows])[:_MOST_EXAMPLES]:
        own = data.targets[rows] == code
        distances = np.linalg.norm(points[own] - points[own].mean(axis=0), axis=1)
        typical.append(rows[own][distances.argmin()])
    signals = Ragged.of(map(data.signal, typical))
    drawn = tiles(family, signals, data.rate)
    which = "each label" if len(typical) == len(data.labels) else f"the first {len(typical)} labels"
    section.figure(
        f"{family.name}-examples",
        f"A typical recording of {which}. {drawn.caption}",
        tiles_figure(data.columns["label"][typical].tolist(), drawn, signals.lengths / data.rate),
    )


def _add_components(
    section: Section, name: str, data: Dataset, rows: Array, points: Array, shares: Array
) -> None:
    row = section.side_by_side()
    names, groups = coded(data.columns["label"][rows])
    if len(names) > 1:
        rest = f" Only {MOST_GROUPS} labels are coloured, and the others are grey."
        rest *= len(names) > MOST_GROUPS
        row.figure(f"{name}-by-label", f"By label.{rest}", scatter_figure(points, names, groups))
    names, groups = coded(data.columns["speaker"][rows])
    if len(names) > 1:
        unit = "group" if data.unconfirmed_speakers else "speaker"
        which = f"each {unit}" if len(names) <= MOST_PANELS else f"{MOST_PANELS} of the {unit}s"
        caption = f"The same plot for {which}, in blue over the outline of everyone’s recordings."
        row.figure(f"{name}-by-speaker", caption, panels_figure(points, names, groups))
    row = section.side_by_side()
    total = shares.cumsum()
    caption = f"The first two components hold {percent(total[1])} of the variance."
    row.figure(f"{name}-variance", caption, variance_figure(shares))
    row.table(
        f"{name}-variance",
        f"Principal components of the family {name} needed for a share of its variance.",
        ["Variance", "Components"],
        [
            [Share(share), int(np.searchsorted(total, share)) + 1]
            for share in (0.5, 0.8, 0.9, 0.95, 0.99)
        ],
    )
