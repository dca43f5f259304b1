"""How like a word's mean a sound is, which is low for sound that the network has never met."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from vocablo.classifiers.cholesky import Cholesky
from vocablo.core.arrays import Array
from vocablo.features.encoders.nodes import FLOAT, Nodes
from vocablo.training.listening.examples import Examples
from vocablo.training.listening.frames import BANDS, LAYERS
from vocablo.training.listening.spans import pools

_PARTS, _SHRINKAGE, _MANY_WORDS = 2, 0.3, 10
#: The ways in which other sounds vary say little too, so they are this share of the scatter.
_OTHERS_SHARE = 0.2


class Prototypes(NamedTuple):
    """Of frames pooled over a word's halves, and whitened as in LDA."""

    columns: Array
    centre: Array
    whitening: Array
    directions: Array

    @classmethod
    def fit(cls, examples: Examples, words: int) -> Prototypes:
        _, length, width = examples.frames.shape
        # The top layer knows words best, and the lowest is the least misled by other talk.
        columns = np.arange(width - BANDS).reshape(LAYERS, -1)[[0, -1]].ravel()
        spans = examples.spans[examples.spans[:, 2] - examples.spans[:, 1] >= _PARTS]
        pairs = zip(pools(spans[:, 1:3], _PARTS, length), spans[:, 0], strict=True)
        rows = np.array([(pool @ examples.frames[at])[:, columns].ravel() for pool, at in pairs])
        codes = spans[:, 3]
        # A few words would pull the centre to themselves, and then point nowhere from it.
        weights = np.where(codes < 0, 1, min(1, (words - 1) / (_MANY_WORDS - 1)))
        centre = np.average(rows, axis=0, weights=weights.astype(np.float32))
        rows -= centre
        members = (codes == np.arange(words)[:, None]).astype(np.float32)
        means = members @ rows / members.sum(axis=1, keepdims=True).clip(1)
        residuals = rows[codes >= 0] - means[codes[codes >= 0]]
        others = rows[codes < 0] - rows[codes < 0].mean(axis=0)
        scatter = residuals.T @ residuals * ((1 - _OTHERS_SHARE) / len(residuals))
        scatter += others.T @ others * (_OTHERS_SHARE / len(others))
        scatter += np.diag(np.diag(scatter) * _SHRINKAGE / (1 - _SHRINKAGE) + 1e-3)
        whitening = Cholesky(scatter).whitening()
        directions = means @ whitening
        lengths = np.linalg.norm(directions, axis=1, keepdims=True)
        return cls(columns, centre, whitening, directions / lengths.clip(1e-9))

    def add(
        self, nodes: Nodes, frames: str, spans: Array, place: str, length: int, code: str
    ) -> str:
        """The cosine, or 0 if negative, between the span at ``place`` and the word's mean."""
        pooled = nodes.MatMul(nodes.Gather(pools(spans, _PARTS, length), place), frames)
        row = nodes.Reshape(nodes.Gather(pooled, self.columns, axis=1), [1, -1])
        # Half precision keeps the file small.
        whitening = nodes.Cast(self.whitening.astype(np.float16), to=FLOAT)
        point = nodes.MatMul(nodes.Sub(row, self.centre), whitening)
        direction = nodes.Div(point, nodes.ReduceL2(point))
        return nodes.Relu(nodes.sum(nodes.Mul(direction, nodes.Gather(self.directions, code))))
