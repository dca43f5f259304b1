"""The resonances of the vocal tract, as the roots of a linear predictor."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from vocablo.core.arrays import Array, Ragged, offsets_of
from vocablo.core.settings import SettingError, setting
from vocablo.features.burg import predictors
from vocablo.features.ceiling import CEILINGS, Choice, choose_ceiling
from vocablo.features.framing import Grid, gaussian, lifted_from_50_hz, resampled, samples_in
from vocablo.features.pooling import PooledFamily
from vocablo.features.vowel import HOP_MS, Vowel, find_vowels, vowel_grid

#: Roots nearer than this to 0 Hz or to the ceiling only shape the spectrum's slope.
_MARGIN_HZ = 50


def _root_frequencies(filters: Array, rate: int) -> Array:
    """Each filter's resonances in rising order, then NaN for its other roots."""
    order = filters.shape[1]
    companions = np.tile(np.eye(order, k=-1), (len(filters), 1, 1))
    companions[:, 0] = -filters
    hertz = np.angle(np.linalg.eigvals(companions)) * rate / (2 * np.pi)
    hertz[(hertz < _MARGIN_HZ) | (hertz > rate / 2 - _MARGIN_HZ)] = np.nan
    return np.sort(hertz)


def filled(found: Array) -> Array:
    """A formant that is not found is a uniform tube's, and never under the one before it."""
    uniform = 500 + 1000 * np.arange(found.shape[-1])
    return np.maximum.accumulate(np.where(np.isfinite(found), found, uniform), axis=-1)


@dataclass(kw_only=True)
class Formants(PooledFamily):
    """The frequencies of the lowest formants in Hz, by the method that Praat calls Burg."""

    count: int = setting(3, "Formants to give, from F1 up.", low=1, high=5)
    ceiling: int | Literal["auto"] = setting(
        "auto",
        "Highest frequency searched in Hz. `auto` chooses one for each recording's vowel.",
        low=2000,
        high=12000,
    )
    within: Literal["vowel", "recording"] = setting(
        "vowel", "Whether to measure only the vowel that is found, or the whole recording."
    )
    resonances: int = setting(
        5,
        "Resonances fitted under the ceiling; fewer in proportion if half the rate is lower.",
        low=1,
        high=12,
    )
    frame_ms: float = setting(
        25.0, "Effective frame in milliseconds; its Gaussian is twice as long.", low=5, high=250
    )

    def check(self) -> None:
        if self.count > self.resonances:
            raise SettingError("count", f"{self.count} is more than are fitted. Raise resonances.")

    def frame_columns(self, rate: int) -> list[str]:
        return [f"f{index + 1}" for index in range(self.count)]

    def measure(self, signals: Ragged, rate: int, grid: Grid) -> Ragged:
        if self.ceiling == "auto":
            choices = self.choose(signals, rate, find_vowels(signals, rate))
            ceilings = [choice.ceiling for choice in choices]
        else:
            ceilings = [self.ceiling] * len(signals)
        found = self.tracks(signals, rate, grid, ceilings)
        return Ragged(filled(found.values).astype(np.float32), grid.offsets)

    def frames_to_pool(self, signals: Ragged, rate: int) -> Ragged:
        frames = super().frames_to_pool(signals, rate)
        if self.within == "recording":
            return frames
        ratio = samples_in(self.hop_ms, rate) / samples_in(HOP_MS, rate)
        pairs = zip(frames, find_vowels(signals, rate), strict=True)
        return Ragged.of(item[vowel.frames_at(ratio)] for item, vowel in pairs)

    def choose(self, signals: Ragged, rate: int, vowels: Sequence[Vowel]) -> list[Choice]:
        """A ceiling for each signal's vowel, judged by F1 to F3, unless one is set."""
        if self.ceiling != "auto":
            return [Choice(self.ceiling, np.zeros(len(vowel.f0))) for vowel in vowels]
        grid, lowest = vowel_grid(signals, rate), replace(self, count=3)
        starts = grid.offsets[:-1]
        spans = [vowel.frames for vowel in vowels]
        rows = np.concatenate([at + np.r_[span] for at, span in zip(starts, spans, strict=True)])
        # At a low rate, several ceilings come to the same analysis.
        analyses = [lowest._analysis(rate, ceiling) for ceiling in CEILINGS]
        found = {key: lowest._roots(signals, rate, grid, *key, rows) for key in set(analyses)}
        tracks = filled(np.stack([found[key] for key in analyses]))
        each = np.split(tracks, np.cumsum([len(vowel.f0) for vowel in vowels[:-1]], dtype=int), 1)
        return [choose_ceiling(own, vowel.f0) for own, vowel in zip(each, vowels, strict=True)]

    def tracks(self, signals: Ragged, rate: int, grid: Grid, ceilings: Sequence[int]) -> Ragged:
        """Each signal's formants under its own ceiling, with NaN for one that is not found."""
        counts = np.diff(grid.offsets)
        found = np.empty((counts.sum(), self.count))
        for ceiling in set(ceilings):
            shares = np.equal(ceilings, ceiling)
            own = signals.take(np.flatnonzero(shares)), rate
            part = Grid(offsets_of(counts[shares]), grid.hop)
            found[shares.repeat(counts)] = self._roots(*own, part, *self._analysis(rate, ceiling))
        return Ragged(found, grid.offsets)

    def _analysis(self, rate: int, ceiling: int) -> tuple[int, int]:
        """The rate that the predictor works at, and its order."""
        working = min(rate, 2 * ceiling)
        return working, 2 * max(self.count, round(self.resonances * working / (2 * ceiling)))

    def _roots(
        self,
        signals: Ragged,
        rate: int,
        grid: Grid,
        working: int,
        order: int,
        rows: Array | slice = slice(None),
    ) -> Array:
        lifted = lifted_from_50_hz(resampled(signals, rate, working), working)
        window = gaussian(samples_in(2 * self.frame_ms, working))
        filters = predictors(lifted, grid.scaled(working / rate), window, order)
        return _root_frequencies(filters.values[rows], working)[:, : self.count]

    def describe(self, rate: int) -> str:
        asked = CEILINGS if self.ceiling == "auto" else (self.ceiling,)
        low, high = (min(ceiling, rate // 2) for ceiling in (asked[0], asked[-1]))
        ceiling = f"of {low:,} Hz"
        if low < high:
            ceiling = f"chosen for each recording from {low:,} to {high:,} Hz"
        orders = sorted({self._analysis(rate, item)[1] for item in asked})
        order = f"{orders[0]}" + f" to {orders[-1]}" * (len(orders) > 1)
        where = "the loudest voiced stretch" if self.within == "vowel" else "the whole recording"
        formants = "F1" + f" to F{self.count}" * (self.count > 1)
        return (
            f"{formants} in {where}, by Burg’s method with a predictor of order {order}, a "
            f"ceiling {ceiling} and pre-emphasis from 50 Hz, in Gaussian windows of an effective "
            f"{self.frame_ms:g} ms"
        )
