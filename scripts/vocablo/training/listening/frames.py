"""The first part of the listener's graphs: from samples to frames, in training as in use."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import onnx

from vocablo.audio.bank import RATE
from vocablo.core.arrays import Array
from vocablo.features.encoder import Encoder
from vocablo.features.encoders.nodes import FLOAT, INT8, Nodes
from vocablo.features.encoders.running import session_of
from vocablo.recognition.listening.windows import HOP, MARGIN

#: The level is measured in these bands, which leave out rumble and hiss.
_BANDS_HZ = ((160, 1000), (1000, 3500))
BANDS = len(_BANDS_HZ)
#: A frame's numbers are bytes: an encoder's unit in sixteenths of a deviation, a level in half dB.
_UNIT, LEVEL_UNIT = 1 / 16, np.log(10) / 20
_LEVEL_FLOOR = 1e-5
_PEAK = 0.2
_TAPS, _PASSED = 63, 0.43
LAYERS = 3


def powers(nodes: Nodes, samples: str) -> str:
    """(frames, bands), from the spectra of each frame's halves."""
    size = HOP // 2
    hz = np.fft.rfftfreq(size, 1 / RATE)
    bands = np.stack([(low <= hz) & (hz < high) for low, high in _BANDS_HZ], axis=1)
    used = bands.any(axis=1)
    waves = np.fft.rfft(np.diag(np.hanning(size)))[:, used]
    halves = nodes.Reshape(nodes.slice(samples, MARGIN, -MARGIN), [-1, size])
    spectra = nodes.MatMul(halves, np.hstack([waves.real, waves.imag]))
    squares = nodes.Reshape(nodes.Mul(spectra, spectra), [-1, 4 * used.sum()])
    return nodes.Add(nodes.MatMul(squares, np.tile(bands[used], (4, 1)).astype(float)), 1e-12)


@dataclass
class Front:
    encoder: Encoder
    #: The corpus's. What lies above its band was never heard in a word, so it is removed.
    rate: int

    def add(self, nodes: Nodes, samples: str) -> str:
        """(frames, width) as bytes: the encoder's layers, and last the level in each band."""
        centred = nodes.Sub(samples, nodes.ReduceMean(samples))
        sound = nodes.Reshape(centred, [1, 1, -1])
        if self.rate < RATE:
            sound = nodes.Conv(sound, self._low_pass()[None, None], pads=[_TAPS // 2] * 2)
        peak = nodes.Max(nodes.ReduceMax(nodes.Abs(sound)), 1e-6)
        sound = nodes.Reshape(nodes.Mul(sound, nodes.Div(_PEAK, peak)), [1, -1])
        nodes.include(onnx.load_from_string(self.encoder.graph()), sound)
        outputs, width = self.encoder.model.outputs, self.encoder.model.width
        parts = []
        for third in range(1, LAYERS + 1):
            layer = nodes.Reshape(outputs[round(third * (len(outputs) - 1) / LAYERS)], [-1, width])
            layer = nodes.Sub(layer, nodes.ReduceMean(layer, axes=[1]))
            spread = nodes.Sqrt(nodes.ReduceMean(nodes.Mul(layer, layer), axes=[1]))
            parts.append(nodes.Div(layer, nodes.Mul(nodes.Max(spread, 1e-9), _UNIT)))
        power = powers(nodes, centred)
        share = nodes.Add(nodes.Div(power, nodes.ReduceMax(power)), _LEVEL_FLOOR)
        parts.append(nodes.Div(nodes.Log(share), LEVEL_UNIT))
        return nodes.QuantizeLinear(nodes.Concat(*parts, axis=1), 1.0, np.int8(0))

    def __call__(self, samples: Array) -> Array:
        return self._session.run(None, {"samples": samples})[0]

    @cached_property
    def _session(self) -> Any:
        nodes = Nodes()
        frames = self.add(nodes, "samples"), INT8, [None, None]
        return session_of(nodes.model([("samples", FLOAT, [None])], {"frames": frames}))

    def _low_pass(self) -> Array:
        taps = np.sinc((np.arange(_TAPS) - _TAPS // 2) * 2 * _PASSED * self.rate / RATE)
        taps *= np.kaiser(_TAPS, 6)
        return taps / taps.sum()
