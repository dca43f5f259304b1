"""The network that gives each frame a part of a word, silence, or other sound."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from vocablo.core.arrays import Array
from vocablo.features.encoders.nodes import Nodes
from vocablo.training.listening.examples import STATES, Examples
from vocablo.training.listening.settings import growth

#: For up to ten words. They grow as the root of more, up to twice as many.
_UNITS = np.array([96, 128])
#: The second layer sees the first at this many places, this many frames apart.
_PLACES, _SPACING = 5, 6
_BATCH, _FEWEST_STEPS, _DROPPED = 36, 160, 0.1
_RATE, _MATRIX_RATE, _DECAY, _WARMING_STEPS = 2.2e-3, 0.33, 0.05, 20


class Network(NamedTuple):
    first: Array
    first_bias: Array
    second: Array
    second_bias: Array
    last: Array
    last_bias: Array

    def add(self, nodes: Nodes, frames: str) -> str:
        """Log probabilities, (frames, classes)."""
        first = nodes.Relu(nodes.Gemm(frames, self.first, self.first_bias))
        kernel = self.second.reshape(_PLACES, -1, len(self.second_bias)).T
        second = nodes.Conv(
            nodes.Unsqueeze(nodes.Transpose(first), [0]),
            kernel,
            self.second_bias,
            dilations=[_SPACING],
            pads=[_PLACES // 2 * _SPACING] * 2,
        )
        second = nodes.Relu(nodes.Squeeze(second, [0]))
        return nodes.LogSoftmax(nodes.Gemm(second, self.last, self.last_bias, transA=1))


def train(examples: Examples, words: int, epochs: float) -> Network:
    """Neighbouring frames are alike, so each step takes every other frame of its windows."""
    rng, (count, _, width) = np.random.default_rng(0), examples.frames.shape
    sample = examples.frames[:: max(1, count // 300)].reshape(-1, width).astype(np.float32)
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + 0.5
    masks = (rng.random((1024, 1, width)) > _DROPPED) / ((1 - _DROPPED) * spread)
    masks = masks.astype(np.float32)
    network = _untrained(width, words, rng)
    epochs = max(epochs, _FEWEST_STEPS * _BATCH / count)
    optimiser, steps = _Optimiser(network), round(epochs * count / _BATCH)
    order = np.concatenate([rng.permutation(count) for _ in range(int(epochs) + 2)])
    for step in range(steps):
        batch = order[step * _BATCH :][:_BATCH], slice(rng.integers(2), None, 2)
        frames = examples.frames[batch] - mean
        frames *= masks[rng.integers(len(masks), size=_BATCH)]
        pace = min((step + 1) / _WARMING_STEPS, 1, 1.5 * (1 - step / steps))
        optimiser.step(gradients(network, frames, examples.classes[batch]), _RATE * pace)
    first = network.first / spread[:, None]
    return network._replace(first=first, first_bias=network.first_bias - mean @ first)


def gradients(network: Network, frames: Array, classes: Array) -> Network:
    """Of the mean cross-entropy, for every other frame of some windows."""
    windows, length, width = frames.shape
    inputs = frames.reshape(-1, width)
    first = np.maximum(inputs @ network.first + network.first_bias, 0)
    reach = _PLACES // 2 * _SPACING // 2
    places = [slice(start, start + length) for start in range(0, 2 * reach + 1, _SPACING // 2)]
    padded = np.pad(first.reshape(windows, length, -1), ((0, 0), (reach, reach), (0, 0)))
    context = np.stack([padded[:, place] for place in places], axis=2).reshape(len(inputs), -1)
    second = np.maximum(context @ network.second + network.second_bias, 0)
    logits = second @ network.last + network.last_bias

    by_logits = np.exp(logits - logits.max(axis=1, keepdims=True))
    by_logits /= by_logits.sum(axis=1, keepdims=True)
    by_logits[np.arange(len(inputs)), classes.ravel()] -= 1
    by_logits /= len(inputs)
    by_second = (by_logits @ network.last.T) * (second > 0)
    by_context = (by_second @ network.second.T).reshape(windows, length, _PLACES, -1)
    by_padded = np.zeros_like(padded)
    for number, place in enumerate(places):
        by_padded[:, place] += by_context[:, :, number]
    by_first = by_padded[:, reach:-reach].reshape(first.shape) * (first > 0)
    layers = (inputs, by_first), (context, by_second), (second, by_logits)
    return Network(*(part for seen, error in layers for part in (seen.T @ error, error.sum(0))))


def _untrained(width: int, words: int, rng: np.random.Generator) -> Network:
    first, second = (_UNITS * min(growth(words), 2)).astype(int).tolist()
    parts = []
    for rows, columns in ((width, first), (_PLACES * first, second), (second, words * STATES + 2)):
        weights = rng.standard_normal((rows, columns), np.float32) / rows**0.5
        parts += [weights, np.zeros(columns, np.float32)]
    return Network(*parts)


class _Optimiser:
    """Muon for the two large matrices, which learns in far fewer steps, and Adam for the rest."""

    def __init__(self, network: Network) -> None:
        self._network, self._steps = network, 0
        self._means = [np.zeros_like(part) for part in network]
        self._squares = [np.zeros_like(part) for part in network]

    def step(self, slopes: Network, rate: float) -> None:
        network, self._steps = self._network, self._steps + 1
        for part, slope, mean, square in zip(
            network, slopes, self._means, self._squares, strict=True
        ):
            mean += 0.1 * (slope - mean)
            part *= 1 - rate * _DECAY
            if part is network.first or part is network.second:
                part -= rate * _MATRIX_RATE * len(part) ** 0.5 * _orthogonalised(mean)
            else:
                square += 0.01 * (slope * slope - square)
                part -= rate * (1 - 0.99**self._steps) ** 0.5 * mean / (np.sqrt(square) + 1e-8)


def _orthogonalised(tall: Array) -> Array:
    """With its singular values near 1, by Newton-Schulz steps on the small Gram matrix."""
    tall = tall / (np.linalg.norm(tall) + 1e-12)
    gram = tall.T @ tall
    identity = product = np.eye(len(gram), dtype=np.float32)
    for _ in range(4):
        factor = 3.4445 * identity - 4.775 * gram + 2.0315 * (gram @ gram)
        product, gram = product @ factor, factor @ gram @ factor
    return tall @ product
