"""Noise files, rooms and bands: what they do to a signal, and testing models under them."""

import shutil

import numpy as np
import pandas as pd
import pytest
import soundfile

import vocablo
from support.sounds import tone
from support.voices import RATE, write_corpus
from support.workflow import QUICK, Project
from vocablo.audio.augment import Augmentation
from vocablo.audio.sounds import read_noise, read_room
from vocablo.audio.store import SignalStore
from vocablo.core.settings import dump
from vocablo.errors import VocabloError
from vocablo.training.conditions import read_conditions


def altered(signal, sounds=None, **settings):
    return Augmentation(**settings).apply(signal, RATE, np.random.default_rng(0), **sounds or {})


def hiss(path, seed=0):
    soundfile.write(path, np.random.default_rng(seed).normal(0, 0.1, 16000), 16000)
    return path.name


def table(project, name):
    return pd.read_csv(project.results / "conditions" / f"{name}.csv")


def test_the_first_settings_seed_their_copies_as_they_always_have():
    written = {"speed": 1.1, "noise_db": None, "noise_spread_db": 0.0, "band_hz": None}
    assert list(dump(Augmentation(speed=1.1)).items()) == list(written.items())


def test_a_room_is_a_convolution_from_its_direct_sound_on(tmp_path):
    response = np.zeros(RATE)
    response[[800, 1200]] = 0.04, 0.02
    soundfile.write(tmp_path / "room.wav", response, RATE, "FLOAT")
    room, click = read_room(tmp_path / "room.wav", RATE), np.eye(1, 100)[0]
    heard = altered(click, {"room": [room]}, room=("room.wav",))
    assert np.flatnonzero(np.abs(heard) > 1e-4).tolist() == [16, 416]
    assert heard[[16, 416]] == pytest.approx(np.array([2, 1]) / 5**0.5, abs=1e-5)


def test_a_synthetic_room_has_the_reverberation_time_asked_for():
    heard = altered(tone(1000, RATE, 0.002), room_seconds=0.6)
    left_db = 10 * np.log10(np.cumsum(heard[::-1] ** 2)[::-1] / np.sum(heard**2) + 1e-30)
    seconds = ((left_db < -35).argmax() - (left_db < -5).argmax()) / RATE
    assert 2 * seconds == pytest.approx(0.6, rel=0.15)


@pytest.mark.parametrize(
    ("hz", "low", "high"), [(100, 0, 0.05), (1000, 0.98, 1.01), (3900, 0, 0.2)]
)
def test_the_telephone_band(hz, low, high):
    signal = tone(hz, RATE, 1)
    assert low <= altered(signal, telephone=True)[500:-500].std() / signal.std() <= high


def test_the_padding_in_a_noise_file_is_never_drawn(tmp_path):
    soundfile.write(tmp_path / "padded.wav", np.pad(0.1 * tone(900, 16000, 1), 32000), 16000)
    assert len(read_noise(tmp_path / "padded.wav", RATE, 60)) == RATE


@pytest.mark.parametrize(
    ("items", "said"),
    [
        ([{"noise": "cafe.wav"}], "noise_db: missing"),
        ([{"noise_db": []}], "1 to 200"),
        ([{"noise_db": [0, 99]}], "too large"),
        ([{"noise_db": [0], "speed": [1]}], "only one of"),
        ([{"room": "a.wav", "room_seconds": 1}], "cannot go with"),
        ([{"name": "quiet"}], "changes nothing"),
        ([{"noise_db": 0}, {"noise_db": 5}], "is taken"),
        ([{"telefone": True}], "Did you mean 'telephone'"),
    ],
)
def test_a_wrong_condition_is_explained(items, said):
    with pytest.raises(VocabloError, match=said):
        read_conditions(items)


def test_the_ratio_is_to_the_word_and_not_to_its_silence(tmp_path):
    for name in ("a/x_0.wav", "b/y_0.wav"):
        (path := tmp_path / "corpus" / name).parent.mkdir(parents=True)
        signal = np.pad(0.5 * tone(500 + 100 * (name[0] == "b"), RATE, 2), 2 * RATE)
        soundfile.write(path, signal, RATE)
    soundfile.write(tmp_path / "whine.wav", 0.01 * tone(3000, 44100, 1), 44100)
    corpus = {"path": "corpus", "pattern": "{speaker}/{label}_{take}.wav"}
    conditions = [{"noise": "whine.wav", "noise_db": 20}]
    project = Project(tmp_path, corpus, conditions=conditions, signals={"trim": False}).compute()
    signal = SignalStore(next(project.results.glob("cache/augment/*"))).signal(0)
    power = np.abs(np.fft.rfft(signal[round(2.5 * RATE) :][:RATE])) ** 2
    assert 10 * np.log10(power[:1000].sum() / power[2000:].sum()) == pytest.approx(20, abs=0.1)


