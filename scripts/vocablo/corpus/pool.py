"""Several corpora become one listing."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from vocablo.corpus.listing import NO_SPEAKER, Listing
from vocablo.corpus.settings import CorpusSettings
from vocablo.corpus.text import some
from vocablo.errors import VocabloError


def pool(members: Sequence[CorpusSettings], scan: Callable[[CorpusSettings], Listing]) -> Listing:
    """Paths start at the working directory, and ids with the corpus's name."""
    pooled, listings = Listing([]), {}
    for name, member in zip(_names(members), members, strict=True):
        try:
            listings[name] = listing = scan(member)
        except VocabloError as error:
            raise VocabloError(f"In the corpus '{name}': {error}") from None
        root = "" if member.root == Path() else str(member.root)
        for index, item in enumerate(listing.recordings):
            if "corpus" in item.metadata:
                item.metadata["corpus_corpus"] = item.metadata["corpus"]
            item.metadata["corpus"] = name
            apart = member.own_speakers and item.speaker != NO_SPEAKER
            listing.recordings[index] = item._replace(
                id=f"{name}/{item.id}",
                path=posixpath.join(root, item.path),
                speaker=f"{name}/{item.speaker}" if apart else item.speaker,
            )
        pooled.recordings += listing.recordings
        pooled.rejected += [(posixpath.join(root, path), why) for path, why in listing.rejected]
        pooled.unmatched += [posixpath.join(root, path) for path in listing.unmatched]
        pooled.notes += [f"{name}: {note}" for note in listing.notes]
    pooled.recordings.sort(key=lambda item: item.id)
    pooled.rejected.sort()
    pooled.unmatched = sorted(set(pooled.unmatched) - {item.path for item in pooled.recordings})
    pooled.notes += _compared(listings)
    return pooled


def _names(members: Sequence[CorpusSettings]) -> list[str]:
    names = [member.name or member.root.resolve().name for member in members]
    for name in names:
        if names.count(name) > 1:
            raise VocabloError(f"corpus: two corpora are called '{name}'. Give each a `name`.")
        if "/" in name:
            raise VocabloError(f"corpus: the name '{name}' has a slash. Remove it.")
    return names


def _compared(listings: dict[str, Listing]) -> Iterator[str]:
    speakers = _corpora_of((i.speaker, n) for n, one in listings.items() for i in one.recordings)
    labels = _corpora_of((i.label, n) for n, one in listings.items() for i in one.recordings)
    if (unknown := speakers.pop(NO_SPEAKER, None)) and speakers:
        raise VocabloError(
            f"corpus: {some(sorted(unknown))} does not say who spoke, so it could hold the "
            "speakers who are being tested. Give it speakers, or take it out of the list."
        )
    # Two people taken for one only make a fold larger. One taken for two would be tested on.
    if shared := sorted(name for name, corpora in speakers.items() if len(corpora) > 1):
        yield (
            f"The speakers {some(shared)} are in several corpora, and each is taken for one "
            "person. If they are different people, give their corpus `own_speakers: true`."
        )
    if partial := sorted(name for name, corpora in labels.items() if len(corpora) < len(listings)):
        yield (
            f"The labels {some(partial)} are not in every corpus, so a model can tell them by the "
            "microphone or room. If corpora spell one word differently, join them with `rename`."
        )


def _corpora_of(pairs: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    corpora = defaultdict(set)
    for value, name in pairs:
        corpora[value].add(name)
    return corpora
