"""How far a word stands out of the sound round it, as a command does and running talk does not."""

from __future__ import annotations

import numpy as np

from vocablo.core.arrays import Array
from vocablo.features.encoders.nodes import Nodes
from vocablo.training.listening.frames import BANDS, LEVEL_UNIT
from vocablo.training.listening.spans import pools

#: Stretches in frames: past the word's end, just before its start, and long before that.
_AFTER, _JUST_BEFORE, _BEFORE = (4, 15), (-5, -1), (-26, -2)
#: For each stretch: the fall in level that half satisfies it, and the factor if there is none.
_FALLS_DB, _FLOORS = np.array([7.5, 4, 4]), np.array([0.15, 0.6, 0.6])
_SOFTNESS_DB = 1.5


def prominence(nodes: Nodes, frames: str, spans: Array, place: str, length: int) -> str:
    """A factor up to 1 for the span at ``place``. No stretch alone rules a word out."""
    starts, ends = spans[:, :1], spans[:, 1:]
    after = np.minimum(ends + _AFTER, length)
    stretches = (spans, after, starts + _JUST_BEFORE, starts + _BEFORE)
    weights = np.concatenate([pools(stretch, 1, length) for stretch in stretches], axis=1)
    power = nodes.Exp(nodes.Mul(nodes.slice(frames, -BANDS, axis=1), LEVEL_UNIT))
    means = nodes.sum(nodes.MatMul(nodes.Gather(weights, place), power), axis=1)
    levels = nodes.Mul(nodes.Log(nodes.Add(means, 1e-9)), 10 / np.log(10))
    falls = nodes.Sub(nodes.slice(levels, 0, 1), nodes.slice(levels, 1))
    steps = nodes.Sigmoid(nodes.Div(nodes.Sub(falls, _FALLS_DB), _SOFTNESS_DB))
    return nodes.ReduceProd(nodes.Add(nodes.Mul(steps, 1 - _FLOORS), _FLOORS), keepdims=0)
