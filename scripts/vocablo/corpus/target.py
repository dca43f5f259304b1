"""Labels that are not words: a metadata column to predict, or a label that a speaker keeps."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import replace

from vocablo.core.csvfile import free_name
from vocablo.core.settings import SettingError
from vocablo.corpus.listing import Listing
from vocablo.corpus.text import counted, some
from vocablo.errors import suggest

#: The column that keeps the corpus's own label while another is predicted.
WORD = "word"
#: A few speakers may have two labels, through a slip or by being recorded before and after.
_STEADY_SHARE = 0.9
_MOST_NUMBERS = 20


def labels_belong_to_speakers(speakers: Iterable[Hashable], labels: Iterable[Hashable]) -> bool:
    """Whether speakers keep to one label each, as with a diagnosis, and some share theirs."""
    pairs = set(zip(speakers, labels, strict=True))
    counts = Counter(speaker for speaker, _ in pairs)
    steady = [label for speaker, label in pairs if counts[speaker] == 1]
    return len(steady) >= _STEADY_SHARE * len(counts) and 1 < len(set(steady)) < len(steady)


def with_target(listing: Listing, target: str | None) -> tuple[Listing, bool]:
    """The listing labelled by the column ``target``, and whether its labels are things said."""
    recordings = listing.recordings
    if target is None:
        speakers, labels = (r.speaker for r in recordings), (r.label for r in recordings)
        if not labels_belong_to_speakers(speakers, labels):
            return listing, True
        note = (
            "Speakers keep to one label each, so the labels are taken to describe them, as a "
            "diagnosis does. Models then refuse no speech, and get no listener. If the labels "
            f"are words that were said, add `target: {WORD}`."
        )
        return replace(listing, notes=[*listing.notes, note]), False
    columns = {name for item in recordings for name in item.metadata}
    if target == WORD and WORD not in columns:
        return listing, True
    if target not in columns:
        raise SettingError(
            "target",
            f"the corpus has no metadata column '{target}'. {suggest(target, columns | {WORD})}",
        )
    word = free_name(WORD, "corpus_", columns)
    kept = [
        item._replace(label=value, metadata=item.metadata | {word: item.label})
        for item in recordings
        if (value := item.metadata.get(target, "").strip())
    ]
    _check_values(target, {item.label for item in kept})
    notes = [f"The label is the column '{target}'. What was said is in the column '{word}'."]
    if blank := len(recordings) - len(kept):
        notes.append(f"Left out: {counted(blank, 'recording')} with nothing under '{target}'.")
    return replace(listing, recordings=kept, notes=listing.notes + notes), False


def _check_values(target: str, values: set[str]) -> None:
    if not values:
        raise SettingError("target", f"the column '{target}' is empty. Fill it, or name another.")
    try:
        numbers = {float(value.replace(",", ".")) for value in values - {"NA"}}
    except ValueError:
        return
    if len(numbers) > _MOST_NUMBERS:
        raise SettingError(
            "target",
            f"the column '{target}' has {len(numbers):,} different numbers ({some(sorted(values))})"
            ", and vocablo predicts classes, not amounts. Add a column that puts them in a few "
            "bands, or give them names if they are classes.",
        )
