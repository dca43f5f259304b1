"""Averages over stretches of a window's frames."""

from __future__ import annotations

import numpy as np

from vocablo.core.arrays import Array


def pools(spans: Array, parts: int, length: int) -> Array:
    """(spans, parts, frames): weights that average equal parts of each span.

    What lies outside the window counts as zeros.
    """
    edges = np.linspace(spans[:, 0], spans[:, 1], parts + 1, axis=1)[:, :, None]
    frames = np.arange(length)
    covered = (np.minimum(frames + 1, edges[:, 1:]) - np.maximum(frames, edges[:, :-1])).clip(0)
    return (covered / np.diff(edges, axis=1)).astype(np.float32)
