"""Random scenes to learn from: one speaker's words, among sounds that are nearly but not those."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from vocablo.audio import acoustics, noises
from vocablo.audio.acoustics import at_level, at_speed, with_noise
from vocablo.audio.bank import RATE
from vocablo.audio.scenes import LEVEL, OTHER, Scene, Take, faded, laid_out, loud_span
from vocablo.audio.surroundings import Surroundings, pick
from vocablo.core.arrays import Array


class Stage:
    def __init__(self, surroundings: Surroundings, rng: np.random.Generator) -> None:
        self._around, self._rng = surroundings, rng

    def commands(self, takes: Sequence[Take], count: int, lead: int) -> Scene:
        """``count`` words and other sounds after ``lead`` samples, mostly with pauses."""
        rng, speed = self._rng, self._rng.uniform(0.85, 1.18)
        said = [
            self._word(takes, speed) if rng.random() < 0.5 else self._other(takes, speed)
            for _ in range(count)
        ]
        gaps = [self._samples(*((0, 0.2) if rng.random() < 0.3 else (0.3, 1.2))) for _ in said]
        return self._recorded(laid_out(said, [lead, *gaps[1:]], lead), harshness=1)

    def string(self, takes: Sequence[Take], count: int, lead: int) -> Scene:
        """``count`` words in a row with no gaps, some of them twice."""
        rng, speed = self._rng, self._rng.uniform(0.9, 1.3)
        said = [self._word(takes, speed, tight=True)]
        while len(said) < count:
            same = [take for take in takes if take.code == said[-1].code]
            said.append(self._word(same if rng.random() < 0.1 else takes, speed, tight=True))
        if rng.random() < 0.25:
            said.insert(rng.integers(count), Take(self._hesitation(said[0].samples), OTHER))
        gaps = [self._samples(-0.03, 0.02) for _ in said]
        return self._recorded(laid_out(said, [lead, *gaps[1:]], lead), harshness=0.4)

    def _word(self, takes: Sequence[Take], speed: float, *, tight: bool = False) -> Take:
        rng = self._rng
        samples, code = pick(takes, rng)
        samples = at_speed(samples, speed * rng.uniform(0.95, 1.05))
        top_db = rng.uniform(18, 30) if tight else rng.uniform(26, 34)
        return Take(self._level(samples[loud_span(samples, top_db)]), code)

    def _other(self, takes: Sequence[Take], speed: float) -> Take:
        rng, around = self._rng, self._around
        first = self._word(takes, speed)
        rest = [take for take in takes if take.code != first.code]
        word = first.samples

        def voice() -> Array:
            """The speaker's own, so that the voice does not tell the words from the rest."""
            if rest and rng.random() < 0.6:
                return self._word(rest, speed).samples
            return self._word(takes, speed).samples[::-1]

        def stranger() -> Array:
            return self._live(around.single_word())

        # More of the spliced kinds would teach the network to refuse new speakers too.
        makers = (
            (0.34, lambda: [stranger()]),
            (0.34, lambda: [self._live(around.last_words(self._samples(0.4, 1.5)))]),
            (0.03, lambda: [word[::-1]]),
            (0.04, lambda: [self._head(word), self._tail(voice())]),
            (0.02, lambda: [self._head(voice()), self._part(voice()), self._tail(word)]),
            (0.03, lambda: [self._part(voice()) for _ in range(rng.integers(1, 6))]),
            (0.04, lambda: [self._head(word), self._tail(stranger())]),
            (0.04, lambda: [self._head(stranger()), self._tail(word)]),
            (0.03, lambda: [self._hesitation(word)]),
            (0.07, lambda: [noises.event(RATE, rng)]),
            (0.02, lambda: [around.music(self._samples(0.5, 1.6))]),
        )
        _, make = makers[rng.choice(len(makers), p=[share for share, _ in makers])]
        pieces = [Take(faded(piece), OTHER) for piece in make()]
        overlaps = [0] + [-min(RATE // 125, *(len(p.samples) for p in pieces))] * (len(pieces) - 1)
        return Take(self._level(laid_out(pieces, overlaps, 0).samples), OTHER)

    def _recorded(self, scene: Scene, harshness: float) -> Scene:
        rng, around, sound = self._rng, self._around, scene.samples

        def happens(chance: float) -> bool:
            return rng.random() < chance * harshness

        if happens(0.45):
            sound = at_level(around.in_room(sound), acoustics.rms(sound))
        if happens(0.48):
            talk = around.place(len(sound))
            talk = around.in_room(talk) if happens(0.3) else talk
            sound = with_noise(sound, talk, rng.uniform(5, 22), LEVEL)
        elif happens(0.4):
            make = around.music if rng.random() < 0.6 else around.machine
            sound = with_noise(sound, make(len(sound)), rng.uniform(4, 22), LEVEL)
        if rng.random() < 0.7:
            sound = acoustics.coloured(sound, RATE, rng, spread_db=3)
        if happens(0.3):
            sound = acoustics.cheap_microphone(sound, RATE, rng)
        if rng.random() < 0.92:
            ratio = rng.uniform(12, 30) if happens(0.25) else rng.uniform(30, 60)
            sound = with_noise(sound, around.hiss(len(sound)), ratio, LEVEL)
        return Scene(sound, scene.marks)

    def _live(self, speech: Array) -> Array:
        """Mostly with a little echo and colour, or being dry would give the bank away."""
        if self._rng.random() < 0.7:
            echo = at_level(
                self._around.in_room(speech), acoustics.rms(speech), self._rng.uniform(-20, -5)
            )
            speech = acoustics.coloured(speech + echo, RATE, self._rng, spread_db=3)
        return self._level(speech)

    def _hesitation(self, word: Array) -> Array:
        """The word's loudest sound, held."""
        vowel = word[loud_span(word, 0).start :][: self._samples(0.05, 0.08)]
        return self._level(np.pad(vowel, (0, self._samples(0.15, 0.6)), "reflect"))

    def _level(self, piece: Array) -> Array:
        return at_level(faded(piece), LEVEL, self._rng.uniform(-3, 3))

    def _samples(self, shortest: float, longest: float) -> int:
        return round(self._rng.uniform(shortest, longest) * RATE)

    def _head(self, word: Array) -> Array:
        return word[: round(len(word) * self._rng.uniform(0.25, 0.5))]

    def _tail(self, word: Array) -> Array:
        return word[-round(len(word) * self._rng.uniform(0.35, 0.6)) :]

    def _part(self, word: Array) -> Array:
        return self._head(word[round(len(word) * self._rng.uniform(0, 0.5)) :])
