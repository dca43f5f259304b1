"""A trained model as plain arrays, and the forward pass that evaluation and prediction share."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from vocablo.classifiers.base import Classifier, State, SumClassifier
from vocablo.classifiers.scatter import Scatter
from vocablo.core.arrays import Array, Ragged
from vocablo.features.base import Family
from vocablo.features.store import compute
from vocablo.recognition.fusion import fuse
from vocablo.recognition.reduction import Reduction

Inputs = Array | Ragged


def family_key(family: Family, frames: bool) -> str:
    """The same for families that compute the same."""
    return repr((family, frames))


def join_frames(families: Sequence[Ragged]) -> Ragged:
    """Side by side, each stretched in time to as many frames as the first has."""
    first = families[0]
    owner = np.repeat(np.arange(len(first)), first.lengths)
    progress = (np.arange(len(owner)) - first.offsets[owner] + 0.5) / first.lengths[owner]
    columns = [
        frames.values[frames.offsets[owner] + (progress * frames.lengths[owner]).astype(np.int64)]
        for frames in families
    ]
    return Ragged(np.hstack(columns), first.offsets)


def reduced(reduction: Reduction, inputs: Inputs) -> Inputs:
    if isinstance(inputs, Ragged):
        return Ragged(reduction.apply(inputs.values), inputs.offsets)
    return reduction.apply(inputs)


@dataclass
class FittedClassifier:
    classifier: Classifier
    state: State
    #: Which of the model's labels it was trained on. A fold can lack some.
    known: Array

    @classmethod
    def fit(
        cls, classifier: Classifier, inputs: Inputs, targets: Array, labels: int, copies: int = 1
    ) -> FittedClassifier:
        """The rows are ``copies`` equal runs: the recordings, and then each augmented copy."""
        known = np.bincount(targets, minlength=labels) > 0
        if known.sum() < 2:
            return cls(classifier, {}, known)
        classes = (known.cumsum() - 1)[targets]
        state = classifier.learn_with_copies(inputs, classes, len(targets) // copies)
        return cls(classifier, state, known)

    @classmethod
    def from_sums(cls, classifier: SumClassifier, groups: Sequence[Scatter]) -> FittedClassifier:
        known = groups[0].counts > 0
        if known.sum() < 2:
            return cls(classifier, {}, known)
        return cls(classifier, classifier.learn_from_sums([g.among(known) for g in groups]), known)

    def scores(self, inputs: Inputs) -> Array:
        """A score for every label."""
        if self.known.sum() == 1:
            return np.tile(self.known, (len(inputs), 1)).astype(np.float32)
        own = self.classifier.scores(self.state, inputs)
        lowest = own.min(axis=1, keepdims=True)
        scores = np.repeat(lowest - np.ptp(own, axis=1, keepdims=True) - 1, len(self.known), axis=1)
        scores[:, self.known] = own
        # Shifted before rounding to float32, so that a large common term cannot hide the winner.
        return (scores - own.max(axis=1, keepdims=True)).astype(np.float32)


@dataclass
class FittedMember:
    families: tuple[Family, ...]
    reduction: Reduction
    head: FittedClassifier

    @cached_property
    def family_keys(self) -> list[str]:
        return [family_key(family, self.head.classifier.takes_frames) for family in self.families]


#: Gives a member its reduced inputs, for the same recordings each time.
InputsOf = Callable[[FittedMember], Inputs]


@dataclass
class FittedModel:
    members: list[FittedMember]
    weights: Array
    refusal: State = field(default_factory=dict)

    def probabilities(self, inputs_of: InputsOf) -> Array:
        scores = [member.head.scores(inputs_of(member)) for member in self.members]
        return fuse(np.stack(scores, axis=1), self.weights)


def inputs_from(signals: Ragged, rate: int, known: Mapping[str, Ragged] | None = None) -> InputsOf:
    """For prepared signals. Each family is computed once, however many members ask for it."""
    computed = dict(known or {})

    def inputs_of(member: FittedMember) -> Inputs:
        frames = member.head.classifier.takes_frames
        for key, family in zip(member.family_keys, member.families, strict=True):
            if key not in computed:
                computed[key] = compute(family, signals, rate, frames)
        tables = [computed[key] for key in member.family_keys]
        joined = join_frames(tables) if frames else np.hstack([t.values for t in tables])
        return reduced(member.reduction, joined)

    return inputs_of
