"""Writing CSV that spreadsheets open safely."""

import csv
import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

_FORMULA = re.compile(r"\s*[=+\-@](?!\Z)|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?(e[+-]?\d+)?")


def as_text(cell: object) -> object:
    """``cell``, behind an apostrophe if a spreadsheet would run it as a formula."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell


def free_name(name: str, prefix: str, taken: Collection[str]) -> str:
    """A name for a column: ``name``, with ``prefix`` before it until it is not ``taken``."""
    while name in taken:
        name = prefix + name
    return name


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        for row in (header, *rows):
            writer.writerow([as_text(cell) for cell in row])
