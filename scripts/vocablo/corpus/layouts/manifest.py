"""A table names each recording's file, speaker and label."""

from collections.abc import Iterator
from difflib import get_close_matches
from itertools import chain, islice
from pathlib import Path

from vocablo.corpus.folder import Folder, is_file
from vocablo.corpus.listing import NO_SPEAKER, Recording
from vocablo.corpus.metadata import SPLIT_VALUES
from vocablo.corpus.table import Table, clear_errors, read_tables
from vocablo.corpus.text import counted, plain, some
from vocablo.corpus.times import Timing
from vocablo.errors import VocabloError

_ROLES = ("path", "speaker", "label", "split")
#: Parts of the headers that look meant for a role.
_HINTS = {
    "speaker": ("speaker", "spk", "talker", "participant", "subject", "person", "informant"),
    "start": ("start", "begin", "onset", "offset"),
    "end": ("endtime", "endsample", "endframe"),
}


def read_manifest(folder: Folder) -> list[Recording]:
    written = folder.settings.manifest or ()
    paths = [
        folder.table("manifest", name)
        for name in ([written] if isinstance(written, str) else written)
    ]
    return [item for path in paths for item in _read(folder, path, is_split=len(paths) > 1)]


def _read(folder: Folder, path: Path, is_split: bool) -> list[Recording]:
    settings = folder.settings
    known = list(dict.fromkeys([*_ROLES, *settings.columns]))
    tables = read_tables(
        path, settings.encoding, known, ("path", "label"), settings.columns, folder.notes
    )
    sheets = {table.sheet.lower() for table in tables}
    recordings: list[Recording] = []
    for table in tables:
        common = {"split": path.stem} if is_split else {}
        if len(tables) > 1:
            common["split" if sheets <= SPLIT_VALUES.keys() else "sheet"] = table.sheet
        recordings += _recordings(folder, table, common)
    if not recordings:
        raise VocabloError(f"{path} has no rows under its header. Add one for each recording.")
    if open_ended := sum((item.start is None) != (item.end is None) for item in recordings):
        folder.notes.append(
            f"{path.name} has {counted(open_ended, 'row')} with one time missing. The file's own "
            "start or end is used."
        )
    if not any(is_file(folder.root / item.path) for item in recordings):
        raise VocabloError(
            f"No file that {path} names is there, such as {folder.root / recordings[0].path}. Its "
            f"paths start at corpus.path, which holds {some(folder.names_in(''), 3) or 'nothing'}. "
            "Correct corpus.path or the paths."
        )
    return recordings


def _recordings(folder: Folder, table: Table, common: dict[str, str]) -> Iterator[Recording]:
    first = list(islice(table.rows, 1))
    if not first:
        return
    timing = Timing.find(table, first[0][1], folder.settings.columns)
    used = {role: role for role in _ROLES if role in table.headers}
    used |= {role: name for role, (name, _) in timing.columns.items()}
    folder.notes += _column_notes(table, used, folder.settings.columns)
    for number, row in chain(first, table.rows):
        problem = None
        for name, error in clear_errors(row):
            if name in used.values():
                problem = f"a spreadsheet's error in its row: its {name} is {error}"
        file, label, speaker = row.pop("path"), row.pop("label"), row.pop("speaker", NO_SPEAKER)
        if "\n" in file or "\n" in label or "\n" in speaker:
            raise VocabloError(
                f"{table.where}, row {number}: a path, label or speaker runs over several lines. "
                "Remove the line break, or close the quotation mark."
            )
        if common:
            row = common | row
        if not file:
            where = f"{Path(table.where).name}, row {number}"
            yield Recording.named(where, speaker, "", row, problem=problem or "it has no path")
            continue
        start = end = None
        if timing.columns:
            start, end = timing.take(row, f"{table.where}, row {number}")
        yield Recording.named(folder.locate(file), speaker, label, row, start, end, None, problem)


def _column_notes(table: Table, used: dict[str, str], given: dict[str, str]) -> Iterator[str]:
    """Says which columns were taken on a guess, and which were not though they might have been."""
    title = Path(table.where).name
    for role, name in used.items():
        if (header := table.headers[name]).lower() != role and role not in given:
            yield f"The column '{header}' of {title} is taken as the {role}."
    spare = {
        plain(header): header for name, header in table.headers.items() if name not in used.values()
    }
    for role, hints in _HINTS.items():
        if role in used or (role == "end" and "start" in used):
            continue
        alike = [key for key in spare if any(hint in key for hint in hints)]
        for key in alike or get_close_matches(role, spare, 1, 0.8):
            yield (
                f"The column '{spare[key]}' of {title} is kept as metadata. If it is the {role}"
                f"{'' if role == 'speaker' else ' in seconds'}, name it in corpus.columns."
            )
