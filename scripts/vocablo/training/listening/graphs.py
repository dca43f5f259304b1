"""The listener's two files: the graph that decides on a stream, and the one that gives frames."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vocablo.audio.bank import RATE
from vocablo.core.arrays import Array
from vocablo.features.encoders.nodes import FLOAT, INT64, Nodes
from vocablo.recognition.listening.listener import STRICTNESS
from vocablo.recognition.listening.windows import BLOCK, BLOCK_FRAMES, MARGIN, STEP, window_samples
from vocablo.training.listening.frames import Front, powers
from vocablo.training.listening.scoring import LAGS, Scorer

#: The encoder runs only if, in one band, a recent moment is this much over the window's quietest.
_STIR_DB, _MOMENT, _RECENT = 5.0, 3, LAGS[-1] + 8
#: A word may start this many frames before the last one ended.
_OVERLAP = 2


class Decision(NamedTuple):
    #: For each word.
    thresholds: Array
    #: The score, over its threshold, whose confidence would be a half.
    even_margin: float


def frames_graph(front: Front, scorer: Scorer) -> bytes:
    nodes = Nodes()
    frames = nodes.Cast(front.add(nodes, "samples"), to=FLOAT)
    posteriors = scorer.discriminant.add(nodes, frames, scorer.network.add(nodes, frames))
    outputs = {"log_posteriors": (posteriors, FLOAT, [None, len(scorer.network.last_bias)])}
    return nodes.model([("samples", FLOAT, [None])], outputs)


def stream_graph(
    front: Front, scorer: Scorer, length: int, labels: Sequence[str], decision: Decision
) -> bytes:
    """The state is the window's older samples, the frames that a word has taken, and strictness."""
    nodes, kept = Nodes(), window_samples(length) - BLOCK
    window = nodes.Concat(nodes.slice("state", 0, kept), "audio", axis=0)
    taken, strictness = nodes.slice("state", kept, STRICTNESS), nodes.slice("state", STRICTNESS)

    busy, idle = Nodes("busy/"), Nodes("idle/")
    found = scorer.add(busy, front.add(busy, window), length, taken)
    code = busy.Cast(found.code, to=FLOAT)
    facts = busy.Concat(busy.Reshape(code, [1]), busy.Reshape(found.score, [1]), found.span, axis=0)
    facts = nodes.If(
        _stirs(nodes, window, length),
        then_branch=busy.graph([], {"busy/facts": (facts, FLOAT, [4])}),
        else_branch=idle.graph([], {"idle/facts": (idle.Identity(np.zeros(4)), FLOAT, [4])}),
    )
    code, score, span = nodes.slice(facts, 0, 1), nodes.slice(facts, 1, 2), nodes.slice(facts, 2)

    code = nodes.Cast(code, to=INT64)
    margin = nodes.Div(score, nodes.Gather(decision.thresholds, code))
    fires = nodes.Greater(margin, nodes.Exp(strictness))
    odds = nodes.Pow(nodes.Div(margin, decision.even_margin), 2.0)
    named = nodes.And(fires, nodes.Equal(np.arange(len(labels)), code))
    scores = nodes.Where(named, nodes.Div(odds, nodes.Add(odds, 1.0)), 0.0)
    seconds = nodes.Sub(length * STEP + MARGIN / RATE, nodes.Mul(span, STEP))
    taken = nodes.Where(fires, nodes.Sub(nodes.slice(span, 1), float(_OVERLAP)), taken)
    taken = nodes.Relu(nodes.Sub(taken, float(BLOCK_FRAMES)))
    state = nodes.Concat(nodes.slice(window, BLOCK), taken, strictness, axis=0)
    return nodes.model(
        [("audio", FLOAT, [BLOCK]), ("state", FLOAT, [kept + 2])],
        {
            "scores": (scores, FLOAT, [len(labels)]),
            "next_state": (state, FLOAT, [kept + 2]),
            "span": (nodes.Where(fires, seconds, 0.0), FLOAT, [2]),
        },
        labels=json.dumps(list(labels)),
        rate=str(RATE),
        block=str(BLOCK),
    )


def _stirs(nodes: Nodes, window: str, length: int) -> str:
    """False in silence and steady noise."""
    starts = np.arange(length - _MOMENT + 1)[:, None]
    moments = (starts <= np.arange(length)) & (np.arange(length) < starts + _MOMENT)
    power = nodes.MatMul(moments.astype(float), powers(nodes, window))
    loudest = nodes.ReduceMax(nodes.slice(power, -_RECENT, -LAGS[0] + _MOMENT), axes=[0])
    contrast = nodes.ReduceMax(nodes.Div(loudest, nodes.ReduceMin(power, axes=[0])), keepdims=0)
    return nodes.Greater(contrast, 10 ** (_STIR_DB / 10))
