"""Layers of a pretrained speech encoder."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from vocablo.core.arrays import Array, Ragged
from vocablo.core.settings import SettingError, setting
from vocablo.errors import VocabloError
from vocablo.features.base import Family, Layered, Pretrained
from vocablo.features.encoders.description import SHIPPED, Description
from vocablo.features.encoders.fetching import GRAPH, fetch
from vocablo.features.encoders.running import opened, with_outputs
from vocablo.features.framing import resampled
from vocablo.features.soft_windows import soft_windows

_PEAK = 0.2
#: Attention costs the square of the length, so longer signals are encoded in pieces.
_PIECE_SECONDS = 10
#: Convolutions need this much to give one frame.
_SHORTEST_SECONDS = 0.1


@dataclass(kw_only=True)
class Encoder(Family, Layered, Pretrained):
    """Each layer's frames, normalised and averaged over windows of time."""

    model: Description = setting(
        SHIPPED["moonshine-tiny"],
        "`moonshine-tiny`, `moonshine-base`, the path of an ONNX file, or a description of one.",
    )
    layers: tuple[int, ...] = setting(
        (),
        "The layers to extract. In `moonshine-tiny` they run from 0, the convolutions, to 6. "
        "Early layers suit vowels, and late ones words. The default is 1, 2 and the last.",
    )
    windows: int = setting(2, "Windows of time over which frames are averaged.", low=1, high=20)
    padding: tuple[float, ...] = setting(
        (0.1, 0.2), "Seconds of silence put before and after each signal.", low=0, high=2
    )
    bits: Literal[8, 32, "auto"] = setting(
        "auto",
        "The precision of the matrix products. 8 is faster and smaller; `auto` takes it for "
        "Moonshine, and leaves other encoders as they are.",
    )
    weights: str | None = setting(
        None, "A folder that holds the ONNX file. By default it is downloaded, once."
    )

    def __post_init__(self) -> None:
        last = len(self.model.outputs) - 1
        self.layers = self.layers or tuple(sorted({min(1, last), min(2, last), last}))
        if self.bits == "auto":
            self.bits = 8 if self.model.is_shipped else 32

    def check(self) -> None:
        count = len(self.model.outputs)
        if len(self.layers) != len(set(self.layers) & set(range(count))):
            raise SettingError("layers", f"list different layers from 0 to {count - 1}.")
        if len(self.padding) != 2:
            raise SettingError("padding", "give the seconds before and after, such as [0.1, 0.2].")

    def columns(self, rate: int) -> list[str]:
        places = list(np.ndindex(self.windows, self.model.width))
        return [f"layer{n}_{unit + 1}_w{w + 1}" for n in self.layers for w, unit in places]

    def extract(self, signals: Ragged, rate: int) -> Array:
        width = len(self.layers) * self.windows * self.model.width
        rows = np.empty((len(signals), width), np.float32)
        for row, signal in zip(rows, resampled(signals, rate, self.model.rate), strict=True):
            pieces = np.array_split(signal, 1 + len(signal) // (_PIECE_SECONDS * self.model.rate))
            frames = np.concatenate([self.encode(self._framed(item)) for item in pieces], axis=1)
            frames -= frames.mean(axis=2, keepdims=True)
            frames /= frames.std(axis=2, keepdims=True).clip(1e-12)
            row[:] = (soft_windows(np.ones(frames.shape[1]), self.windows) @ frames).ravel()
        return rows

    def fetch(self, folder: Path) -> None:
        fetch(self.model, self.weights, int(self.bits), folder)

    def encode(self, samples: Array) -> Array:
        """(layers, frames, width) for samples at the model's rate, taken just as they are."""
        names = [self.model.outputs[layer] for layer in self.layers]
        layers = opened(self.assets / GRAPH, self.model.outputs[:-1]).run(samples, names)
        shape = (1, layers[0].shape[1:2], self.model.width)
        if any((len(item), item.shape[1:2], *item.shape[2:]) != shape for item in layers):
            raise VocabloError(
                f"The layers of {self.model.name} are shaped {[item.shape for item in layers]}, "
                f"and each has to be (1, frames, {self.model.width})."
            )
        frames = np.concatenate(layers, dtype=np.float32)
        if not frames.size or not np.isfinite(frames).all():
            raise VocabloError(f"The encoder {self.model.name} gave no finite frames for a signal.")
        return frames

    def graph(self) -> bytes:
        """The ONNX model that ``encode`` runs, with every layer as an output."""
        return with_outputs((self.assets / GRAPH).read_bytes(), self.model.outputs[:-1])

    def _framed(self, signal: Array) -> Array:
        """At the level that the model expects, between silences."""
        if self.model.level == "peak":
            signal = signal * (_PEAK / max(np.abs(signal).max(), 1e-9))
        else:
            signal = (signal - signal.mean()) / max(signal.std(), 1e-9)
        before, after = (round(seconds * self.model.rate) for seconds in self.padding)
        shortest = round(_SHORTEST_SECONDS * self.model.rate)
        samples = np.zeros(max(before + len(signal) + after, shortest), np.float32)
        samples[before : before + len(signal)] = signal
        return samples

    def describe(self, rate: int) -> str:
        cited = " (Jeffries et al., 2024)" * self.model.is_shipped
        precision = ", run with 8-bit weights" * (self.bits == 8)
        layers = "layer" + "s" * (len(self.layers) > 1) + " " + " and ".join(map(str, self.layers))
        windows = f"{self.windows} overlapping windows" if self.windows > 1 else "the recording"
        return (
            f"the frames of {layers} (counted from 0) of the pretrained encoder "
            f"{self.model.name}{cited}{precision}, each normalised and then averaged over "
            f"{windows}"
        )
