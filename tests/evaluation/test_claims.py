"""Nothing is claimed about new speakers without evidence. Through the real stages."""

import html
import json
import re

import numpy as np
import pytest
import soundfile

from support.voices import RATE, word, write_corpus
from support.workflow import ROOT, Project
from vocablo.errors import VocabloError
from vocablo.evaluation.metrics import accuracy
from vocablo.evaluation.statistics import estimate
from vocablo.recognition.saving import load_model
from vocablo.training.dealing import inner_folds
from vocablo.training.protocols import SpeakerIndependent
from vocablo.training.provenance import read_digests

CLAIM = "(?i)never heard|new speaker|unseen speaker|speaker-independent|new voice|has not heard"


def page(project):
    text = (project.results / "report" / "index.html").read_text("utf-8")
    return html.unescape(re.sub(r"(?s)<style.*?</style>|<[^>]+>", " ", text))


def findings(project):
    found = json.loads((project.results / "corpus" / "findings.json").read_text("utf-8"))
    return {finding["title"]: finding["examples"] for finding in found["findings"]}


def copy(source, target):
    soundfile.write(target, 0.6 * soundfile.read(source)[0][33:], RATE)


def test_unconfirmed_speakers_keep_their_folds_and_lose_every_claim(tmp_path):
    project = Project(tmp_path, write_corpus(tmp_path / "corpus"))
    confirmed = project.compute().predictions()
    project.config["corpus"]["unconfirmed_speakers"] = True
    project.config["report"] = {"analyses": ["speaker_gap", "learning_curve"], "examples": 0}
    guessed = project.compute(figures=True).predictions().query("protocol == 'held_out_groups'")
    assert guessed.drop(columns="protocol").equals(confirmed.drop(columns="protocol"))
    assert project.summary().protocol.tolist() == ["held_out_groups", "speaker_dependent"]
    saved = (project.results / "models" / "quick" / "model.json").read_text("utf-8")
    assert json.loads(saved)["accuracy"]["protocol"] == "held_out_groups"
    assert json.loads(saved)["corpus"]["speakers"] == 0
    assert "4 unconfirmed groups" in page(project) and "from held-out groups" in page(project)
    for text in (page(project), saved, *project.summary().note):
        assert not re.search(CLAIM, text)


def test_two_spellings_share_a_fold_and_count_once_in_the_interval(tmp_path):
    names = ["ana", "Ana", "José", "Jose", "01", "1", "juan", "juan 2"]
    weak = {"name": "weak", "features": ["duration"], "classifier": "lda"}
    project = Project(tmp_path, write_corpus(tmp_path / "corpus", names), models=[weak]).compute()
    table = project.predictions()
    folds = {frozenset(fold.speaker) for _, fold in table.groupby("fold")}
    assert folds == set(map(frozenset, zip(names[::2], names[1::2], strict=True)))
    assert len(findings(project)["Names that may be one person"]) == 4
    (row,) = project.summary().itertuples()
    by_person = estimate(
        accuracy(table.label.to_numpy(), table.predicted.to_numpy()), table.fold.to_numpy()
    )
    assert (row.speakers, row.ci_low, row.ci_high) == pytest.approx((4, *by_person[1:]), abs=1e-4)


def test_copies_share_a_fold_under_every_protocol_and_a_given_split_says_so(tmp_path):
    folder = tmp_path / "corpus"
    for split in ("train", "test"):
        write_corpus(folder / split, [f"{name}{split}" for name in ("ana", "ben")])
    pairs = {
        "train/anatrain/up_0.wav": "train/anatrain/up_copy.wav",
        "train/bentrain/low_1.wav": "test/bentest/low_copy.wav",
    }
    for source, target in pairs.items():
        copy(folder / source, folder / target)
    corpus = {"path": str(folder), "pattern": "{split}/{speaker}/{label}_{take}.wav"}
    protocols = ["speaker_independent", "speaker_dependent", "given_split"]
    project = Project(tmp_path, corpus, protocols=protocols).compute()
    folds = project.predictions().set_index(["protocol", "path"]).fold
    for protocol in protocols[:2]:
        assert all(folds[protocol, one] == folds[protocol, other] for one, other in pairs.items())
    assert len(findings(project)["Copies of one recording"]) == 2
    assert findings(project)["Speakers who share a recording"] == ["'bentest', 'bentrain'"]
    assert "copies of 1 test recording among" in project.summary().note[2]


def test_copies_share_an_inner_fold_and_move_no_other_speaker():
    takes = np.arange(24) // 2
    folds = inner_folds(np.zeros(24, int), takes % 2, takes, new_speakers=True)
    assert len(folds) == 3 and not any({*takes[f.train]} & {*takes[f.test]} for f in folds)
    speakers = np.array([*"abcdefghijkl"], object)
    columns = {
        "label": np.zeros(len(speakers)),
        "speaker": speakers,
        "same_take_as": np.array([*"abadefghijkl"], object),
    }
    held_out = ["".join(speakers[fold.test]) for fold in SpeakerIndependent().split(columns)]
    assert held_out == ["acfk", "bgl", "h", "di", "ej"]


