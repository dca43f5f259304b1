"""Teaching a trained model what to refuse, from its own words and from synthetic other sounds."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vocablo.audio.other_sounds import TAUGHT
from vocablo.classifiers.base import State
from vocablo.classifiers.cholesky import Cholesky
from vocablo.core.arrays import Array, Ragged
from vocablo.features.base import Pretrained
from vocablo.recognition.fitted import FittedMember, FittedModel, InputsOf, inputs_from, reduced
from vocablo.recognition.likeness import Space, Words, as_points
from vocablo.training.dataset import Dataset
from vocablo.training.dealing import inner_folds
from vocablo.training.front_end import gather
from vocablo.training.spec import MemberSpec, ModelSpec
from vocablo.training.thresholds import thresholds

#: More recordings than the larger of these would cost time and change little.
_MOST_ROWS, _ROWS_PER_LABEL = 1500, 20


class Mix(NamedTuple):
    """What shapes a space. Each is a share, from 0 to 1."""

    #: Of the covariance, from other sounds.
    others: float
    #: Of the words' means and covariance, from all the altered copies together.
    copies: float
    #: How far the covariance is drawn to a sphere.
    shrinkage: float
    #: Where the centre lies, from the middle of the words to that of the other sounds.
    centre: float
    #: How much nearness to a word counts, beside the way made towards it.
    nearness: float


#: An encoder already knows how voices and microphones differ. Other features have to be shown.
_WITH_ENCODER, _WITHOUT_ENCODER = Mix(0.2, 0.15, 0.25, 0.6, 1), Mix(0.5, 0.4, 0.1, 0.7, 0.5)


@dataclass
class OtherSounds:
    """Models of one corpus can share their features."""

    signals: Ragged
    rate: int
    #: Those that are already computed, by ``family_key``.
    features: Mapping[str, Ragged] = field(default_factory=dict)

    @cached_property
    def inputs_of(self) -> InputsOf:
        return inputs_from(self.signals, self.rate, self.features)


class Evidence(NamedTuple):
    """One member's points."""

    #: (copies, recordings, columns), with the recordings themselves first.
    words: Array
    taught: Array
    tested: Array


def fit_refusal(
    model: FittedModel,
    spec: ModelSpec,
    data: Dataset,
    rows: Array,
    sounds: OtherSounds,
    other_labels: Collection[str] = (),
) -> State:
    """For ``model.refusal``. Rows of ``other_labels`` join the other sounds."""
    is_other = np.array([label in other_labels for label in data.labels])[data.targets[rows]]
    weights = spec.refusal_weights
    if is_other.all() or not weights:
        return {}
    rows, examples = (_sample(data, part) for part in (rows[~is_other], rows[is_other]))
    evidence = {}
    for number in weights:
        member, candidates = model.members[number], spec.members[number]
        learnt, kept_out = np.split(as_points(sounds.inputs_of(member)), [TAUGHT])
        if len(examples):
            learnt = np.concatenate([learnt, _points(member, candidates, data, examples)[0]])
        evidence[number] = Evidence(_points(member, candidates, data, rows), learnt, kept_out)
    targets, speakers = data.targets[rows], data.speaker_codes[rows]
    seconds = np.array([len(data.signal(row)) for row in rows]) / data.rate
    shares = np.array([*weights.values()]) / sum(weights.values())
    pretrained = any(isinstance(part, Pretrained) for part in spec.parts)
    mix = _WITH_ENCODER if pretrained else _WITHOUT_ENCODER

    def fit(positions: Array) -> Words:
        labels = np.unique(targets[positions], return_inverse=True)[1]
        spaces = {
            number: fit_space(item.words[:, positions], labels, item.taught, item.tested, mix)
            for number, item in evidence.items()
        }
        log_seconds = np.bincount(labels, np.log(seconds[positions])) / np.bincount(labels)
        return Words(spaces, shares, log_seconds)

    held_out = [np.empty((0, 2))]
    for fold in inner_folds(speakers, targets, data.take_codes[rows], new_speakers=True):
        test = fold.test[np.isin(targets[fold.test], targets[fold.train])]
        points = [item.words[0, test] for item in evidence.values()]
        held_out.append(fit(fold.train).likeness(points, seconds[test]))
    words = fit(np.arange(len(rows)))
    others = words.likeness(
        [item.tested for item in evidence.values()], sounds.signals.lengths[TAUGHT:] / data.rate
    )
    voices = [len(np.unique(speakers[targets == label])) for label in np.unique(targets)]
    count = int(np.median(voices)) if data.names_speakers else None
    table = thresholds(np.concatenate(held_out), others, count, pretrained=pretrained)
    return words.state() | {"thresholds": table}


def fit_space(words: Array, labels: Array, taught: Array, tested: Array, mix: Mix) -> Space:
    """``words`` is (copies, recordings, columns), and ``labels`` has each of 0 to k - 1.

    A few speakers cannot show how voices and microphones differ, so the spread of the other
    sounds stands in for that.
    """
    copies, rows, width = words.shape
    shares = np.array([1 - mix.copies, *[mix.copies / max(copies - 1, 1)] * (copies - 1)])
    shares = (shares / shares.sum()).astype(words.dtype)
    blended = np.tensordot(shares, words, 1)
    means = np.stack([blended[labels == k].mean(axis=0) for k in range(labels.max() + 1)])
    middle = taught.mean(axis=0)
    own = (words - means[labels]) * np.sqrt(shares * (1 - mix.others) / rows)[:, None, None]
    spread = np.concatenate([*own, (taught - middle) * (mix.others / len(taught)) ** 0.5])
    # The sphere has to be one whatever the columns' units are.
    scale = np.concatenate([words[0], taught]).std(axis=0)
    scale[scale <= 1e-6 * np.abs(middle) + 1e-12] = 1
    spread /= scale
    covariance = spread.T @ spread
    sphere = np.trace(covariance) / width or 1.0
    covariance *= 1 - mix.shrinkage
    covariance[np.diag_indices_from(covariance)] += mix.shrinkage * sphere
    whitening = Cholesky(covariance).whitening() / scale[:, None]
    centre = mix.centre * middle + (1 - mix.centre) * means.mean(axis=0)
    space = Space(centre, whitening, (means - centre) @ whitening, np.ones(()))
    nearest = space.compare(tested).distance.min(axis=1)
    return space._replace(usual_distance=np.array(mix.nearness * np.median(nearest)))


def _points(
    member: FittedMember, candidates: tuple[MemberSpec, ...], data: Dataset, rows: Array
) -> Array:
    """Of the rows, and of the altered copies that the member had whatever a search chose."""
    shared = [copy for copy in candidates[0].augment if all(copy in c.augment for c in candidates)]
    frames = member.head.classifier.takes_frames
    inputs = (gather(member.families, data, rows, frames, [copy]) for copy in (None, *shared))
    return np.stack([as_points(reduced(member.reduction, item)) for item in inputs])


def _sample(data: Dataset, rows: Array) -> Array:
    """Each label's share of the rows, evenly spaced among its speakers."""
    rows = rows[np.argsort(data.speaker_codes[rows], kind="stable")]
    groups = [rows[data.targets[rows] == label] for label in np.unique(data.targets[rows])]
    if not groups:
        return rows
    most = max(_MOST_ROWS // len(groups), _ROWS_PER_LABEL)
    places = (np.linspace(0, len(g), min(len(g), most), endpoint=False, dtype=int) for g in groups)
    return np.concatenate([group[place] for group, place in zip(groups, places, strict=True)])
