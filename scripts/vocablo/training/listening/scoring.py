"""A window's likeliest word that has just ended, and its score from 0 to 1.

The score is a product of three cues: the network's belief in the word's parts, in order; how like
that word's prototype the sound is; and how far it stands out of the sound before and after it.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vocablo.core.arrays import Array
from vocablo.features.encoders.nodes import FLOAT, INT8, INT64, Nodes, Port
from vocablo.features.encoders.running import session_of
from vocablo.training.listening.discriminant import Discriminant
from vocablo.training.listening.examples import STATES
from vocablo.training.listening.network import Network
from vocablo.training.listening.prominence import prominence
from vocablo.training.listening.prototypes import Prototypes
from vocablo.training.listening.spans import pools

#: Frames from a word's end to the window's. They cover more than a block, so none is missed.
LAGS = range(10, 20)
#: A word that fits best with an end as late as these is left for the next window to judge whole.
_EARLY_LAGS = range(6, LAGS[0])
#: People pace a word differently, so a frame also counts a little for the states beside its own.
_NEXT_STATE, _LINEAR_SHARE, _LIKENESS_POWER = 0.3, 0.15, 0.7
_SHORTEST, _LENGTHS = 6, 12


class Found(NamedTuple):
    """Names of values in a graph."""

    code: str
    score: str
    #: The first and end frames.
    span: str


@dataclass
class Scorer:
    network: Network
    prototypes: Prototypes
    discriminant: Discriminant

    def save(self, path: Path) -> None:
        np.savez(path, *self.network, *self.prototypes, *self.discriminant)

    @classmethod
    def load(cls, path: Path) -> Scorer:
        with np.load(path) as file:
            arrays, split = list(file.values()), len(Network._fields)
        network, last = Network(*arrays[:split]), -len(Discriminant._fields)
        return cls(network, Prototypes(*arrays[split:last]), Discriminant(*arrays[last:]))

    def add(self, nodes: Nodes, frames: str, length: int, earliest: str | float) -> Found:
        """For a window of ``length`` frames, and words that start at ``earliest`` or later."""
        lengths = np.unique(np.geomspace(_SHORTEST, length - LAGS[-1], _LENGTHS).round())
        lags = (*_EARLY_LAGS, *LAGS)
        spans = np.array([(length - lag - n, length - lag) for lag in lags for n in lengths])
        frames = nodes.Cast(frames, to=FLOAT)
        parts = pools(spans, STATES, length).reshape(len(spans), -1).T / STATES
        beliefs = self._log_beliefs(nodes, frames, length)
        beliefs = nodes.Exp(nodes.MatMul(nodes.Flatten(beliefs), parts))
        allowed = nodes.Cast(nodes.GreaterOrEqual(spans[:, 0], earliest), to=FLOAT)
        beliefs = nodes.Reshape(nodes.Mul(beliefs, allowed), [-1])
        best = nodes.ArgMax(beliefs, keepdims=0)
        code, place = nodes.Div(best, len(spans)), nodes.Mod(best, len(spans))
        likeness = self.prototypes.add(nodes, frames, spans, place, length, code)
        cues = nodes.Mul(
            nodes.Pow(likeness, _LIKENESS_POWER), prominence(nodes, frames, spans, place, length)
        )
        ripe = nodes.Gather((spans[:, 1] <= length - LAGS[0]).astype(float), place)
        score = nodes.Mul(nodes.Mul(nodes.Gather(beliefs, best), cues), ripe)
        return Found(code, score, nodes.Gather(spans, place))

    def for_windows(self, length: int) -> Callable[[Array], list[Array]]:
        """A function from a window's frames to its code and score."""
        nodes = Nodes()
        found = self.add(nodes, "frames", length, 0.0)
        outputs: dict[str, Port] = {
            "code": (found.code, INT64, []),
            "score": (found.score, FLOAT, []),
        }
        session = session_of(nodes.model([("frames", INT8, [length, None])], outputs))
        return lambda frames: session.run(None, {"frames": frames})

    def _log_beliefs(self, nodes: Nodes, frames: str, length: int) -> str:
        """(words, states, frames). Alone, the network takes unusual voices for other sound."""
        linear = nodes.Softmax(nodes.Gemm(frames, *self.discriminant))
        learned = nodes.Exp(self.network.add(nodes, frames))
        mixed = nodes.Add(nodes.Mul(linear, _LINEAR_SHARE), nodes.Mul(learned, 1 - _LINEAR_SHARE))
        states = nodes.Reshape(nodes.slice(mixed, 0, -2, axis=1), [length, -1, STATES])
        near = np.eye(STATES) + _NEXT_STATE * (np.eye(STATES, k=1) + np.eye(STATES, k=-1))
        return nodes.Transpose(
            nodes.Log(nodes.Max(nodes.MatMul(states, near), 1e-20)), perm=[1, 2, 0]
        )