def test_the_label_none_can_be_other_speech_and_sets_no_threshold(tmp_path):
    corpus = write_corpus(tmp_path / "corpus") | {"rename": {"low": "none"}}
    project = Project(tmp_path, corpus, refusal={"other_labels": "none"}).compute()
    saved = load_model(project.results / "models" / "quick")
    assert saved.refusal.other_labels == ("none",)
    assert len(saved.model.refusal["0/means"]) == 2


def test_one_label_needs_a_listener_to_train_and_none_to_be_scored(trained, tmp_path):
    project = Project(tmp_path, write_corpus(tmp_path / "corpus", labels=["up"]))
    with pytest.raises(VocabloError, match="One label trains a wake word"):
        project.compute()
    model = trained.results / "models" / "quick"
    (row,) = score(model, tmp_path / "new", ["x"], labels=["up"]).summary().itertuples()
    assert (row.n, row.accuracy) == (3, 1)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    return Project(folder, write_corpus(folder / "corpus")).compute()


def score(model, folder, speakers, figures=False, labels=("up", "down", "low"), **corpus):
    corpus |= write_corpus(folder / "corpus", speakers, labels)
    return Project(folder, corpus, saved_model=str(model)).compute(figures=figures)


def test_score_leaves_out_training_audio_even_from_part_of_the_corpus(trained, tmp_path):
    project = score(trained.results / "models" / "quick", tmp_path, ["ana", "ben"])
    (row,) = project.summary().itertuples()
    assert row.n == 0 and "Left out: 18 recordings that the model was trained on" in row.note


def test_score_separates_known_speakers_from_new(trained, tmp_path):
    for name in ("Ana 2", "renamed"):
        (tmp_path / "corpus" / name).mkdir(parents=True)
        soundfile.write(tmp_path / "corpus" / name / "up_9.wav", word("up", name), RATE)
    copy(trained.folder / "corpus/ben/up_0.wav", tmp_path / "corpus/renamed/up_0.wav")
    project = score(trained.results / "models" / "quick", tmp_path, ["x"], figures=True)
    speakers = project.predictions().groupby("protocol").speaker.agg(list).to_dict()
    assert speakers == {
        "saved_model": ["x"] * 9,
        "saved_model_known_speakers": ["Ana 2", "renamed"],
    }
    assert "Left out: 1 recording that" in page(project)
    assert "of this corpus’s recordings by new speakers" in page(project)


def test_score_takes_one_label_and_calls_no_guessed_speaker_new(trained, tmp_path):
    model = trained.results / "models" / "quick"
    project = score(model, tmp_path, ["x", "y"], True, ["up"], unconfirmed_speakers=True)
    (row,) = project.summary().itertuples()
    assert (row.n, row.chance) == pytest.approx((6, 1 / 3), abs=1e-3) and np.isnan(row.macro_f1)
    assert "may have heard these voices" in row.note and not re.search(CLAIM, page(project))


def test_a_scores_methods_leave_out_the_studies_that_it_did_not_run(trained, tmp_path):
    studies = {
        "grid": {"model": "mfcc_svm", "vary": {"pca": [5, 10]}},
        "conditions": [{"noise_db": 10}],
        "report": {"analyses": ["vowels"]},
    }
    corpus, model = write_corpus(tmp_path / "corpus", ["x"]), trained.results / "models" / "quick"
    project = Project(tmp_path, corpus, saved_model=str(model), **studies).compute(figures=True)
    methods = (project.results / "report" / "methods.tex").read_text()
    assert "saved model" in methods and not re.search("grid|altered|vowel", methods)
    assert json.loads((project.results / "provenance.json").read_text())["grid_models"] == {}


def test_a_model_of_format_1_claims_only_what_it_knows(tmp_path):
    model = ROOT / "tests" / "fixtures" / "model-format-1"
    label = load_model(model).labels[0]
    project = score(model, tmp_path, ["x"], labels=["up"], rename={"up": label})
    assert "does not record what it was trained on" in project.summary().note[0]
    assert read_digests(model) is None


def test_a_model_holds_digests_of_its_corpus_and_no_name(trained):
    model = trained.results / "models" / "quick"
    digests = read_digests(model)
    assert (len(digests.audio), len(digests.speakers)) == (36, 4)
    assert all(re.fullmatch("[0-9a-f]{20}", item) for item in digests.speakers | digests.stems)
    assert "digests.npz" in load_model(model).about["files"]
