"""A corpus as jobs see it: the manifest, joined by id to cached signals and features."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from vocablo.audio.augment import Augmentation
from vocablo.audio.store import SignalStore
from vocablo.core.arrays import Array, Ragged, coded
from vocablo.core.digests import digest
from vocablo.corpus.kinship import speaker_names, take_codes, voice_codes
from vocablo.corpus.listing import NO_SPEAKER
from vocablo.corpus.verdict import read_findings, require_usable
from vocablo.features.base import Family, column_counts
from vocablo.features.store import compute, read_features
from vocablo.recognition.fitted import family_key
from vocablo.training.by_speaker import BySpeaker, Moments
from vocablo.training.spec import Variant, signals_role

BLOCK_ROWS = 1024


def blocks(rows: Array, copies: int = 1) -> list[Array]:
    """Few enough rows at a time that their features take little memory."""
    size = max(1, BLOCK_ROWS // copies)
    return np.split(rows, range(size, len(rows), size))


class Dataset:
    """Rows are those of the manifest. ``rows`` arguments are index arrays, in any order."""

    def __init__(self, inputs: Mapping[str, Sequence[Path]]) -> None:
        from vocablo.core.parquet import read_columns

        (manifest,) = inputs["manifest"]
        require_usable(manifest)
        #: Every column of the manifest, as arrays of Python objects.
        self.columns = read_columns(manifest / "manifest.parquet")
        self.ids, self.speakers = self.columns["id"], self.columns["speaker"]
        #: The labels in code point order, and each row's index among them.
        self.labels, self.targets = coded(self.columns["label"])
        #: A number for each row, shared by those that may be one person's, and by copies.
        self.speaker_codes, self.take_codes = voice_codes(self.columns), take_codes(self.columns)
        self.names_speakers: bool = self.speakers[0] != NO_SPEAKER
        self.unconfirmed_speakers: bool = read_findings(manifest)["unconfirmed_speakers"]
        #: Whether there is evidence that different speakers are different people.
        self.knows_speakers = self.names_speakers and not self.unconfirmed_speakers
        self._inputs = inputs
        self._stores: list[SignalStore] = []
        self._unstored: dict[str, list[Ragged]] = {}
        self._widths: dict[str, int] = {}
        self._moments: dict[str, Moments] = {}
        self._batch, self._position = np.empty((2, len(self)), np.int64)
        row_of = {identifier: row for row, identifier in enumerate(self.ids)}
        for batch, folder in enumerate(inputs["signals"]):
            store = SignalStore(folder)
            rows = np.array([row_of.pop(item, -1) for item in store.ids], np.int64)
            listed = np.flatnonzero(rows >= 0)
            self._batch[rows[listed]], self._position[rows[listed]] = batch, listed
            # Reading a signal needs neither, and they would take a kilobyte a recording.
            store.ids, store.facts = [], []
            self._stores.append(store)
        self.rate = self._stores[0].rate
        if row_of:
            raise LookupError(f"No batch has the signal of {next(iter(row_of))}.")

    @classmethod
    def of(cls, inputs: Mapping[str, Sequence[Path]], corpus: str) -> Dataset:
        """``corpus`` picks one of several, whose roles start with its name and a slash."""
        prefix = f"{corpus}/"
        roles = inputs.items()
        return cls({role[len(prefix) :]: paths for role, paths in roles if role.startswith(prefix)})

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def fingerprint(self) -> str:
        """Of the audio, speakers and labels: the same wherever the corpus is copied."""
        audio = self.facts("digest")
        return digest([audio, self.speakers.tolist(), self.columns["label"].tolist()])

    @cached_property
    def name_codes(self) -> Array:
        """A number for each row, shared by those of one speaker's name."""
        return coded(speaker_names(self.columns))[1]

    def facts(self, name: str) -> list[str]:
        """Each row's ``digest`` or ``sketch``."""
        found = np.empty(len(self), object)
        for batch, rows, positions in self.batches(np.arange(len(self))):
            facts = SignalStore(self._inputs["signals"][batch]).facts
            found[rows] = [facts[position][name] for position in positions]
        return list(found)

    def signal(self, row: int) -> Array:
        return self._stores[self._batch[row]].signal(self._position[row])

    def batches(self, rows: Array) -> Iterator[tuple[int, Array, Array]]:
        """Each batch that holds some of ``rows``, their places in ``rows``, and in the batch."""
        batch_of = self._batch[rows]
        for batch in np.flatnonzero(np.bincount(batch_of)).tolist():
            places = np.flatnonzero(batch_of == batch)
            yield batch, places, self._position[rows[places]]

    def width(self, family: Family, frames: bool = False) -> int:
        """Remembered, since naming thousands of columns takes longer than reading a block."""
        if (key := family_key(family, frames)) not in self._widths:
            (self._widths[key],) = column_counts([family], self.rate, frames)
        return self._widths[key]

    def matrix(
        self,
        family: Family,
        rows: Array | None = None,
        augmentation: Augmentation | None = None,
        columns: slice = slice(None),
        out: Array | None = None,
    ) -> Array:
        rows = np.arange(len(self)) if rows is None else rows
        if out is None:
            out = np.empty((len(rows), len(range(self.width(family))[columns])), np.float32)
        variant = Variant(_plain(family), False, augmentation)
        for batch, places, positions in self.batches(rows):
            values = self._features(variant, batch).values[positions, columns]
            if isinstance(family, BySpeaker):
                moments = Moments(*(item[:, columns] for item in self._speaker_moments(variant)))
                values = moments.standardised(values, self.name_codes[rows[places]])
            out[places] = values
        return out

    def frames(
        self, family: Family, rows: Array, augmentation: Augmentation | None = None
    ) -> Ragged:
        variant = Variant(_plain(family), True, augmentation)
        items = self._items(variant, rows)
        if isinstance(family, BySpeaker):
            standardised = self._speaker_moments(variant).standardised
            return Ragged.of(map(standardised, items, self.name_codes[rows]))
        return Ragged.of(items)

    def _items(self, variant: Variant, rows: Array) -> list[Array]:
        items: dict[int, Array] = {}
        for batch, places, positions in self.batches(rows):
            stored = self._features(variant, batch)
            items.update(zip(places.tolist(), map(stored.__getitem__, positions), strict=True))
        return [items[place] for place in range(len(rows))]

    def _speaker_moments(self, variant: Variant) -> Moments:
        """Over all of a speaker's recordings. An altered copy has its own, as a new voice would."""
        if (role := variant.role) not in self._moments:
            order, ends = np.argsort(self.name_codes, kind="stable"), np.bincount(self.name_codes)
            self._moments[role] = Moments.of(
                (np.concatenate(self._items(variant, block)) for block in blocks(rows))
                for rows in np.split(order, ends.cumsum()[:-1])
            )
        return self._moments[role]

    def _features(self, variant: Variant, batch: int) -> Ragged:
        role = variant.role
        if role in self._inputs:
            return read_features(self._inputs[role][batch])
        # Settings that a fold chose for itself have no cached table.
        if role not in self._unstored:
            folders = self._inputs[signals_role(variant.augmentation)]
            self._unstored[role] = [self._compute(variant, SignalStore(item)) for item in folders]
        return self._unstored[role][batch]

    def _compute(self, variant: Variant, store: SignalStore) -> Ragged:
        chunks = (
            compute(variant.family, chunk, self.rate, variant.frames) for chunk in store.chunks()
        )
        return Ragged.of(item for chunk in chunks for item in chunk)


def _plain(family: Family) -> Family:
    return family.family if isinstance(family, BySpeaker) else family
