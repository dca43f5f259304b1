"""Short synthetic sounds that are none of a model's words: what it learns to refuse."""

from __future__ import annotations

import functools
from collections.abc import Sequence

import numpy as np

from vocablo.audio import acoustics, bank, noises
from vocablo.audio.bank import RATE
from vocablo.audio.prepare import SignalSettings, prepare
from vocablo.audio.scenes import LEVEL, faded
from vocablo.audio.surroundings import pick
from vocablo.core.arrays import Array, Ragged

#: One part is enough, and each takes a quarter of a second to decode.
_PARTS = (4,)
#: How many sounds are learnt from, and how many more set the threshold.
TAUGHT, _TESTED = 300, 120
_LONGEST_WORD = round(1.1 * RATE)
_MARGIN = RATE // 10


def prepared_sounds(rate: int, settings: SignalSettings) -> Ragged:
    """As a corpus's recordings are prepared."""
    return Ragged.of(prepare(sound, RATE, rate, settings) for sound in other_sounds())


@functools.cache
def other_sounds() -> list[Array]:
    """At ``RATE``. The first ``TAUGHT`` share no phrase with the rest."""
    phrases, rng = bank.phrases(_PARTS), np.random.default_rng(0)
    taught = [phrase for number, phrase in enumerate(phrases) if number % 3]
    return _sounds(taught, TAUGHT, rng) + _sounds(phrases[::3], _TESTED, rng)


def _sounds(phrases: Sequence[Array], count: int, rng: np.random.Generator) -> list[Array]:
    words = [phrase for phrase in phrases if len(phrase) < _LONGEST_WORD]
    talk = np.concatenate(phrases)

    def length() -> int:
        return round(rng.uniform(0.25, 0.9) * RATE)

    kinds = [
        (0.35, lambda: pick(words, rng)),
        (0.45, lambda: faded(talk[rng.integers(len(talk) - RATE) :][: length()])),
        (0.12, lambda: noises.event(RATE, rng)),
        (0.08, lambda: noises.music(length(), RATE, rng)),
    ]
    return [_recorded(make(), rng) for share, make in kinds for _ in range(round(share * count))]


def _recorded(sound: Array, rng: np.random.Generator) -> Array:
    """In another voice, room and microphone, or clean synthetic sound would be easy to tell."""
    sound = acoustics.at_level(acoustics.at_speed(sound, rng.uniform(0.8, 1.15)), LEVEL)
    sound = np.pad(sound, _MARGIN)
    if rng.random() < 0.3:
        room = acoustics.room_response(rng.uniform(0.15, 0.5), rng.uniform(0, 10), RATE, rng)
        sound = acoustics.in_room(sound, room)
    sound = acoustics.coloured(sound, RATE, rng)
    hiss = acoustics.coloured_noise(len(sound), RATE, rng)
    return acoustics.with_noise(sound, hiss, rng.uniform(15, 45))
