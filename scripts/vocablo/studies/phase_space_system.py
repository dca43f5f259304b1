"""The first paper's results: an attractor, three accuracies, the confusions, and its rivals."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from vocablo.classifiers.hmm import Hmm
from vocablo.classifiers.naive_bayes import NaiveBayes
from vocablo.core.arrays import Array, Ragged
from vocablo.core.settings import REQUIRED, setting
from vocablo.evaluation.metrics import confusion_matrix
from vocablo.evaluation.statistics import Estimate
from vocablo.features.base import Family
from vocablo.features.embedding import peak_normalised
from vocablo.features.framing import resampled
from vocablo.features.phase_space import PhaseSpace
from vocablo.report.section import Section
from vocablo.report.style import new_figure, shorten
from vocablo.report.tables import Share
from vocablo.studies import published
from vocablo.studies.replication import PHASE_SPACE_SYSTEM, Replication
from vocablo.studies.sample import TESTS, Sample
from vocablo.training.spec import FrontEnd, Variant

_ATTRACTORS = 5
_ATTRACTOR_POINTS = 800


def _ends(figure: Estimate | None) -> list[Share | None]:
    return list(map(Share, figure)) if figure else [None] * 3


@dataclass(kw_only=True)
class PhaseSpaceSystem(Replication):
    title = "First paper: {units} in phase space"

    cepstra: Family = setting(REQUIRED, "The frames for the hidden Markov models.")

    def variants(self) -> list[Variant]:
        return [*super().variants(), Variant(self.cepstra, frames=True)]

    def write(self, sample: Sample, section: Section) -> None:
        self._attractors(sample, section)
        densities = sample.prepare(self.system)
        answers = {test: sample.answers(self.system.classifier, densities[test]) for test in TESTS}
        section.table(
            f"paper1-{self.units}-accuracy",
            f"Accuracy on {self.units} of {PHASE_SPACE_SYSTEM}, as published and here. Low and "
            "high are the ends of the 95% interval.",
            ["Tested on", "Published", "Here", "Low", "High"],
            [
                [test, published.share(theirs), *_ends(sample.share_right(answers[test]))]
                for test, theirs in zip(TESTS, published.PHASE_SPACE[self.units], strict=True)
            ],
        )
        self._confusions(sample, section, answers[sample.hardest_test()])

        section.heading("Other methods")
        section.text(f"The paper sets its result beside {published.CITED[self.units]}.")
        cepstra = FrontEnd(features=(self.cepstra,))
        markov = [
            sample.accuracy(Hmm(), sample.splits(cepstra, sample.folds(test), frames=True))
            for test in TESTS
        ]
        counts = NaiveBayes(likelihood="counts")
        section.table(
            f"paper1-{self.units}-comparison",
            f"Accuracy on {self.units} of {PHASE_SPACE_SYSTEM}, and of the methods that they "
            f"cite, on the same recordings. {sample.intervals_note}",
            ["Features", "Classifier", *TESTS],
            [
                ["Densities", "Network array", *map(sample.share_right, answers.values())],
                ["Densities", "Naive Bayes, cell counts", *sample.accuracies(counts, densities)],
                ["Densities", "Naive Bayes, Gaussian", *sample.accuracies(NaiveBayes(), densities)],
                ["MFCC", "Hidden Markov models", *markov],
            ],
        )

    def _attractors(self, sample: Sample, section: Section) -> None:
        paper = PhaseSpace()
        tau, rate = int(paper.tau), paper.working_rate or sample.data.rate
        firsts = np.unique(sample.targets, return_index=True)[1][:_ATTRACTORS]
        signals = Ragged.of(sample.data.signal(row) for row in sample.rows[firsts])
        signals = peak_normalised(resampled(signals, sample.data.rate, rate))
        figure = new_figure(0.9 + 1.5 * len(firsts), 2.25)
        panels = figure.subplots(1, len(firsts), sharey=True, squeeze=False)[0]
        for axes, first, signal in zip(panels, firsts, signals, strict=True):
            start = max(0, int(np.abs(signal).argmax()) - _ATTRACTOR_POINTS // 2)
            stretch = signal[start : start + _ATTRACTOR_POINTS]
            axes.plot(stretch[:-tau], stretch[tau:], linewidth=0.3)
            for axis in (axes.xaxis, axes.yaxis):
                axis.set_ticks([-1, 0, 1])
                axis.set_ticks(np.linspace(-1, 1, paper.grid + 1), minor=True)
            axes.grid(which="both")
            label = shorten(sample.data.labels[sample.targets[first]])
            axes.set(xlim=(-1, 1), ylim=(-1, 1), aspect=1, title=label, xlabel="x[n]")
        panels[0].set_ylabel(f"x[n + {tau}]")
        section.figure(
            f"paper1-{self.units}-attractors",
            f"The loudest stretch of a recording of each of the first {len(firsts)} labels, at "
            f"{rate} Hz, on the paper's grid. A feature is the share of points in one cell.",
            figure,
        )

    def _confusions(self, sample: Sample, section: Section, answers: Array) -> None:
        labels, test = sample.data.labels, sample.hardest_test().lower()
        counts = confusion_matrix(sample.targets, answers, len(labels))
        section.heading("Confusions")
        beside = section.side_by_side()
        whose = f"{PHASE_SPACE_SYSTEM}, tested here on {self.units}: {test}"
        beside.confusion(
            f"paper1-{self.units}-confusion", f"Confusions of {whose}.", labels, counts
        )
        totals = zip(labels, counts.diagonal().tolist(), counts.sum(axis=1).tolist(), strict=True)
        beside.table(
            f"paper1-{self.units}-per-label",
            f"Accuracy by label of {whose}.",
            ["Said", "Recordings", "Right"],
            [[label, total, Share(right / total)] for label, right, total in totals if total],
        )
        theirs = published.CONFUSIONS[self.units]
        section.table(
            f"paper1-{self.units}-confusion-published",
            f"The published confusions of {PHASE_SPACE_SYSTEM}, on {self.units} by unseen "
            "Venezuelan speakers. Columns are the answers, and “Right” is a share of "
            f"{published.TESTED_PER_LABEL} recordings.",
            ["Said", *theirs, "Right"],
            [
                [label, *row, Share(row[number] / published.TESTED_PER_LABEL)]
                for number, (label, row) in enumerate(theirs.items())
            ],
        )
