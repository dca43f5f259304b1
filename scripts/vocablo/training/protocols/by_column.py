"""The protocols in which a column of the corpus says what is tested."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np

from vocablo.core.settings import REQUIRED, SettingError, setting
from vocablo.corpus.kinship import Columns, take_codes, voice_codes
from vocablo.corpus.listing import NO_SPEAKER
from vocablo.corpus.metadata import SPLIT_VALUES
from vocablo.training.dealing import Fold
from vocablo.training.protocols.base import NotMeasurable, Protocol, Tested
from vocablo.training.protocols.cross_validation import SpeakerIndependent


@dataclass(kw_only=True)
class GivenSplit(Protocol):
    name = "given_split"

    def split(self, columns: Columns) -> list[Fold]:
        roles = np.array([SPLIT_VALUES[value.lower()] for value in columns["split"]])
        tested = "test" if "test" in roles else "validation"
        train, test = np.flatnonzero(roles == "train"), np.flatnonzero(roles == tested)
        if not len(train) or not len(test):
            raise NotMeasurable("the column split needs both train and test rows.")
        return [Fold(tested, train, test)]

    def describe(self, tested: Tested) -> str:
        shared = f"{'' if tested.shares_speakers else 'no '}{tested.unit}s"
        overlap = f", which shared {shared} with the training set" * bool(tested.units)
        return f"tested on the corpus’s own test set of {tested.size}{overlap}"


@dataclass(kw_only=True)
class Transfer(Protocol):
    """Trains on one group of recordings, and tests on another."""

    name: str = setting("transfer", "Its name in the results. Each transfer needs its own.")
    column: str = setting(REQUIRED, "The column that tells the groups apart, such as corpus.")
    test: tuple[str, ...] = setting(REQUIRED, "The column's values to test on.")
    train: tuple[str, ...] = setting((), "The values to train on; if empty, all others but blanks.")

    def check(self) -> None:
        from vocablo.training.protocols import PROTOCOLS

        if not re.fullmatch("[a-z][a-z0-9_]{0,59}", self.name):
            raise SettingError(
                "name", "use up to 60 of a-z, 0-9 and _, and start with a letter: it names files."
            )
        taken = self.name in {*PROTOCOLS, "all"} - {Transfer.name}
        if taken or self.name.startswith("saved_model"):
            raise SettingError("name", f"'{self.name}' means something else. Choose another.")
        if not self.test:
            raise SettingError("test", "is empty. List the values to test on.")

    @property
    def description(self) -> str:
        train = " or ".join(f"'{value}'" for value in self.train) or "anything else"
        test = " or ".join(f"'{value}'" for value in self.test)
        return f"tested where {self.column} is {test}, after training where it is {train}"

    def describe(self, tested: Tested) -> str:
        apart = ". No tested speaker was in the training set" * tested.new_speakers
        return f"{self.description} ({tested.size} were tested){apart}"

    def split(self, columns: Columns) -> list[Fold]:
        values = columns[self.column]
        test = np.flatnonzero(np.isin(values, self.test))
        train = np.flatnonzero(
            np.isin(values, self.train) if self.train else ~np.isin(values, [*self.test, ""])
        )
        if not len(train) or not len(test):
            raise NotMeasurable(f"no recording is left to {'train' if len(test) else 'test'} on.")
        named = columns["speaker"][0] != NO_SPEAKER
        units = voice_codes(columns) if named else take_codes(columns)
        parts = [("test", test)]
        if named and np.isin(units[test], units[train]).any() and np.ptp(units[test]):
            # Speakers who are in both groups take turns to be left out of the training.
            tested = {"speaker": units[test], "label": columns["label"][test]}
            turns = SpeakerIndependent().split(tested)
            parts = [(f"fold {number}", test[turn.test]) for number, turn in enumerate(turns)]
        folds = [
            Fold(name, train[~np.isin(units[train], units[rows])], rows) for name, rows in parts
        ]
        if not all(len(fold.train) for fold in folds):
            raise NotMeasurable(
                "nothing is left to train on once the tested speakers and recordings are held "
                "out. To test on known speakers, use given_split."
            )
        return folds
