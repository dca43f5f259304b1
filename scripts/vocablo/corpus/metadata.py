"""The columns that describe a recording beyond its speaker and label."""

from collections import Counter
from pathlib import Path

from vocablo.core.csvfile import free_name
from vocablo.corpus.folder import Folder
from vocablo.corpus.listing import Recording
from vocablo.corpus.table import clear_errors, names_files, read_tables
from vocablo.corpus.text import some
from vocablo.errors import VocabloError

#: What each value of the column ``split`` means.
SPLIT_VALUES = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("test", "testing", "eval", "evaluation"), "test"),
    **dict.fromkeys(("validation", "valid", "val", "dev", "development"), "validation"),
    "": "unused",
}
#: Columns of vocablo's own tables, which metadata is joined to.
_RESERVED = {
    *("id", "path", "speaker", "label", "start", "end"),
    *("model", "protocol", "fold", "predicted", "confidence"),
    *("source_rate", "channels", "duration", "speech_duration", "clipped"),
}


def complete_metadata(recordings: list[Recording], folder: Folder) -> None:
    """Join the speakers table, tidy ``split``, and move aside names that vocablo uses itself."""
    if folder.settings.speakers:
        _join_speakers(recordings, folder, folder.settings.speakers)
    names = {name for item in recordings for name in item.metadata}
    if "split" in names:
        for item in recordings:
            item.metadata["split"] = item.metadata.get("split", "").strip().lower()
    for name in sorted(names & _RESERVED):
        free = free_name(name, "corpus_", names)
        folder.notes.append(f"The corpus's own '{name}' is kept as the column '{free}'.")
        for item in recordings:
            if name in item.metadata:
                item.metadata[free] = item.metadata.pop(name)


def _join_speakers(recordings: list[Recording], folder: Folder, written: str) -> None:
    path = folder.table("speakers", written)
    described = _read_speakers(folder, path)
    speakers = {item.speaker for item in recordings}
    respelt: dict[str, list[dict[str, str]]] = {}
    for speaker in described.keys() - speakers:
        respelt.setdefault(_as_typed(speaker), []).append(described[speaker])
    spellings = Counter(map(_as_typed, speakers))
    for speaker in speakers - described.keys():
        if spellings[key := _as_typed(speaker)] == 1 and len(respelt.get(key, ())) == 1:
            described[speaker] = respelt[key][0]
    missing = sorted(speakers - described.keys())
    if len(missing) == len(speakers):
        raise VocabloError(
            f"corpus.speakers: {path} describes {some(described) or 'nobody'}, but the corpus's "
            f"speakers are {some(missing)}. Spell them alike."
        )
    if missing:
        folder.notes.append(f"{path.name} has no row for the speakers {some(missing)}.")
    for item in recordings:
        for name, value in described.get(item.speaker, {}).items():
            item.metadata[name] = item.metadata.get(name) or value


def _read_speakers(folder: Folder, path: Path) -> dict[str, dict[str, str]]:
    encoding = folder.settings.encoding
    tables = read_tables(path, encoding, ("speaker",), ("speaker",), {}, folder.notes)
    described: dict[str, dict[str, str]] = {}
    # The manifest may be a sheet of the same workbook.
    for table in [table for table in tables if not names_files(table)] or tables:
        for line, row in table.rows:
            clear_errors(row)
            if not (speaker := row.pop("speaker")):
                continue
            known = described.setdefault(speaker, {})
            if any(known.setdefault(name, value) != value for name, value in row.items()):
                raise VocabloError(
                    f"{table.where}, row {line}: {speaker!r} is described twice, differently. "
                    "Keep one row."
                )
    return described


def _as_typed(speaker: str) -> str:
    """Spreadsheets drop leading zeros and capitalise names."""
    return speaker.casefold().lstrip("0")
