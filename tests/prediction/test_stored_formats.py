"""What each format stored gives the same answers. The fixtures are never made again."""

import json
import shutil

import numpy as np
import pytest
from huggingface_hub import hf_hub_download

import vocablo
from support.workflow import ROOT
from vocablo.core.configfile import read_yaml
from vocablo.workflow.config import Experiment

FIXTURES = ROOT / "tests" / "fixtures"


def assert_stored_answers(folder, name):
    model = vocablo.load(folder)
    for path, stored in json.loads((FIXTURES / f"{name}-answers.json").read_text()).items():
        answer = model.predict(ROOT / "demo" / "corpus" / path)
        assert answer.label == stored["label"], path
        logs = {label: np.log(share) for label, share in answer.ranking}
        assert logs == pytest.approx(stored["log_probabilities"], rel=0.02, abs=0.02), path


@pytest.mark.parametrize("name", ["model-format-1", "model-format-2"])
def test_a_stored_model_gives_the_answers_that_it_gave(name):
    assert_stored_answers(FIXTURES / name, name)


@pytest.mark.encoder
def test_so_does_the_default_of_format_1_with_the_encoder_that_it_carried(tmp_path):
    shutil.unpack_archive(FIXTURES / "default-format-1.zip", tmp_path)
    (tmp_path / "weights-0").mkdir()
    graph = hf_hub_download(
        "onnx-community/moonshine-tiny-ONNX",
        "onnx/encoder_model.onnx",
        revision="a6da1241cd305dcd64eab1edbd615f2bb9aabb95",
        token=False,
    )
    shutil.copy(graph, tmp_path / "weights-0")
    assert_stored_answers(tmp_path, "default-format-1")


def test_a_stored_listener_hears_the_words_that_it_heard(tmp_path):
    """The words are synthetic, and the filter bank of ``tests/listening`` is its encoder."""
    shutil.unpack_archive(FIXTURES / "listener-format-2.zip", tmp_path)
    model, sound = vocablo.load(tmp_path), FIXTURES / "listener-format-2.flac"
    stored = json.loads((FIXTURES / "listener-format-2-answers.json").read_text())
    for name, words in (("spot", model.spot(sound)), ("transcribe", model.transcribe(sound).words)):
        for word, (label, *numbers) in zip(words, stored[name], strict=True):
            assert word.label == label
            assert [word.start, word.end, word.confidence] == pytest.approx(numbers, abs=0.03)


def test_their_configs_are_still_valid():
    experiment = Experiment.read(read_yaml(FIXTURES / "model-format-1.yaml"))
    assert len(experiment.models["model-format-1"].members) == 11
    experiment = Experiment.read(read_yaml(FIXTURES / "default-format-1.yaml"))
    assert experiment.families["encoder"].layers == (1, 2, 6)
    experiment = Experiment.read(read_yaml(FIXTURES / "model-format-2.yaml"))
    assert len(experiment.models["model-format-2"].members) == 4
