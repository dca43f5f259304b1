"""A model as settings alone, with nothing left to look up."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Literal, NamedTuple

import numpy as np

from vocablo.audio.augment import Augmentation
from vocablo.classifiers.base import Classifier
from vocablo.core.arrays import Array
from vocablo.core.digests import digest
from vocablo.core.settings import REQUIRED, SettingError, dump, setting
from vocablo.errors import VocabloError
from vocablo.features.base import Adaptive, Family, FrameFamily, Layered

#: Among a job's inputs, the sounds to refuse. Their features add a colon and the family's key.
OTHER_SOUNDS = "other_sounds"


class Variant(NamedTuple):
    """One cached table: a family's rows or frames, of the recordings or of one altered copy."""

    family: Family
    frames: bool = False
    augmentation: Augmentation | None = None

    @property
    def role(self) -> str:
        """Its name among a job's inputs."""
        return f"features:{digest(dump(self))}"


def signals_role(augmentation: Augmentation | None) -> str:
    return f"signals:{digest(dump(augmentation))}" if augmentation else "signals"


@dataclass(kw_only=True)
class FrontEnd:
    """Everything between the signals and a classifier."""

    features: tuple[Family, ...] = setting(
        REQUIRED,
        "Feature families. A family given by name alone uses the settings under the top-level "
        "`features`. One given as `{name: {settings}}` starts from the defaults instead.",
    )
    layers: Literal["all", "early", "last"] | tuple[int, ...] = setting(
        "all",
        "Which of the encoder's `layers` to use: their numbers, the `last`, or the `early` ones "
        "before it. Members that differ only in this share one pass of the encoder.",
    )
    normalise_by_speaker: bool = setting(
        False,
        "Standardise each column within each speaker, which on `formants` is Lobanov's method. It "
        "uses a test speaker's other recordings, so the model's name gains `+speaker_normalised` "
        "and it cannot answer a lone recording.",
    )
    scale: bool = setting(True, "Give each column zero mean and unit variance.")
    family_pca: int | float | None = setting(
        None, "PCA on each family by itself, first: a number of components or a share of variance."
    )
    pca: int | float | None = setting(
        None, "PCA on all columns: a number of components, or a share of variance such as 0.95."
    )
    augment: tuple[Augmentation, ...] = setting(
        (), "Altered copies of each training recording, one per item. They are never tested on."
    )

    def check(self) -> None:
        if not self.features:
            raise SettingError("features", "is empty. Name a family, such as [mfcc].")
        for family in self.features:
            if isinstance(family, Layered) and not set() < self.layers_of(family) <= {
                *family.layers
            }:
                raise SettingError(
                    "layers",
                    f"choose among the encoder's layers, {list(family.layers)}, or add to those "
                    "under `features.encoder.layers`.",
                )
            if self.augment and not family.reads_signals:
                raise SettingError(
                    "augment",
                    f"{family.name} has no features for altered copies. Put it in a member with "
                    "no `augment`.",
                )
        for name, size in (("pca", self.pca), ("family_pca", self.family_pca)):
            if size is not None and (size <= 0 or (isinstance(size, float) and size > 1)):
                raise SettingError(
                    name, f"{size} is neither a count, such as 40, nor a share, such as 0.95."
                )

    def layers_of(self, family: Layered) -> set[int]:
        """A lone layer is both early and last."""
        *early, last = sorted(family.layers)
        if isinstance(self.layers, tuple):
            return set(self.layers)
        return set({"all": family.layers, "early": early or [last], "last": [last]}[self.layers])

    def kept_columns(self, family: Family, width: int) -> Array:
        """For each of the family's columns, whether it is used."""
        if not isinstance(family, Layered):
            return np.ones(width, bool)
        used = np.isin(family.layers, list(self.layers_of(family)))
        return used.repeat(width // len(used))

    @property
    def reduces(self) -> bool:
        return self.pca is not None or self.family_pca is not None

    @property
    def may_be_undefined(self) -> bool:
        return any(family.may_be_undefined for family in self.features)

    def variants(self, frames: bool) -> Iterator[Variant]:
        for family in self.features:
            if isinstance(family, Adaptive) and (evidence := family.evidence()):
                yield Variant(evidence)
            else:
                yield from (Variant(family, frames, copy) for copy in (None, *self.augment))


@dataclass(kw_only=True)
class MemberSpec(FrontEnd):
    classifier: Classifier = setting(REQUIRED, "A classifier's name, or `{name: {settings}}`.")
    refusal_weight: float = setting(
        1.0,
        "Among fused members, this one's say in telling the words from other sounds. 0 is none.",
        low=0,
        high=1000,
    )

    def check(self) -> None:
        super().check()
        for family in self.features:
            if self.classifier.takes_frames and not isinstance(family, FrameFamily):
                raise SettingError(
                    "features",
                    f"{self.classifier.name} follows frames in time, and {family.name} has none. "
                    "Use a family that has, such as mfcc.",
                )

    @property
    def front_end(self) -> FrontEnd:
        return FrontEnd(**{field.name: getattr(self, field.name) for field in fields(FrontEnd)})

    @property
    def fits_from_sums(self) -> bool:
        """Components and filled values differ by fold, and so need the rows themselves."""
        return self.classifier.takes_sums and not (self.reduces or self.may_be_undefined)

    @property
    def reduced_role(self) -> str | None:
        """The input that holds its reduced matrices, if the reduce stage makes them."""
        if not self.reduces or self.classifier.takes_frames:
            return None
        return f"reduced:{digest(dump(self.front_end))}"

    def check_size(self, recordings: int) -> None:
        rows, limit = recordings * (1 + len(self.augment)), self.classifier.row_limit
        if limit is not None and rows > limit:
            raise VocabloError(
                f"{self.classifier.name} takes at most {limit:,} training rows, and this corpus "
                f"gives it {rows:,}. Use {self.classifier.alternative}, or fewer recordings."
            )


@dataclass(kw_only=True)
class ModelSpec:
    #: The members' scores are fused. Each is a list of candidates, of which a search picks one.
    members: tuple[tuple[MemberSpec, ...], ...] = setting(REQUIRED, "The members.")

    @classmethod
    def of(cls, member: MemberSpec) -> ModelSpec:
        return cls(members=((member,),))

    @property
    def candidates(self) -> list[MemberSpec]:
        return [member for candidates in self.members for member in candidates]

    @property
    def searches(self) -> bool:
        return any(len(candidates) > 1 for candidates in self.members)

    @property
    def normalises_by_speaker(self) -> bool:
        return any(member.normalise_by_speaker for member in self.candidates)

    @property
    def reduced_roles(self) -> list[str]:
        return [role for member in self.candidates if (role := member.reduced_role)]

    @property
    def parts(self) -> list[Family | Classifier]:
        families = [family for member in self.candidates for family in member.features]
        return [*families, *(member.classifier for member in self.candidates)]

    @property
    def refusal_weights(self) -> dict[int, float]:
        """Of the members that have a say, by their places."""
        # A model that cannot be saved is never asked, and its code may not expect other sounds.
        if self.normalises_by_speaker or not all(part.portable for part in self.parts):
            return {}
        return {n: m.refusal_weight for n, (m, *_) in enumerate(self.members) if m.refusal_weight}

    def variants(self) -> list[Variant]:
        return [
            variant
            for member in self.candidates
            for variant in member.variants(member.classifier.takes_frames)
        ]
