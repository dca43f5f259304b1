"""Found words as files that Praat and Audacity open."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

Marks = Sequence[tuple[float, float, str]]

#: Praat shows an empty interval as a pause, so refused speech needs some text.
REFUSED = "?"


def mark_names(recordings: Iterable[str]) -> dict[str, str]:
    """Each recording's name less its extension: ``x``, or ``a_x`` and ``b_x`` for namesakes."""
    folders = {name: Path(name).parent.resolve() for name in recordings}
    names = {name: "stream" if name == "-" else Path(name).stem for name in folders}
    for group in _namesakes(names):
        depth = len(Path(os.path.commonpath([folders[name] for name in group])).parts)
        names |= {name: "_".join([*folders[name].parts[depth:], names[name]]) for name in group}
    for group in _namesakes(names):
        names |= {name: names[name] + Path(name).suffix for name in group}
    return names


def _namesakes(names: dict[str, str]) -> list[list[str]]:
    groups = defaultdict(list)
    for recording, name in names.items():
        # Some file systems ignore case.
        groups[name.casefold()].append(recording)
    return [group for group in groups.values() if len(group) > 1]


def write_textgrid(path: Path, marks: Marks, doubts: Marks = ()) -> None:
    """Doubts get a tier of points, which training does not read, and which may crowd."""
    from praatio import textgrid

    entries = [(start, end, label or REFUSED) for start, end, label in marks]
    length = max((end for _, end, _ in (*marks, *doubts)), default=0) or 1
    grid = textgrid.Textgrid()
    grid.addTier(textgrid.IntervalTier("words", entries, 0, length))
    if doubts:
        reasons = defaultdict(list)
        for start, end, reason in doubts:
            reasons[(start + end) / 2].append(reason)
        points = [(time, "; ".join(texts)) for time, texts in reasons.items()]
        grid.addTier(textgrid.PointTier("doubts", points, 0, length))
    grid.save(str(path), "long_textgrid", includeBlankSpaces=True)


def write_audacity(path: Path, marks: Marks) -> None:
    lines = (
        f"{start:.6f}\t{end:.6f}\t{' '.join(label.split()) or REFUSED}\n"
        for start, end, label in marks
    )
    path.write_text("".join(lines), "utf-8")
