from collections import Counter

import numpy as np
import pytest
import soundfile

from vocablo.audio.scenes import OTHER
from vocablo.core.settings import SettingError
from vocablo.features.encoders.nodes import FLOAT, Nodes
from vocablo.features.encoders.running import session_of
from vocablo.training.listening.background import background_files, read_pieces
from vocablo.training.listening.material import Material
from vocablo.training.listening.network import Network, gradients

RATE = 16_000


def test_the_gradients_are_those_of_the_graph_that_is_saved():
    rng = np.random.default_rng(0)
    shapes = [(6, 4), (4,), (20, 5), (5,), (5, 3), (3,)]
    network = Network(*(rng.normal(0, 0.5, shape) for shape in shapes))
    frames, classes = rng.standard_normal((24, 6)).astype("f"), rng.integers(3, size=12)

    def loss(changed):
        nodes = Nodes()
        outputs = {"out": (changed.add(nodes, "in"), FLOAT, [24, 3])}
        session = session_of(nodes.model([("in", FLOAT, [24, 6])], outputs))
        return -session.run(None, {"in": frames})[0][::2][np.arange(12), classes].mean()

    slopes = gradients(network, frames[None, ::2], classes[None])
    for name, slope in slopes._asdict().items():
        step = rng.normal(0, 1e-3, slope.shape)
        up, down = (network._replace(**{name: getattr(network, name) + s}) for s in (step, -step))
        assert (loss(up) - loss(down)) / 2 == pytest.approx(np.sum(slope * step), abs=3e-6)


def material(pairs, seconds=0.3, others=()):
    labels, speakers = zip(*pairs, strict=True)
    signal = np.random.default_rng(0).standard_normal(round(seconds * RATE)).astype("f")
    return Material.choose(labels, speakers, lambda row: signal, RATE, others)


def test_a_large_corpus_is_sampled_without_losing_a_rare_word():
    pairs = [(label, speaker) for speaker in range(500) for label in "ab" * 5] + [("rare", 7)] * 4
    chosen = material(pairs, seconds=0.02)
    assert Counter(take.code for take in chosen.takes) == {0: 898, 1: 898, 2: 4}
    assert len(set(chosen.speakers)) == 500


@pytest.mark.parametrize(("speakers", "folds"), [(2, 2), (3, 3), (7, 3)])
def test_no_speaker_is_in_two_folds(speakers, folds):
    chosen = material([(label, speaker) for speaker in range(speakers) for label in "aabb"])
    assert chosen.by_speaker and chosen.fold_count == folds
    assert len(set(zip(chosen.speakers, chosen.folds, strict=True))) == speakers


@pytest.mark.parametrize(("takes", "folds"), [(1, 1), (2, 2), (5, 3)])
def test_one_speakers_takes_are_spread_over_the_folds(takes, folds):
    chosen = material([(label, 0) for label in "ab" * takes + "xxxx"], others=["x"])
    assert not chosen.by_speaker and chosen.fold_count == folds and chosen.labels == ["a", "b"]
    assert all({take.code for take in chosen.of_fold(k)[0]} == {0, 1} for k in range(folds))
    assert sum(len(chosen.others(k)) for k in range(folds)) == 4
    assert [take.code for take in chosen.takes].count(OTHER) == 4


def test_the_window_grows_with_the_words_until_they_are_too_long():
    short, long, sentence = (material([("a", 0)], seconds) for seconds in (0.3, 1.5, 3))
    assert short.window_frames() * 0.024 < 1.5 + 0.4 < long.window_frames() * 0.024
    assert not long.unsuitable and "too long" in sentence.unsuitable


def test_background_is_resampled_and_cut_into_pieces(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.full((8000 * 21, 2), 0.25), 8000)
    soundfile.write(tmp_path / "b.flac", np.full(RATE * 12, 0.25), RATE)
    (tmp_path / "notes.txt").write_text("kitchen")
    pieces = read_pieces(background_files([str(tmp_path), str(tmp_path / "a.wav")]))
    assert pieces.shape == (6, 5 * RATE) and np.median(pieces) == pytest.approx(0.25, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "content", "told"),
    [
        (None, None, "no folder or file"),
        ("notes.txt", b"kitchen", "holds no audio"),
        ("broken.wav", b"kitchen" * 100, "broken.wav cannot be used"),
        ("short.wav", None, "holds 2 s of audio"),
    ],
)
def test_unusable_background_is_named(tmp_path, name, content, told):
    if content:
        (tmp_path / name).write_bytes(content)
    elif name:
        soundfile.write(tmp_path / name, np.zeros(2 * RATE), RATE)
    with pytest.raises(SettingError, match=told):
        read_pieces(background_files([str(tmp_path if name else tmp_path / "absent")]))
