"""How the first paper chose m and τ, and its open question: would a higher m help?"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from vocablo.classifiers.base import Classifier
from vocablo.classifiers.naive_bayes import NaiveBayes
from vocablo.evaluation.statistics import Estimate
from vocablo.features.entropy_ratio import EntropyRatio
from vocablo.features.phase_space import Densities, PhaseSpace
from vocablo.report.section import Section
from vocablo.report.style import new_figure
from vocablo.report.tables import percent
from vocablo.studies.replication import PHASE_SPACE_SYSTEM, Replication
from vocablo.studies.sample import Sample, Split
from vocablo.training.spec import Variant

DIMENSIONS = tuple(range(2, 9))
#: So few intervals that every cell has a column of its own at each m.
_COARSE_GRID = 2
#: The paper does not say how many points it embedded. They cost their square, so few recordings.
_POINTS, _RECORDINGS_FOR_POINTS = (200, 500, 1000, 2000), 50


@dataclass(kw_only=True)
class EmbeddingChoice(Replication):
    title = "First paper: the embedding for {units}"
    # Each m trains the whole array again, on thousands of columns.
    most_recordings = 600

    def variants(self) -> list[Variant]:
        return []

    def write(self, sample: Sample, section: Section) -> None:
        family = cast(Densities, self.system.features[0])
        self._entropy_map(sample, section, family.working_rate)
        self._other_points(sample, section, family.working_rate)
        # A delay chosen from these recordings would have seen the test speakers.
        tau = PhaseSpace().tau if family.tau == "auto" else family.tau
        self._dimensions(sample, section, replace(family, tau=tau))

    def _entropy_map(self, sample: Sample, section: Section, rate: int | None) -> None:
        search = EntropyRatio(m=DIMENSIONS, working_rate=rate)
        rows = sample.extract([search])
        means = rows.mean(axis=0, dtype=np.float64).reshape(len(search.m), len(search.tau))
        m, tau = search.best(rows)
        section.heading("The differential entropy ratio")
        section.text(
            "The ratio compares the entropy of an embedded signal with that of its shuffled "
            f"samples, and is lowest where structure shows best: with {search.points} points of "
            f"each recording, at m = {m} and τ = {tau}. The paper chose m = 2 and τ = 3 this way, "
            "on its vowels. This report chooses no setting from the map."
        )
        figure = new_figure(4.2, 3.0, right=0.4)
        axes = figure.subplots()
        figure.colorbar(axes.pcolormesh(search.tau, search.m, means), label="Mean ratio")
        axes.plot(tau, m, "o", color="white", markersize=8)
        axes.set(xlabel="Delay τ, in samples", ylabel="Dimension m", xticks=search.tau)
        name = f"paper1-{self.units}-entropy-ratio"
        pair = section.side_by_side()
        pair.figure(name, "The mean entropy ratio. The dot marks the lowest.", figure)
        pair.table(
            name,
            f"The mean differential entropy ratio of the {self.units}, by embedding dimension m "
            f"and delay τ, with {search.points} points of each recording.",
            ["m", *(f"τ = {delay}" for delay in search.tau)],
            [[m, *row] for m, row in zip(search.m, means.tolist(), strict=True)],
        )

    def _other_points(self, sample: Sample, section: Section, rate: int | None) -> None:
        drawn = np.random.default_rng(0).permutation(sample.rows)[:_RECORDINGS_FOR_POINTS]
        few = Sample(sample.data, drawn)
        searches = [EntropyRatio(m=DIMENSIONS, working_rate=rate, points=n) for n in _POINTS]
        rows = [(search.points, *search.best(few.extract([search]))) for search in searches]
        best = [m for _, m, _ in rows]
        found = (
            f"stays at {best[0]}"
            if len(set(best)) == 1
            else f"ranges from {min(best)} to {max(best)}, so the ratio alone does not settle it"
        )
        section.text(
            "The paper does not say how many points it embedded, and the ratio’s penalty on m "
            f"shrinks as they grow. With {_POINTS[0]} to {_POINTS[-1]:,} points the best m {found}."
        )
        section.table(
            f"paper1-{self.units}-entropy-points",
            "The embedding with the lowest mean differential entropy ratio, by the number of "
            f"embedded points, on {len(few)} random recordings of the {self.units}.",
            ["Points", "Dimension m", "Delay τ"],
            rows,
        )

    def _dimensions(self, sample: Sample, section: Section, family: Densities) -> None:
        test, networks = sample.hardest_test(), self.system.classifier
        folds = sample.folds(test)

        def measure(m: int, grid: int, *classifiers: Classifier) -> list[Estimate | None]:
            rows = sample.extract([replace(family, m=m, grid=grid)])
            splits = [Split(fold, rows[fold.train], rows[fold.test]) for fold in folds]
            return [sample.accuracy(each, splits) for each in classifiers]

        names = ["Networks", "Naive Bayes", f"Networks, grid of {_COARSE_GRID}"]
        counts = NaiveBayes(likelihood="counts")
        # Axes: dimension, system, and the accuracy with its interval's ends.
        results = np.array(
            [
                measure(m, family.grid, networks, counts) + measure(m, _COARSE_GRID, networks)
                for m in DIMENSIONS
            ]
        )
        own = results[:, 0, 0]
        section.heading("Accuracy against m")
        section.text(
            "The paper asks what m above 5 would give. Here its networks score "
            f"{percent(own[0])} at m = 2 and {percent(own[-1])} at m = 8. They score highest at "
            f"m = {DIMENSIONS[own.argmax()]}, though the highest of seven scores is optimistic. "
            "A grid of "
            f"{family.grid} intervals has {family.grid}^m cells, and past {family.max_cells:,} "
            f"they are hashed into that many columns. The grid of {_COARSE_GRID}, which keeps only "
            "each coordinate's sign, shows the effect of m without hashing."
        )
        figure = new_figure(5.2, 3.2)
        axes = figure.subplots()
        for name, (value, low, high) in zip(names, 100 * results.transpose(1, 2, 0), strict=True):
            axes.plot(DIMENSIONS, value, "o-", label=name)
            axes.fill_between(DIMENSIONS, low, high, alpha=0.12)
        axes.set(xlabel="Dimension m", ylabel="Accuracy, %", ylim=(0, 102))
        axes.grid(axis="y")
        axes.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 0.98))
        name, caption = f"paper1-{self.units}-dimension", f"{test}, with τ = {family.tau}"
        pair = section.side_by_side()
        pair.figure(name, f"{caption}, and 95% intervals.", figure)
        pair.table(
            name,
            f"Accuracy on {self.units} of {PHASE_SPACE_SYSTEM} and of naive Bayes, by embedding "
            f"dimension m. {caption}. {sample.intervals_note}",
            ["m", *names],
            [[m, *map(Estimate._make, row)] for m, row in zip(DIMENSIONS, results, strict=True)],
        )
