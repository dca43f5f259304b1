import json

import numpy as np
import onnx
import pytest
import soxr

from support.voices import word
from vocablo.audio.decode import Sound
from vocablo.features.encoders.running import session_of
from vocablo.recognition.listening.spotting import refused, words_and_other_speech

RATE = 16_000
SAID = ["up", "up", "down", "low", "down", "up"]


def sitting(labels=SAID, pause=0.7, rate=RATE):
    """A new speaker's words in noise, and where each one is."""
    parts, spans = [np.zeros(rate // 2)], []
    for take, label in enumerate(labels):
        samples = soxr.resample(word(label, "new", take)[400:-400], 8000, rate)
        start = sum(map(len, parts)) / rate
        spans.append((start, start + len(samples) / rate))
        parts += [samples, np.zeros(round(pause * rate))]
    sound = np.concatenate(parts)
    return (sound + np.random.default_rng(0).normal(0, 0.003, len(sound))).astype("f"), spans


def blocks(samples, size=1 << 30, rate=RATE):
    return (Sound(samples[at : at + size, None], rate) for at in range(0, len(samples), size))


@pytest.mark.parametrize(("pause", "gain"), [(0.7, 1), (0.25, 1), (0.7, 0.005)])
def test_each_word_is_found_once_at_its_place(listener, pause, gain):
    samples, spans = sitting(pause=pause)
    found = list(listener.spot(blocks(gain * samples)))
    assert [item.label for item in found] == SAID
    assert np.abs(np.array([item[:2] for item in found]) - spans).max() < 0.1


def test_a_bare_host_hears_each_word_within_half_a_second(listener_folder):
    model = onnx.load(listener_folder / "model.onnx")
    onnx.checker.check_model(model)
    metadata = {entry.key: entry.value for entry in model.metadata_props}
    labels, block = json.loads(metadata["labels"]), int(metadata["block"])
    session, (samples, spans) = session_of(listener_folder / "model.onnx"), sitting()
    state, heard = np.zeros(session.get_inputs()[1].shape, "f"), []
    for end in range(block, len(samples), block):
        inputs = {"audio": samples[end - block : end], "state": state}
        scores, state = session.run(["scores", "next_state"], inputs)
        heard += [(labels[code], end / int(metadata["rate"])) for code in np.flatnonzero(scores)]
        assert 0 <= scores.min() <= scores.max() <= 1
    assert [label for label, _ in heard] == SAID
    assert all(0 < at - end < 0.5 for (_, at), (_, end) in zip(heard, spans, strict=True))


def test_a_word_at_the_very_end_is_found(listener):
    samples, ((_, end),) = sitting(["down"], pause=0)
    (found,) = listener.spot(blocks(samples))
    assert found.label == "down" and found.end <= round(end, 3)


@pytest.mark.parametrize("level", [0, 1e-4, 0.2])
def test_silence_and_steady_noise_are_no_words(listener, level):
    noise = np.random.default_rng(0).normal(0, level, 20 * RATE).astype("f")
    assert not list(listener.spot(blocks(noise)))


@pytest.mark.parametrize("gains", [(1, -1), (0, 1)])
def test_opposed_or_dead_channels_lose_no_words(listener, gains):
    stereo = sitting()[0][:, None] * np.float32(gains)
    found = listener.spot(Sound(block, RATE) for block in np.array_split(stereo, 50))
    assert [item.label for item in found] == SAID


def test_strictness_moves_the_threshold(listener):
    assert not list(listener.spot(blocks(sitting()[0]), strictness=10))


@pytest.mark.parametrize("rate", [RATE, 44_100])
def test_other_speech_is_refused_in_its_turn_whatever_the_blocks(listener, rate):
    samples, _ = sitting(["up", "high", "down", "high"], rate=rate)
    whole, small, odd = (
        list(words_and_other_speech(blocks(samples, size, rate), listener.hearing(), refused))
        for size in (len(samples), 320, 4001)
    )
    assert [item.label for item in whole] == ["up", "", "down", ""]
    assert whole == small == odd


def test_frames_cover_the_sound_once_whatever_the_blocks(listener):
    samples, spans = sitting(SAID * 2)
    whole, cut = (np.vstack(list(listener.posteriors(blocks(samples, n)))) for n in (1 << 30, 999))
    assert np.array_equal(whole, cut)
    assert len(whole) == np.ceil(len(samples) / RATE / listener.step)
    assert np.allclose(np.exp(whole).sum(axis=1), 1, atol=1e-4)
    # The two glides cross in the middle, so each word is judged on all its frames.
    words = (
        whole[round(start / listener.step) : round(end / listener.step)] for start, end in spans
    )
    best = [
        np.exp(frames[:, :-2]).sum(axis=0).reshape(3, -1).sum(axis=1).argmax() for frames in words
    ]
    assert [listener.labels[k] for k in best] == SAID * 2
