"""The power of wavelet coefficients in each band, discrete or continuous."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from vocablo.core.arrays import Ragged
from vocablo.core.settings import SettingError, setting
from vocablo.errors import suggest
from vocablo.features.framing import Grid, decibels, product
from vocablo.features.pooling import PooledFamily
from vocablo.features.subbands import continuous_powers, discrete_powers

_USUAL = {"discrete": "db4", "continuous": "morl"}
_SHORTEST_CELL = 32
#: Of the rate. Nearer to a half, a wavelet's band would fold over.
_HIGHEST_FREQUENCY = 0.4


@dataclass(kw_only=True)
class Wavelet(PooledFamily):
    """Decibels of the mean squared wavelet coefficient, in each band of each frame."""

    kind: Literal["discrete", "continuous"] = setting("discrete", "The kind of wavelet transform.")
    wavelet: str | None = setting(
        None, "A PyWavelets name; by default db4 if discrete and morl if continuous."
    )
    levels: int = setting(5, "Levels of the discrete decomposition.", low=1, high=10)
    scales: int = setting(16, "Scales of the continuous transform.", low=1, high=64)
    fmin: float = setting(150.0, "Hz at the widest continuous scale.", low=20, high=1000)
    frame_ms: float = setting(25.0, "About how many milliseconds a frame spans.", low=2, high=500)

    def check(self) -> None:
        if self.wavelet is None:
            return
        import pywt

        names = pywt.wavelist(kind=self.kind)
        # These take their parameters in the name, and PyWavelets deprecates them without.
        examples = {"cmor": "cmor1.5-1.0", "shan": "shan1.5-1.0", "fbsp": "fbsp2-1.0-0.5"}
        names = [examples.get(name, name) for name in names]
        number = r"(0\.[1-9]\d*|[1-9](\.\d+)?)"
        tuned = re.fullmatch(rf"(cmor|shan|fbsp[1-9]-){number}-{number}", self.wavelet)
        if self.wavelet not in names and not (tuned and self.kind == "continuous"):
            problem = f"'{self.wavelet}' is no {self.kind} wavelet. {suggest(self.wavelet, names)}"
            raise SettingError("wavelet", problem)

    def frame_columns(self, rate: int) -> list[str]:
        if self.kind == "continuous":
            return [f"wavelet_scale{index + 1}" for index in range(self.scales)]
        details = [f"wavelet_d{level + 1}" for level in range(self.levels)]
        return [*details, f"wavelet_a{self.levels}"]

    def frequencies(self, rate: int) -> tuple[float, ...]:
        """The centre of each continuous scale in cycles per sample, from the finest."""
        return tuple(np.geomspace(_HIGHEST_FREQUENCY, self.fmin / rate, self.scales).tolist())

    def measure(self, signals: Ragged, rate: int, grid: Grid) -> Ragged:
        name = self.wavelet or _USUAL[self.kind]
        if self.kind == "discrete":
            cell = max(_SHORTEST_CELL, 2**self.levels)
            powers = discrete_powers(signals, name, self.levels, cell)
        else:
            cell = _SHORTEST_CELL
            powers = continuous_powers(signals, name, self.frequencies(rate), cell)
        # With the cells' rows laid end to end, a frame is a run of values around a cell's start.
        bands, span = powers.values.shape[1], 2 * max(1, round(self.frame_ms * rate / 2000 / cell))
        means = np.tile(np.eye(bands, dtype=np.float32) / span, (span, 1))
        runs = grid.scaled(bands / cell, unit=bands)
        flat = Ragged(powers.values.ravel(), powers.offsets * bands)
        return runs.map(flat, span * bands, lambda frames: decibels(product(frames, means)))

    def describe(self, rate: int) -> str:
        name, discrete = self.wavelet or _USUAL[self.kind], self.kind == "discrete"
        bands = f"{self.levels} levels" if discrete else f"{self.scales} scales"
        return (
            f"the power in decibels of a {self.kind} wavelet transform with the wavelet "
            f"{name} and {bands}, in frames of about {self.frame_ms:g} ms"
        )
