"""The protocols that test every recording, one fold at a time."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from vocablo.core.arrays import Array, coded
from vocablo.core.settings import setting
from vocablo.corpus.kinship import Columns, joined_by_copies, speaker_names, take_codes
from vocablo.corpus.target import labels_belong_to_speakers
from vocablo.training.dealing import Fold, dealt, folds_of, spread_takes, usual_labels
from vocablo.training.protocols.base import NotMeasurable, Protocol, Tested

_USUAL_FOLDS = 5
_MOST_SINGLE_FOLDS = 10


@dataclass(kw_only=True)
class CrossValidation(Protocol):
    """Tests every row once in each repeat."""

    repeats: int = setting(
        1, "How many times to deal the folds. Figures are means over the repeats.", low=1, high=100
    )
    seed: int = setting(
        0,
        "The seed that shuffles the first repeat's folds. Each later repeat adds 1, and 0 keeps "
        "the sorted order.",
        low=0,
    )

    def split(self, columns: Columns) -> list[Fold]:
        deals: dict[frozenset[bytes], list[Fold]] = {}
        for seed in range(self.seed, self.seed + self.repeats):
            folds = self.deal(columns, seed)
            # The same folds again would give the same answers.
            deals.setdefault(frozenset(fold.test.tobytes() for fold in folds), folds)
        return [
            fold._replace(repeat=repeat)
            for repeat, folds in enumerate(deals.values())
            for fold in folds
        ]

    @abstractmethod
    def deal(self, columns: Columns, seed: int) -> list[Fold]:
        """The folds of one repeat."""

    def describe(self, tested: Tested) -> str:
        return f"tested by {tested.folds}-fold cross-validation, {self.describe_folds(tested)}"

    @abstractmethod
    def describe_folds(self, tested: Tested) -> str: ...


@dataclass(kw_only=True)
class SpeakerIndependent(CrossValidation):
    name = "speaker_independent"
    folds: int | Literal["auto", "each"] = setting(
        "auto",
        "How many folds. `each` gives every speaker a fold. `auto` does so for up to 10 speakers, "
        "and makes 5 folds for more. Where labels belong to speakers, `auto` makes up to 5 folds, "
        "balanced by label.",
        low=2,
    )
    group_by: str = setting("speaker", "The column whose values are kept together in one fold.")

    def deal(self, columns: Columns, seed: int) -> list[Fold]:
        values = speaker_names(columns) if self.group_by == "speaker" else columns[self.group_by]
        names, codes = np.unique(values, return_inverse=True)
        first_of = joined_by_copies(codes, take_codes(columns))
        groups, group_of = np.unique(first_of, return_inverse=True)
        if len(groups) < 2:
            joined = len(set(columns[self.group_by])) > 1
            why = " once similar names and copied recordings are kept together" * joined
            raise NotMeasurable(
                f"there is only one {self.group_by}{why}, so none can be held out. Record another, "
                "or use the protocol speaker_dependent."
            )
        balanced = labels_belong_to_speakers(columns["speaker"], columns["label"])
        kinds = np.zeros(len(groups), np.int64)
        if balanced:
            kinds = usual_labels(group_of, coded(columns["label"])[1])
        count = self._count(kinds, balanced)
        if count == len(groups):
            return folds_of(group_of, names[groups].tolist())
        if balanced or seed:
            return folds_of(dealt(kinds[group_of], group_of, count, seed))
        # A copy moves its own speaker and nobody else, unless that would leave a fold empty.
        filled = len(np.unique(groups % count)) == count
        return folds_of((first_of if filled else group_of) % count)

    def describe_folds(self, tested: Tested) -> str:
        if tested.shares_speakers:
            return f"holding out whole groups, which shared {tested.unit}s with the training folds"
        kind = " (speaker-independent)" * tested.new_speakers
        if tested.folds == tested.units:
            return f"leaving out one {tested.unit} at a time{kind}"
        balanced = ", and the folds balanced by label" * tested.labels_belong_to_speakers
        return f"with all of a {tested.unit}’s recordings in one fold{kind}{balanced}"

    def _count(self, kinds: Array, balanced: bool) -> int:
        if self.folds != "auto":
            return len(kinds) if self.folds == "each" else min(self.folds, len(kinds))
        if balanced:
            # Holding out one label alone tilts the training rows against it. So there are no
            # more folds than can each have the two commonest labels.
            runner_up = np.sort(np.bincount(kinds, minlength=2))[-2]
            return int(np.clip(runner_up, 2, _USUAL_FOLDS))
        return len(kinds) if len(kinds) <= _MOST_SINGLE_FOLDS else _USUAL_FOLDS


@dataclass(kw_only=True)
class HeldOutGroups(SpeakerIndependent):
    """The same folds, where the groups are not known to be different people."""

    name = "held_out_groups"

    def describe_folds(self, tested: Tested) -> str:
        return "holding out whole groups of recordings, which were not known to be different people"


@dataclass(kw_only=True)
class SpeakerDependent(CrossValidation):
    name = "speaker_dependent"
    new_speakers = False
    _no_repeats: ClassVar[str] = "no speaker repeats a label."
    folds: int = setting(_USUAL_FOLDS, "How many folds the takes are spread over.", low=2)

    def deal(self, columns: Columns, seed: int) -> list[Fold]:
        speaker_of = self._speakers(columns)
        labels, label_of = np.unique(columns["label"], return_inverse=True)
        pairs = speaker_of * len(labels) + label_of
        takes = take_codes(columns)
        originals = pairs[np.unique(takes, return_index=True)[1]]
        if len(np.unique(originals)) == len(originals):
            raise NotMeasurable(self._no_repeats)
        return folds_of(spread_takes(speaker_of, label_of, takes, self.folds, seed))

    def _speakers(self, columns: Columns) -> Array:
        return np.unique(speaker_names(columns), return_inverse=True)[1]

    def describe_folds(self, tested: Tested) -> str:
        return (
            f"spreading each {tested.unit}’s takes of each label over the folds (speaker-dependent)"
        )


@dataclass(kw_only=True)
class RandomFolds(SpeakerDependent):
    """For a corpus that does not say who spoke."""

    name = "random_folds"
    _no_repeats = "there is only one recording of each label."

    def _speakers(self, columns: Columns) -> Array:
        return np.zeros(len(columns["label"]), np.int64)

    def describe_folds(self, tested: Tested) -> str:
        return "stratified by label, without regard to who spoke"


def as_corpus_allows(protocol: Protocol, *, named: bool, unconfirmed: bool) -> Protocol:
    """What stands in for ``protocol`` where speakers are not ``named``, or are a guess."""
    if isinstance(protocol, SpeakerIndependent):
        only_groups = unconfirmed if named else protocol.group_by != "speaker"
        if only_groups:
            return HeldOutGroups(**vars(protocol))
    if named or not isinstance(protocol, SpeakerIndependent | SpeakerDependent):
        return protocol
    folds = protocol.folds if isinstance(protocol.folds, int) else _USUAL_FOLDS
    return RandomFolds(folds=folds, repeats=protocol.repeats, seed=protocol.seed)
