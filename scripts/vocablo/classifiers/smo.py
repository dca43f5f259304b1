"""The duels of a small RBF machine, all solved side by side.

This is libsvm's method: sequential minimal optimisation, choosing its two rows by second-order
gain. Importing scikit-learn takes about a second in each job that needs it, which on a small
corpus is longer than all the folds take.
"""

import numpy as np

from vocablo.core.arrays import Array

_TOLERANCE, _LEAST_CURVATURE = 1e-3, 1e-6


def solve_duels(kernel: Array, present: Array, cost: float) -> tuple[Array, Array]:
    """Signed weights (duels, 2, places) and biases, for each class against each later one.

    ``present`` is (classes, places), and is false where a class has no row to fill a place.
    ``kernel`` is between all places, and has ones on its diagonal.
    """
    pairs = np.column_stack(np.triu_indices(len(present), 1))
    places = present.shape[1]
    kernel = kernel.reshape(*present.shape, *present.shape)
    signs = np.repeat(np.array([1, -1], kernel.dtype), places)
    low, high = np.minimum(signs * cost, 0), np.maximum(signs * cost, 0)
    usable = present[pairs].reshape(len(pairs), -1)
    weights, biases = np.zeros(usable.shape, kernel.dtype), np.empty(len(pairs))
    # For unfinished duels: each row's shortfall, and what bars its weight from rising or falling.
    live, shortfall = np.arange(len(pairs)), np.tile(signs, (len(pairs), 1))
    no_rise, no_fall = (_bar(usable & side, kernel) for side in (signs > 0, signs < 0))

    def kernel_rows(chosen: Array) -> Array:
        side, place = np.divmod(chosen[:, None], places)
        return kernel[pairs[live[:, None], side], place, pairs[live]].reshape(len(live), -1)

    while len(live):
        each = np.arange(len(live))
        rising = (shortfall - no_rise).argmax(axis=1)
        top = shortfall[each, rising]
        gaps = top[:, None] - shortfall
        gaps -= no_fall
        widest = gaps.max(axis=1)
        if not (going := widest >= _TOLERANCE).all():
            biases[live] = top - widest / 2
            live, shortfall, no_rise, no_fall, rising, gaps = (
                item[going] for item in (live, shortfall, no_rise, no_fall, rising, gaps)
            )
            each = each[: len(live)]
        if not len(live):
            break
        change = kernel_rows(rising)
        halves = (1 - change).clip(_LEAST_CURVATURE)
        falling = (gaps * np.abs(gaps) / halves).argmax(axis=1)
        up, down = weights[live, rising], weights[live, falling]
        rooms = high[rising] - up, down - low[falling]
        step = np.minimum(gaps[each, falling] / halves[each, falling] / 2, np.minimum(*rooms))
        for chosen, moved in (
            (rising, np.where(step == rooms[0], high[rising], up + step)),
            (falling, np.where(step == rooms[1], low[falling], down - step)),
        ):
            weights[live, chosen] = moved
            no_rise[each, chosen] = _bar(moved < high[chosen], kernel)
            no_fall[each, chosen] = _bar(moved > low[chosen], kernel)
        change -= kernel_rows(falling)
        change *= step[:, None]
        shortfall -= change
    return weights.reshape(len(pairs), 2, places), biases


def _bar(allowed: Array, like: Array) -> Array:
    return np.where(allowed, 0, np.inf).astype(like.dtype)
