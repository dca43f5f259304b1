"""A corpus's settings become its listing. This runs whenever the workflow is parsed."""

from __future__ import annotations

import os
from collections.abc import Callable
from itertools import filterfalse
from pathlib import Path

from vocablo.audio.formats import is_audio
from vocablo.corpus.folder import Folder
from vocablo.corpus.layouts.kaldi import read_kaldi
from vocablo.corpus.layouts.manifest import read_manifest
from vocablo.corpus.layouts.marks import read_audacity, read_textgrids
from vocablo.corpus.layouts.pattern import read_pattern
from vocablo.corpus.layouts.speechdat import read_speechdat
from vocablo.corpus.listing import Listing, Recording
from vocablo.corpus.metadata import complete_metadata
from vocablo.corpus.pool import pool
from vocablo.corpus.selection import select
from vocablo.corpus.settings import CorpusSettings
from vocablo.corpus.stamps import size_and_stamp
from vocablo.corpus.text import counted, some
from vocablo.corpus.walk import excluder, walk
from vocablo.errors import VocabloError

_READERS: dict[str, Callable[[Folder], list[Recording]]] = {
    "pattern": read_pattern,
    "manifest": read_manifest,
    "kaldi": read_kaldi,
    "speechdat": read_speechdat,
    "textgrid": read_textgrids,
    "audacity": read_audacity,
}


def scan(settings: CorpusSettings, results: Path) -> Listing:
    """List the recordings without opening any audio."""
    if settings.pooled:
        return pool(settings.pooled, lambda member: scan(member, results))
    root = settings.root
    if not os.path.isdir(root):  # noqa: PTH112
        raise VocabloError(
            f"corpus.path: there is no folder {settings.path!r}. Correct the name; "
            f"a relative path starts at {Path.cwd()}."
        )
    # A manifest may name a few files of a huge folder.
    files = None if settings.manifest else walk(root, results, settings.exclude)
    return list_folder(settings, files)


def list_folder(settings: CorpusSettings, files: list[str] | None) -> Listing:
    """The listing of a corpus whose folder holds ``files``.

    A manifest can do without them, and only the folders that it names are then looked at.
    """
    is_excluded = excluder(settings.exclude)

    def included(paths: list[str]) -> list[str]:
        return list(filterfalse(is_excluded, paths)) if settings.exclude else paths

    folder = Folder(settings, settings.root, included(files or []))
    read = _READERS[settings.layout or ("manifest" if settings.manifest else "pattern")]
    recordings = read(folder)
    paths = {item.path for item in recordings}
    if files is None:
        files = folder.files_beside(paths)
        folder.files = included(files)
    unmatched = sorted(filter(is_audio, filterfalse(paths.__contains__, folder.files)))
    if settings.exclude:
        recordings = [item for item in recordings if not is_excluded(item.path)]
        count = counted(len(files) - len(folder.files), "file")
        folder.notes.append(f"corpus.exclude leaves out {count}: {some(settings.exclude)}.")
    recordings = select(recordings, folder)
    complete_metadata(recordings, folder)
    listing = Listing([], [], unmatched, folder.notes)
    _admit(recordings, folder, listing)
    _check_not_lost(recordings, listing)
    return listing


def _admit(recordings: list[Recording], folder: Folder, listing: Listing) -> None:
    """Give each recording its file's stamp, or reject it."""
    has_speakers = any(item.speaker for item in recordings)
    by_id: dict[str, Recording] = {}
    repeats = 0
    for item in recordings:
        key, path, speaker, label, _, _, _, _, end, _, problem = item
        # Most recordings are plainly sound, and are spared the call.
        sound = label and speaker and not problem and end is None and path.isascii()
        if not sound and (problem := _problem(item, has_speakers)):
            listing.rejected.append((key, problem))
        elif (first := by_id.setdefault(key, item)) is not item:
            repeats += 1
            if (first.speaker, first.label) != (speaker, label):
                by_id[key] = first._replace(
                    problem="listed twice, with different labels or speakers"
                )
            elif first.metadata.get("split") != item.metadata.get("split"):
                by_id[key] = first._replace(problem="listed twice, in different splits")
    if repeats:
        listing.notes.append(f"Left out {counted(repeats, 'repeated mention')} of a recording.")
    prefix, common_coding = f"{folder.root}/", folder.settings.coding
    for key in sorted(by_id):
        _, path, speaker, label, metadata, _, _, start, end, own_coding, problem = by_id[key]
        if problem:
            listing.rejected.append((key, problem))
            continue
        # A missing file stays listed: decoding rejects it, and its label's loss is then seen.
        size, stamp = size_and_stamp(path if path[0] == "/" else prefix + path)
        coding = own_coding or common_coding
        fields = key, path, speaker, label, metadata, size, stamp, start, end, coding, None
        listing.recordings.append(tuple.__new__(Recording, fields))
    listing.rejected.sort()


def _problem(item: Recording, has_speakers: bool) -> str | None:
    if item.problem:
        return item.problem
    if not item.path.isprintable() and any("\ud800" <= c <= "\udfff" for c in item.path):
        return "its name is not UTF-8 text: rename it, for example with convmv"
    if not item.label:
        return "it has no label"
    if has_speakers and not item.speaker:
        return "it has no speaker, so it could be of one who is being tested"
    if item.end is not None and item.end <= (item.start or 0):
        return "its end is not after its start"
    return None


def _check_not_lost(recordings: list[Recording], listing: Listing) -> None:
    if listing.recordings and not listing.rejected:
        return
    lost = {item.label for item in recordings} - {item.label for item in listing.recordings} - {""}
    if listing.recordings and not lost:
        return
    keys = {item.id for item in recordings if item.label in lost}
    examples = [pair for pair in listing.rejected if pair[0] in keys or not keys][:3]
    what = f"labelled {some(sorted(lost))}" if listing.recordings else "in the corpus"
    raise VocabloError(
        f"No recording {what} can be used. "
        + "".join(f"{key!r}: {reason}. " for key, reason in examples)
        + "Mend them, or choose others with corpus.keep_labels and corpus.exclude."
    )