def test_a_condition_gives_what_predict_gives_on_such_audio(tmp_path):
    corpus = write_corpus(tmp_path / "corpus", labels=("up", "down", "low", "high"))
    condition = {"noise": hiss(tmp_path / "hiss.wav"), "noise_db": 3, "room_seconds": 0.3}
    common = {"conditions": [condition], "models": [QUICK]}
    project = Project(tmp_path, corpus, **common).compute()
    answers = table(project, "recordings").query("condition != 'clean' and speaker == 'ana'")
    assert answers.correct.mean() < 1
    # With no trimming, the cache holds the whole of each altered recording.
    whole = Project(tmp_path, corpus, results="whole", signals={"trim": False}, **common).compute()
    stores = map(SignalStore, whole.results.glob("cache/augment/*"))
    audio = {name: s.signal(n) for s in stores for n, name in enumerate(s.ids)}
    others = Project(tmp_path, corpus | {"exclude": ["ana"]}, results="others").compute()
    model = vocablo.load(others.results / "models" / "quick")
    said = [model.predict(audio[name], RATE, closed_set=True).label for name in answers.id]
    assert said == answers.predicted.tolist()
    stores = map(SignalStore, project.results.glob("cache/augment/*"))
    for name, signal in ((name, s.signal(n)) for s in stores for n, name in enumerate(s.ids)):
        assert signal == pytest.approx(model.prepare(audio[name], RATE), abs=1e-5)


def test_noise_costs_accuracy_and_noise_that_was_trained_on_is_named(tmp_path):
    taught = QUICK | {"name": "taught", "augment": [{"noise": "taught.wav", "noise_db": -5}]}
    conditions = [
        {"name": "same", "noise": hiss(tmp_path / "renamed.wav"), "noise_db": [60, -5]},
        {"noise": hiss(tmp_path / "other.wav", 1), "noise_db": -5},
    ]
    shutil.copy(tmp_path / "renamed.wav", tmp_path / "taught.wav")
    corpus = write_corpus(tmp_path / "corpus")
    project = Project(tmp_path, corpus, models=[QUICK, taught], conditions=conditions).compute()
    summary = table(project, "summary")
    clean, quiet, loud, _, _, _, learnt, _ = summary.accuracy
    assert clean == quiet == project.accuracy("quick")
    assert loud + 0.2 < min(clean, learnt)
    assert summary.difference[2] == pytest.approx(loud - clean)
    assert summary.trained_on.dropna().to_dict() == {5: "renamed.wav", 6: "renamed.wav"}
    (section,) = project.results.glob("cache/design_section/*/section.json")
    assert "was trained with some of the sound that it is tested on" in section.read_text()

    (tmp_path / "other.wav").write_text("Not audio.")
    with pytest.raises(VocabloError, match=r"noise file other\.wav cannot be used"):
        project.compute()
    hiss(tmp_path / "other.wav", 2)
    ran = project.compute().ran
    assert (ran["sounds"], ran["augment"], ran["signals"], ran["evaluate"]) == (1, 1, 0, 0)
    shutil.move(tmp_path / "other.wav", tmp_path / "moved.wav")
    with pytest.raises(VocabloError, match=r"conditions\.noise: there is no folder or file"):
        project.plan()


def test_features_that_would_stay_clean_are_refused(tmp_path):
    corpus = write_corpus(tmp_path / "corpus", takes=1)
    (tmp_path / "mine.csv").write_text("id,x\na,1\n")
    model = {
        "name": "mine",
        "features": [{"table": {"path": "mine.csv"}}],
        "classifier": "lda",
    }
    project = Project(tmp_path, corpus, models=[model], conditions=[{"telephone": True}])
    with pytest.raises(VocabloError, match="do not come from the audio"):
        project.plan()
