"""What a protocol is: a way to split a corpus, and to say how it was split."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple

from vocablo.core.settings import dump_fields, parse_named
from vocablo.corpus.kinship import Columns
from vocablo.errors import VocabloError
from vocablo.training.dealing import Fold


class NotMeasurable(VocabloError):
    """The corpus cannot be split this way."""


class Tested(NamedTuple):
    """What came of a protocol on a corpus."""

    folds: int
    #: How many recordings, in words.
    size: str
    #: "speaker", or "group" if speakers are only a guess, and how many were tested.
    unit: str
    units: int
    shares_speakers: bool
    new_speakers: bool
    labels_belong_to_speakers: bool


class Protocol(ABC):
    #: Names its jobs, its folder and its rows of the results.
    name: str
    #: How many times each row may be tested.
    repeats: int = 1
    #: Whether a model should expect new speakers, which decides how its inner folds are cut.
    new_speakers: ClassVar[bool] = True

    @abstractmethod
    def split(self, columns: Columns) -> list[Fold]:
        """Folds over the manifest's rows, given its columns."""

    @abstractmethod
    def describe(self, tested: Tested) -> str:
        """The end of a methods text's sentence that starts "Models were"."""

    @staticmethod
    def from_config(raw: Any, key: str) -> Protocol:
        from vocablo.training.protocols import PROTOCOLS

        return parse_named(PROTOCOLS, raw, key, "protocol")

    def to_config(self) -> dict[str, Any]:
        return {type(self).name: dump_fields(self)}
