"""A support vector machine, trained by libsvm's method and reduced to a kernel expansion."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Literal

import numpy as np

from vocablo.classifiers.base import Classifier, State
from vocablo.classifiers.smo import solve_duels
from vocablo.core.arrays import Array
from vocablo.core.settings import setting

_BLOCK_ROWS = 1024
_LANDMARKS = 2000
#: Duels are fought between groups of this many classes, which bounds their memory.
_GROUP = 32
#: Past these, or with a linear kernel, libsvm's quicker steps repay the import of scikit-learn.
_SMALL_PLACES, _SMALL_COST = 4000, 10


@dataclass(kw_only=True)
class Svm(Classifier):
    """One machine per pair of classes."""

    C: float = setting(10.0, "The cost of a margin violation.", low=1e-9)
    kernel: Literal["rbf", "linear"] = setting("rbf", "The kernel.")
    gamma: float | Literal["scale"] = setting(
        "scale", "The RBF kernel's width. `scale` is 1 / (columns × variance).", low=0
    )
    exact_rows: int = setting(
        12_000,
        f"Past this many training rows, a least-squares machine on {_LANDMARKS:,} of them "
        "replaces the exact one, whose cost is quadratic.",
        low=2,
        high=50_000,
    )

    def learn(self, inputs: Array, targets: Array) -> State:
        gamma = self.gamma
        if gamma == "scale":
            gamma = 1 / (inputs.shape[1] * float(inputs.var()) or 1.0)
        counts = np.bincount(targets)
        small = len(counts) * counts.max() <= _SMALL_PLACES and self.C <= _SMALL_COST
        solve = self._small if small and self.kernel == "rbf" else self._exact
        if len(inputs) > self.exact_rows:
            solve = self._on_landmarks
        return solve(inputs, targets, gamma) | {"gamma": np.array(gamma)}

    def scores(self, state: State, inputs: Array) -> Array:
        vectors, gamma = state["vectors"], float(state["gamma"])
        kernels = (
            self._kernel(inputs[start : start + _BLOCK_ROWS], vectors, gamma)
            for start in range(0, len(inputs), _BLOCK_ROWS)
        )
        if "counts" not in state:
            return np.vstack([kernel @ state["weights"] for kernel in kernels])
        return np.vstack([_duels(state, kernel) for kernel in kernels])

    def _kernel(self, left: Array, right: Array, gamma: float) -> Array:
        products = left @ np.ascontiguousarray(right.T)
        if self.kernel == "linear":
            return products
        products *= 2 * gamma
        products -= gamma * np.einsum("ij,ij->i", left, left)[:, None]
        products -= gamma * np.einsum("ij,ij->i", right, right)
        return np.exp(products, out=products)

    def _small(self, inputs: Array, targets: Array, gamma: float) -> State:
        counts = np.bincount(targets)
        present = np.arange(counts.max()) < counts[:, None]
        rows = np.zeros(present.shape, np.int64)
        rows[present] = np.argsort(targets, kind="stable")
        # Centred, so that rounding cannot spoil the kernel's diagonal.
        padded = inputs[rows.ravel()] - inputs.mean(axis=0)
        signed, bias = solve_duels(self._kernel(padded, padded, gamma), present, self.C)
        first, second = np.triu_indices(len(counts), 1)
        weights = np.zeros((*present.shape, len(counts) - 1), signed.dtype)
        weights[first, :, second - 1], weights[second, :, first] = signed[:, 0], signed[:, 1]
        used = weights.any(axis=2)
        return {
            "vectors": inputs[rows[used]],
            "counts": used.sum(axis=1),
            "weights": weights[used],
            "bias": bias,
        }

    def _exact(self, inputs: Array, targets: Array, gamma: float) -> State:
        from sklearn.svm import SVC

        # One matrix product gives the kernel several times faster than libsvm computes it.
        kernel = self._kernel(inputs, inputs, gamma)
        machine = SVC(C=self.C, kernel="precomputed").fit(kernel, targets)
        # scikit-learn flips the signs when there are two classes.
        sign = -1 if targets.max() == 1 else 1
        return {
            "vectors": inputs[machine.support_],
            "counts": machine.n_support_,
            "weights": (sign * machine.dual_coef_.T).astype(inputs.dtype),
            "bias": sign * machine.intercept_,
        }

    def _on_landmarks(self, inputs: Array, targets: Array, gamma: float) -> State:
        """Kernel ridge regression in Nyström's form: linear in the rows."""
        vectors = inputs[np.random.default_rng(0).permutation(len(inputs))[:_LANDMARKS]]
        spectrum, basis = np.linalg.eigh(self._kernel(vectors, vectors, gamma).astype(float))
        kept = spectrum > 1e-5 * spectrum[-1]
        whiten = (basis[:, kept] / np.sqrt(spectrum[kept])).astype(inputs.dtype)
        wanted = np.eye(targets.max() + 1)
        normal, moments = np.eye(kept.sum()) / self.C, np.zeros((kept.sum(), len(wanted)))
        for start in range(0, len(inputs), _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            mapped = self._kernel(inputs[block], vectors, gamma) @ whiten
            normal += mapped.T @ mapped
            moments += mapped.T @ wanted[targets[block]]
        return {"vectors": vectors, "weights": whiten @ np.linalg.solve(normal, moments)}

    def describe(self, rows: int) -> str:
        gamma = "1 / (columns × variance)" if self.gamma == "scale" else f"{self.gamma:g}"
        kernel = (
            "a linear kernel" if self.kernel == "linear" else f"an RBF kernel of gamma = {gamma}"
        )
        if rows > self.exact_rows:
            return (
                f"kernel ridge regression on at most {_LANDMARKS:,} random training rows in "
                f"Nyström’s form, with {kernel} and a penalty of 1 / C for C = {self.C:g}"
            )
        return (
            "a support vector machine (Cortes and Vapnik, 1995) for each pair of labels, with "
            f"{kernel} and C = {self.C:g}"
        )


def _duels(state: State, kernel: Array) -> Array:
    """Each class's margin in its worst duel: positive only for a class that wins them all."""
    edges = np.cumsum([0, *state["counts"]])
    classes = len(edges) - 1
    bias = np.zeros((classes, classes), kernel.dtype)
    bias[np.triu_indices(classes, 1)] = state["bias"]

    def shares(own: Array, rivals: Array) -> Array:
        """(own, rivals, rows). A class's vectors have a weight against each class but itself."""
        spans = (slice(edges[k], edges[k + 1]) for k in own)
        return np.stack(
            [
                state["weights"][span, rivals - (rivals >= k)].T @ kernel[:, span].T
                for k, span in zip(own, spans, strict=True)
            ]
        )

    worst = np.full((classes, len(kernel)), np.inf)
    groups = np.split(np.arange(classes), range(_GROUP, classes, _GROUP))
    for first, second in combinations_with_replacement(groups, 2):
        margins = shares(first, second)
        margins += shares(second, first).swapaxes(0, 1)
        margins += bias[np.ix_(first, second)][:, :, None]
        fought = True if first is not second else (first[:, None] < second)[:, :, None]
        worst[first] = np.minimum(worst[first], margins.min(1, where=fought, initial=np.inf))
        worst[second] = np.minimum(worst[second], -margins.max(0, where=fought, initial=-np.inf))
    return worst.T
