"""What every layout gives: the recordings that it names, before any audio is read."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from vocablo.corpus.text import counted, some

#: The speaker of every recording in a corpus that does not say who spoke.
NO_SPEAKER = ""


class Recording(NamedTuple):
    #: Unique and stable: the path, with the times if it is a segment. It never holds the label.
    id: str
    #: From ``corpus.path``, with forward slashes, spelt as on disk.
    path: str
    speaker: str
    label: str
    #: Text by column name. ``split`` is one such column.
    metadata: dict[str, str]
    #: The file's size in bytes, and a stamp that changes whenever the file does.
    size: int
    stamp: str
    #: Seconds, for a word inside a longer file.
    start: float | None = None
    end: float | None = None
    #: How to read a file with no header, such as ``ALAW:8000``, or one channel: ``#0``.
    coding: str | None = None
    #: Why its layout already rules it out. None for every recording of a ``Listing``.
    problem: str | None = None

    @classmethod
    def named(
        cls,
        path: str,
        speaker: str,
        label: str,
        metadata: dict[str, str],
        start: float | None = None,
        end: float | None = None,
        coding: str | None = None,
        problem: str | None = None,
    ) -> Recording:
        """As a layout names it, before its file is looked at."""
        key = path
        if start is not None or end is not None:
            # Padded times make the words of one file sort in the order in which they are decoded.
            key = f"{path}#{start or 0:09.3f}-{'end' if end is None else format(end, '09.3f')}"
        if coding and "#" in coding:  # Two speakers may talk at once, each in a channel.
            key += coding[coding.index("#") :]
        fields = key, path, speaker, label, metadata, 0, "", start, end, coding, problem
        return tuple.__new__(cls, fields)  # In half the time of the constructor.


@dataclass
class Listing:
    #: Sorted by ``id``.
    recordings: list[Recording]
    #: The path and reason of each recording that is known to be unusable, such as a missing file.
    rejected: list[tuple[str, str]] = field(default_factory=list)
    #: Audio files in the corpus that the layout does not name.
    unmatched: list[str] = field(default_factory=list)
    #: Sentences for the terminal and the report.
    notes: list[str] = field(default_factory=list)

    @property
    def all_notes(self) -> list[str]:
        """With one on ``unmatched``, for where those are not listed."""
        count, examples = counted(len(self.unmatched), "audio file"), some(self.unmatched, 3)
        note = f"Not used, since the pattern or manifest does not name them: {count} ({examples})."
        return self.notes + [note] * bool(self.unmatched)
