"""A second opinion on each frame, for words said in a row.

The network has learned to be suspicious, and calls the words of an unusual voice other sound. A
linear discriminant is too simple to learn voices, so the two together lose far fewer words.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from vocablo.classifiers.lda import Lda
from vocablo.core.arrays import Array
from vocablo.features.encoders.nodes import Nodes
from vocablo.training.listening.examples import OTHER_SOUND, STATES, Examples

#: Each class gives an equal part of these, as far as it can.
_FRAMES, _SHRINKAGE = 60_000, 0.1
#: Of the log probabilities. Other sound is too varied for one mean, which its bonus makes up for.
_NETWORK_WEIGHT, _OWN_WEIGHT, _OTHER_BONUS = 0.4, 0.15, 1.0
_NEVER_HEARD = -1000.0


class Discriminant(NamedTuple):
    weights: Array
    bias: Array

    @classmethod
    def fit(cls, examples: Examples, words: int) -> Discriminant:
        count, random = words * STATES + 2, np.random.default_rng(0)
        frames = examples.frames.reshape(-1, examples.frames.shape[2])
        classes = examples.classes.ravel() % count
        present = np.unique(classes)
        members = (random.permutation(np.flatnonzero(classes == code)) for code in present)
        rows = np.sort(np.concatenate([own[: _FRAMES // count] for own in members]))
        targets = np.searchsorted(present, classes[rows])
        state = Lda(shrinkage=_SHRINKAGE).learn(frames[rows].astype(np.float32), targets)
        weights, bias = np.zeros((frames.shape[1], count)), np.full(count, _NEVER_HEARD)
        weights[:, present], bias[present] = state["weights"], state["bias"]
        return cls(weights, bias)

    def add(self, nodes: Nodes, frames: str, network: str) -> str:
        """Joint log probabilities, given the ``network``'s."""
        bias = _OWN_WEIGHT * self.bias
        bias[OTHER_SOUND] += _OTHER_BONUS
        own = nodes.Gemm(frames, _OWN_WEIGHT * self.weights, bias)
        return nodes.LogSoftmax(nodes.Add(own, nodes.Mul(network, _NETWORK_WEIGHT)))
