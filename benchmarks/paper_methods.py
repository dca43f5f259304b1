"""The papers' two costly steps against their textbook forms, on one thread, in processor time.

python -m benchmarks.paper_methods
"""

import time
import timeit
from collections.abc import Callable

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from threadpoolctl import threadpool_limits

from vocablo.classifiers.levenberg_marquardt import dual_step
from vocablo.classifiers.memories import recall_left_out
from vocablo.classifiers.network import Pass, nguyen_widrow, with_ones
from vocablo.core.arrays import Array

RECORDINGS = 500
Pair = tuple[Callable[[], Array], Callable[[], Array]]


def steps(random: np.random.Generator, columns: int) -> Pair:
    inputs = with_ones(random.uniform(-1, 1, (RECORDINGS, columns)))
    run = Pass.of(nguyen_widrow(columns, 5, random), inputs)
    errors: Array = (random.random(RECORDINGS) < 0.1) - run.outputs
    damping = 0.001

    def dense() -> Array:
        first = (inputs[:, :, None] * run.slopes[:, None]).reshape(RECORDINGS, -1)
        jacobian = np.hstack([first, run.hidden])
        system = jacobian.T @ jacobian
        system.flat[:: len(system) + 1] += damping
        factor = cho_factor(system.T, lower=True, overwrite_a=True, check_finite=False)
        return cho_solve(factor, jacobian.T @ errors, check_finite=False)

    # The inputs' Gram matrix is made once for all steps of all networks, so it is not timed.
    step = dual_step(inputs)
    return lambda: step(run, errors, damping), dense


def memories(random: np.random.Generator, columns: int) -> Pair:
    patterns = random.normal(size=(RECORDINGS, columns))

    def rebuilt(row: int) -> Array:
        others = np.delete(patterns, row, axis=0).T.copy()
        memory = np.array([(column - others).min(axis=1) for column in others])
        return (memory + patterns[row]).max(axis=1)

    return (
        lambda: recall_left_out(patterns, "W"),
        lambda: np.array([rebuilt(row) for row in range(RECORDINGS)]),
    )


def seconds(work: Callable[[], Array], repeats: int) -> float:
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=repeats))


def main() -> None:
    random = np.random.default_rng(0)
    print(f"| Work, on {RECORDINGS} synthetic rows | Peer | vocablo | Peer | Ratio |")
    print("|---|---|--:|--:|--:|")
    with threadpool_limits(1):
        for work, peer, (ours, theirs) in [
            ("`mlp_array` step, 500 columns", "Dense JᵀJ, Cholesky", steps(random, 500)),
            ("`mam_nearest` leave-one-out, 100 columns", "A memory per row", memories(random, 100)),
        ]:
            np.testing.assert_allclose(ours(), theirs(), rtol=1e-6, atol=1e-8)
            fast, slow = seconds(ours, 20), seconds(theirs, 3)
            times = f"{1000 * fast:.1f} ms | {1000 * slow:.0f} ms"
            print(f"| {work} | {peer} | {times} | {slow / fast:.0f}× |")


if __name__ == "__main__":
    main()
