"""The corpus: its size, and anything wrong with it."""

from __future__ import annotations

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from vocablo.corpus.text import counted
from vocablo.corpus.verdict import read_findings
from vocablo.report.recordings import Recordings
from vocablo.report.section import Section

_EXAMPLES = 20


@dataclass
class Corpus:
    size: str
    #: Each has a title, a detail and examples, and may have notes on ``recordings``.
    problems: list[dict[str, Any]]

    @classmethod
    def read(cls, folder: Path, unmatched: Sequence[str]) -> Corpus:
        """``folder`` is the manifest stage's."""
        found = read_findings(folder)
        with (folder / "rejected.csv").open(encoding="utf-8-sig", newline="") as file:
            rejected = [f"{row['path']}: {row['reason']}" for row in csv.DictReader(file)]
        left_out = [
            ("Rejected recordings", rejected, "recording", "corpus/rejected.csv has each reason."),
            (
                "Audio files that were not matched",
                unmatched,
                "file",
                "The pattern or manifest does not name them, so they were not used.",
            ),
        ]
        problems = [
            {
                "title": title,
                "detail": f"{counted(len(items), noun)}. {detail}",
                "examples": items[:_EXAMPLES],
            }
            for title, items, noun, detail in left_out
            if items
        ]
        return cls(found["size"], problems + found["findings"])


def add_corpus(section: Section, corpus: Corpus, recordings: Recordings) -> None:
    for problem in corpus.problems:
        fold = section.fold(problem["title"], problem["detail"])
        if notes := problem.get("recordings"):
            recordings.add_odd(fold, problem["title"], notes)
        else:
            fold.add("lines", lines=problem["examples"])
    data = recordings.data
    pairs = np.unique(data.speaker_codes * len(data.labels) + data.targets)
    voices = np.bincount(pairs % len(data.labels)).tolist() if data.names_speakers else None
    section.fold("Recordings of each label", corpus.size).table(
        "corpus_labels",
        "The corpus’s usable recordings, by label.",
        ["Label", "Recordings", "Groups" if data.unconfirmed_speakers else "Speakers"],
        [
            [label, int(count), voices and voices[code]]
            for code, (label, count) in enumerate(
                zip(data.labels, np.bincount(data.targets), strict=True)
            )
        ],
    )
