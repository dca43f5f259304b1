import json
from types import SimpleNamespace

import numpy as np
import pytest

from support.voices import word
from vocablo.features.encoders.nodes import FLOAT, Nodes
from vocablo.recognition.listening.listener import DESCRIPTION, FRAMES_GRAPH, STREAM_GRAPH, Listener
from vocablo.training.listening.examples import STATES
from vocablo.training.listening.folds import Fold, fit
from vocablo.training.listening.frames import Front
from vocablo.training.listening.graphs import Decision, frames_graph, stream_graph
from vocablo.training.listening.material import Material

LABELS = ["down", "low", "up"]
BANDS = 24


def filter_bank():
    """Stands in for the pretrained encoder, with its frames' length and step."""
    nodes, times = Nodes("bank/"), np.arange(895) / 16_000
    waves = np.exp(2j * np.pi * np.linspace(300, 2800, BANDS)[:, None] * times)
    waves *= np.exp(-(((times - times.mean()) / 0.003) ** 2))
    sound = nodes.Unsqueeze("sound", [0])
    parts = [nodes.Conv(sound, part[:, None], strides=[384]) for part in (waves.real, waves.imag)]
    power = nodes.Add(nodes.Add(*(nodes.Mul(part, part) for part in parts)), 1e-2)
    frames = nodes.Transpose(nodes.Log(power), perm=[0, 2, 1]), FLOAT, [1, None, BANDS]
    graph = nodes.model([("sound", FLOAT, [1, None])], {"bands": frames})
    return SimpleNamespace(
        graph=lambda: graph, model=SimpleNamespace(outputs=["bands"], width=BANDS)
    )


@pytest.fixture(scope="session")
def learned():
    """From the first of three folds of nine speakers."""
    rows = [(label, speaker) for speaker in range(9) for label in LABELS * 3]
    labels, speakers = zip(*rows, strict=True)
    material = Material.choose(
        labels, speakers, lambda row: word(labels[row], str(speakers[row]), row), 8000
    )
    front = Front(filter_bank(), 8000)
    scorer = fit(Fold(material, 0).examples(front, 2100), len(LABELS), epochs=4)
    return SimpleNamespace(material=material, front=front, scorer=scorer)


@pytest.fixture(scope="session")
def listener_folder(learned, tmp_path_factory):
    folder, length = tmp_path_factory.mktemp("listener"), learned.material.window_frames()
    graph = stream_graph(
        learned.front, learned.scorer, length, LABELS, Decision(np.full(3, 0.12), 0.5)
    )
    (folder / STREAM_GRAPH).write_bytes(graph)
    (folder / FRAMES_GRAPH).write_bytes(frames_graph(learned.front, learned.scorer))
    description = {"labels": LABELS, "states": STATES, "durations": [], "strings": {}, "scores": []}
    (folder / DESCRIPTION).write_text(json.dumps(description))
    return folder


@pytest.fixture(scope="session")
def listener(listener_folder):
    return Listener(listener_folder)
