"""Words inside long recordings, marked in Praat TextGrids or in Audacity label files."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from vocablo.core.marks import REFUSED
from vocablo.corpus.folder import Folder
from vocablo.corpus.layouts.pattern import read_pattern
from vocablo.corpus.layouts.textgrid import Mark
from vocablo.corpus.layouts.textgrid import interval_tiers as interval_tiers
from vocablo.corpus.listing import Recording
from vocablo.corpus.text import counted, nfc, read_lines, some
from vocablo.corpus.times import seconds
from vocablo.errors import VocabloError

TEXTGRID_ENDINGS = (".textgrid",)
AUDACITY_ENDINGS = ("_labels.txt", "-labels.txt", ".labels.txt", " labels.txt", ".txt")
#: What aligners write between words.
_PAUSES = {"sil", "sp", "<sil>", "<eps>", "<p:>"}
_WORD_TIERS = ("words", "word", "palabras", "palabra", "labels", "label")
_ABOUT_THE_CORPUS = re.compile(r"(.*/)?(readme|licen[cs]e|credits|notes)[^/]*", re.I)
#: A mark that starts this little before its file does has only been rounded.
_EARLY_SECONDS = 0.1
_TOO_EARLY = "it is marked before the start of its file"


def read_textgrids(folder: Folder) -> list[Recording]:
    def marks(path: Path) -> list[Mark]:
        tiers = interval_tiers(path, folder.settings.encoding)
        return _chosen_tier(path, tiers, folder.settings.tier)

    return _read(folder, TEXTGRID_ENDINGS, marks)


def read_audacity(folder: Folder) -> list[Recording]:
    return _read(
        folder, AUDACITY_ENDINGS, lambda path: audacity_marks(path, folder.settings.encoding)
    )


def sidecars(recordings: list[str], files: list[str], endings: tuple[str, ...]) -> dict[str, str]:
    """Each recording's label file: beside it, or elsewhere under a name that nothing shares."""
    beside: dict[str, str] = {}
    folded = [(name, path) for path in files if (name := nfc(path).lower()).endswith(endings)]
    for ending in reversed(endings):  # ana_labels.txt outranks ana.txt, which may be a transcript.
        beside |= {
            name.removesuffix(ending): path for name, path in folded if name.endswith(ending)
        }
    stems = {path: nfc(posixpath.splitext(path)[0]).lower() for path in recordings}
    shared = {name for names in (beside, stems.values()) for name in _repeated_names(names)}
    anywhere = {posixpath.basename(stem): path for stem, path in beside.items()}
    found = {}
    for path, stem in stems.items():
        name = posixpath.basename(stem)
        near = beside.get(stem) or beside.get(nfc(path).lower())
        if sidecar := near or (None if name in shared else anywhere.get(name)):
            found[path] = sidecar
    return found


def _repeated_names(paths: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(map(posixpath.basename, paths)).items() if count > 1]


def _read(
    folder: Folder, endings: tuple[str, ...], read_marks: Callable[[Path], list[Mark]]
) -> list[Recording]:
    recordings = read_pattern(folder)
    found = sidecars([recording.path for recording in recordings], folder.files, endings)
    if not found:
        raise VocabloError(
            f"corpus.layout: no recording in {folder.root} has a label file. "
            f"Put one beside each, with its name and the ending {endings[-1]}."
        )
    taken = set(found.values())
    spare = [path for path in folder.files if path.lower().endswith(endings) and path not in taken]
    if spare := [path for path in spare if not _ABOUT_THE_CORPUS.fullmatch(path)]:
        folder.notes.append(f"Not read, since they label no recording: {some(spare, 3)}.")
    no_words = {*_PAUSES, REFUSED}.difference(folder.settings.keep_labels, folder.settings.rename)
    words = []
    skipped: Counter[str] = Counter()
    for whole in recordings:
        if whole.path not in found:
            continue
        marks = read_marks(folder.root / found[whole.path])
        if not marks:
            words.append(whole._replace(problem="its label file marks no word"))
        for mark in marks:
            if mark[2] in no_words:
                skipped[mark[2]] += 1
            else:
                words.append(_word(whole, *mark))
    if count := skipped.pop(REFUSED, 0):
        folder.notes.append(
            f"Left out {counted(count, 'part')} marked '{REFUSED}', which is no known word."
        )
    if count := skipped.total():
        folder.notes.append(f"Left out {counted(count, 'pause')} marked {some(sorted(skipped))}.")
    if early := sorted({word.path for word in words if word.problem == _TOO_EARLY}):
        folder.notes.append(
            f"Words are marked before the start of {some(early, 3)}. Check that the times in the "
            "label file count from the recording's start."
        )
    return words


def _word(whole: Recording, start: float, end: float, text: str) -> Recording:
    problem = _TOO_EARLY if start < -_EARLY_SECONDS else None
    label, about = whole.label or nfc(text), dict(whole.metadata)
    start = start if problem or start > 0 else 0.0
    return Recording.named(whole.path, whole.speaker, label, about, start, end, problem=problem)


def word_tier(tiers: dict[str, list[Mark]]) -> str | None:
    """The only tier with text, or else the one that is named for words."""
    used = [name for name, marks in tiers.items() if marks] or list(tiers)[:1]
    named = [name for name in used if name.lower() in _WORD_TIERS]
    return used[0] if len(used) == 1 else named[0] if len(named) == 1 else None


def _chosen_tier(path: Path, tiers: dict[str, list[Mark]], name: str | None) -> list[Mark]:
    chosen = nfc(name) if name else word_tier(tiers)
    if chosen is None or chosen not in tiers:
        raise VocabloError(
            f"corpus.tier: the interval tiers of {path} are {some(tiers, 10) or 'none'}. "
            "Name the one that holds the labels."
        )
    return tiers[chosen]


def audacity_marks(path: Path, encoding: str | None) -> list[Mark]:
    marks = []
    for number, line in enumerate(read_lines(path, encoding), 1):
        # A line that starts with a backslash gives the previous mark's frequencies.
        if line.strip() and not line.startswith("\\"):
            fields = line.strip().split("\t" if line.count("\t") > 1 else None, maxsplit=2)
            start, end, text, *_ = [*fields, "", ""]
            where = f"{path}, line {number}"
            marks.append((seconds(start, where), seconds(end, where), text.strip()))
    return marks
