"""The ways to split a corpus into training and test rows."""

from vocablo.training.dealing import Fold
from vocablo.training.protocols.base import NotMeasurable, Protocol, Tested
from vocablo.training.protocols.by_column import GivenSplit, Transfer
from vocablo.training.protocols.cross_validation import (
    CrossValidation,
    HeldOutGroups,
    RandomFolds,
    SpeakerDependent,
    SpeakerIndependent,
    as_corpus_allows,
)

__all__ = [
    "PROTOCOLS",
    "CrossValidation",
    "Fold",
    "GivenSplit",
    "HeldOutGroups",
    "NotMeasurable",
    "Protocol",
    "RandomFolds",
    "SpeakerDependent",
    "SpeakerIndependent",
    "Tested",
    "Transfer",
    "as_corpus_allows",
]

PROTOCOLS: dict[str, type[Protocol]] = {
    kind.name: kind
    for kind in (
        SpeakerIndependent,
        SpeakerDependent,
        GivenSplit,
        Transfer,
        RandomFolds,
        HeldOutGroups,
    )
}
