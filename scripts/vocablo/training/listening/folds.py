"""A fold has its own speakers, parts of the bank and background, so it can test the others."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from vocablo.audio import bank
from vocablo.audio.surroundings import Surroundings
from vocablo.core.arrays import Array
from vocablo.training.listening.discriminant import Discriminant
from vocablo.training.listening.examples import Examples, make_examples
from vocablo.training.listening.frames import Front
from vocablo.training.listening.material import LONGEST_WINDOW, Material
from vocablo.training.listening.network import train
from vocablo.training.listening.prototypes import Prototypes
from vocablo.training.listening.scoring import Scorer
from vocablo.training.listening.settings import growth

#: A network that is only tested learns for less time, so its figures err on the low side.
EPOCHS, TEST_EPOCHS = 6.0, 3.0


class Fold:
    def __init__(
        self, material: Material, number: int, background: Sequence[Array] | Array = ()
    ) -> None:
        self.material, self.number, folds = material, number, material.fold_count
        self.speakers = material.of_fold(number)
        self.background = list(background[number::folds])
        pairs = zip(material.takes, material.folds, strict=True)
        taught = {take.code for take, own in pairs if own != number}
        #: Each take of a word that the other folds teach, with its speaker.
        self.testable = [
            (who, take) for who, own in self.speakers.items() for take in own if take.code in taught
        ]
        self._phrases = bank.phrases(range(number, bank.PARTS, folds))

    def surroundings(self, rng: np.random.Generator, *, synthetic: bool = False) -> Surroundings:
        if synthetic:
            return Surroundings(self._phrases, [], [], rng)
        return Surroundings(self._phrases, self.material.others(self.number), self.background, rng)

    def examples(self, front: Front, windows: int) -> Examples:
        """Its share of ``windows``, which grow with the words, up to twice the cost."""
        material, rng = self.material, np.random.default_rng(self.number)
        length = material.window_frames()
        factor = min(growth(len(material.labels)), LONGEST_WINDOW / length)
        shape = round(windows * factor / material.fold_count), length
        speakers = list(self.speakers.values())
        return make_examples(speakers, self.surroundings(rng), front, shape, rng)


def fit(examples: Examples, words: int, epochs: float = EPOCHS) -> Scorer:
    network = train(examples, words, epochs)
    return Scorer(network, Prototypes.fit(examples, words), Discriminant.fit(examples, words))
