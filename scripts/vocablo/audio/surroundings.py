"""What is heard round a speaker: other talk, music, machines and rooms."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from vocablo.audio import acoustics, noises
from vocablo.audio.acoustics import at_speed
from vocablo.audio.bank import RATE
from vocablo.audio.scenes import loud_span
from vocablo.core.arrays import Array

T = TypeVar("T")
_POOL, _POOLED_SAMPLES = 16, 4 * RATE
_LONGEST_SINGLE = round(1.1 * RATE)


class Surroundings:
    """Sound that is none of the words, drawn at random."""

    def __init__(
        self,
        speech: Sequence[Array],
        others: Sequence[Array],
        background: Sequence[Array],
        rng: np.random.Generator,
    ) -> None:
        """Phrases of the bank; and the user's own other words and long audio, if there are any."""
        self._others = others
        self._speech, self._background, self._rng = speech, background, rng
        self._singles = [phrase for phrase in speech if len(phrase) < _LONGEST_SINGLE]
        self.renew()

    def renew(self) -> None:
        """New rooms and noises. Making them for each scene would cost more than the scene."""
        rng = self._rng
        self._pools = {
            make: [make(_POOLED_SAMPLES, RATE, rng).astype(np.float32) for _ in range(_POOL)]
            for make in (noises.music, noises.machine, acoustics.coloured_noise)
        }
        self._rooms = [acoustics.random_room(RATE, rng) for _ in range(2 * _POOL)]

    def single_word(self) -> Array:
        own = self._others and self._rng.random() < 0.5
        word = self._voice(self._others if own else self._singles)
        return word[loud_span(word)]

    def talk(self, length: int) -> Array:
        """Running speech, with hardly a pause."""
        parts: list[Array] = []
        while sum(map(len, parts)) < length + RATE // 2:
            parts += [self._voice(self._speech), np.zeros(self._rng.integers(RATE // 8), "f")]
        return self._excerpt(np.concatenate(parts), length)

    def music(self, length: int) -> Array:
        return self._excerpt(pick(self._pools[noises.music], self._rng), length)

    def machine(self, length: int) -> Array:
        return self._excerpt(pick(self._pools[noises.machine], self._rng), length)

    def hiss(self, length: int) -> Array:
        if self._rng.random() < 0.3:
            return self._rng.standard_normal(length, np.float32)
        return self._excerpt(pick(self._pools[acoustics.coloured_noise], self._rng), length)

    def place(self, length: int) -> Array:
        """The user's own background, or else talk."""
        return self._own(length) if self._takes_own() else self.talk(length)

    def last_words(self, length: int) -> Array:
        """The end of a phrase, which trails off as a command does; or the user's background."""
        return self._own(length) if self._takes_own() else self._voice(self._speech)[-length:]

    def in_room(self, signal: Array) -> Array:
        return acoustics.in_room(signal, pick(self._rooms, self._rng))[: len(signal)]

    def _takes_own(self) -> bool:
        return bool(self._background) and self._rng.random() < 0.5

    def _own(self, length: int) -> Array:
        return self._excerpt(pick(self._background, self._rng), length)

    def _voice(self, phrases: Sequence[Array]) -> Array:
        return at_speed(pick(phrases, self._rng), self._rng.uniform(0.82, 1.2))

    def _excerpt(self, sound: Array, length: int) -> Array:
        start = self._rng.integers(len(sound) - length if len(sound) > length else len(sound))
        return sound.take(np.arange(start, start + length), mode="wrap")


def pick(items: Sequence[T], rng: np.random.Generator) -> T:
    return items[int(rng.integers(len(items)))]
