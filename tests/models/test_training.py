"""Through the real stages, on small synthetic corpora."""

import json

import numpy as np
import pandas as pd
import pytest
import soundfile

import vocablo
from support.voices import RATE, word, write_corpus
from support.workflow import QUICK, Project
from vocablo.errors import VocabloError

ELABORATE = {
    "name": "elaborate",
    "augment": [{"speed": 1.1}],
    "fuse": [
        {"features": ["mfcc"], "classifier": "svm", "search": {"pca": [2, 8], "svm.C": [0.1, 10]}},
        {"features": [{"phase_space": {"tau": "auto"}}, "energy"], "classifier": "lda"},
        {"features": ["mfcc", "zcr"], "classifier": "dtw"},
    ],
}


def test_nothing_fitted_or_chosen_sees_the_test_speaker(tmp_path):
    """One recording's scores stay the same whatever happens to its speaker's other recordings."""
    project = Project(tmp_path, write_corpus(tmp_path / "corpus"), models=[QUICK, ELABORATE])
    before = project.compute().predictions().set_index(["path", "model"]).filter(like="score_")
    for path in (tmp_path / "corpus" / "ana").iterdir():
        if path.name != "up_0.wav":
            soundfile.write(path, word("high", "someone else", path.name), RATE)
    after = project.compute().predictions().set_index(["path", "model"]).filter(like="score_")
    pd.testing.assert_frame_equal(
        before.loc["ana/up_0.wav"], after.loc["ana/up_0.wav"], check_exact=True
    )
    assert not np.allclose(before.loc["ben/up_0.wav"], after.loc["ben/up_0.wav"], atol=0)


def test_a_search_finds_the_setting_that_works(tmp_path):
    searching = QUICK | {"search": {"pca": [1, 10]}, "augment": [{"speed": 0.9}, {"speed": 1.1}]}
    corpus = write_corpus(tmp_path / "corpus", labels=("up", "down", "low", "high"))
    project = Project(tmp_path, corpus, models=[searching]).compute()
    assert vocablo.load(project.results / "models" / "quick").about["choices"] == ["pca = 10"]
    assert project.accuracy("quick") > 0.95


def test_reduced_matrices_are_centred_on_training_rows_alone(tmp_path):
    project = Project(tmp_path, write_corpus(tmp_path / "corpus")).compute()
    table = project.table("reduced/quick/speaker_independent/fold-1.parquet")
    assert set(table.id[table.split == "test"].str[:3]) == {"ben"}
    components = table.filter(like="pc")
    assert components.shape == (36, 10)
    assert (
        components[table.split == "train"].mean().abs().max() < 1e-4 < components.mean().abs().max()
    )


@pytest.mark.parametrize(("speakers", "takes"), [(1, 1), (1, 4), (2, 1)])
def test_tiny_corpora_still_give_a_model(tmp_path, speakers, takes):
    corpus = write_corpus(tmp_path / "corpus", ["ana", "ben"][:speakers], takes=takes)
    protocols = ["speaker_independent", "speaker_dependent"]
    project = Project(tmp_path, corpus, models=["classic", "mfcc_svm"], protocols=protocols)
    summary = project.compute().summary().set_index(["model", "protocol"])
    for name in ("classic", "mfcc_svm"):
        recogniser = vocablo.load(project.results / "models" / name)
        assert recogniser.predict(word("down", "ana", 9), RATE, closed_set=True).label == "down"
        assert summary.n[name].tolist() == [6 * (speakers > 1), 12 * (takes > 1)]
    assert summary.note[summary.n == 0].str.contains("Not measurable").all()


def test_figures_without_speakers_are_not_called_speaker_independent(tmp_path):
    corpus = write_corpus(tmp_path / "corpus") | {"pattern": "{folder}/{label}_{take}.wav"}
    project = Project(tmp_path, corpus).compute()
    assert project.summary().protocol.tolist() == ["random_folds"]
    description = json.loads((project.results / "models/quick/model.json").read_text())
    assert description["accuracy"]["protocol"] == "random_folds"


def test_a_given_split_says_that_it_shares_speakers(tmp_path):
    corpus = write_corpus(tmp_path / "corpus")
    for path in list((tmp_path / "corpus").glob("*/*.wav")):
        path.rename(path.with_stem(f"{path.stem}_{'test' if path.stem[-1] == '0' else 'train'}"))
    corpus["pattern"] = "{speaker}/{label}_{take}_{split}.wav"
    (row,) = Project(tmp_path, corpus, protocols=["given_split"]).compute().summary().itertuples()
    assert row.n == 12
    assert "not the accuracy on new speakers" in row.note


def test_a_quadratic_classifier_refuses_before_any_job(tmp_path, monkeypatch):
    monkeypatch.setattr("vocablo.classifiers.lda.Lda.row_limit", 30)
    with pytest.raises(VocabloError, match=r"at most 30 training rows.*gives it 36"):
        Project(tmp_path, write_corpus(tmp_path / "corpus")).plan()


def test_own_methods_are_evaluated_and_say_that_they_are_not_saved(tmp_path):
    source = tmp_path / "my_features.py"
    source.write_text(
        "import numpy as np\n"
        "def crossings(signal, rate, parts):\n"
        "    return [np.diff(part > 0).mean() for part in np.array_split(signal, parts)]\n"
    )
    own = {
        "name": "own",
        "features": [{"function": {"path": "my_features.crossings", "parameters": {"parts": 3}}}],
        "classifier": {
            "sklearn": {
                "path": "sklearn.ensemble.ExtraTreesClassifier",
                "parameters": {"n_estimators": 9},
            }
        },
    }
    project = Project(tmp_path, write_corpus(tmp_path / "corpus"), models=[own])
    assert "own: evaluated, but not saved" in project.run().stdout
    assert project.accuracy("own") > 0.9
    with pytest.raises(VocabloError, match="not saved"):
        vocablo.load(project.results / "models" / "own")
    source.write_text(source.read_text().replace("np.diff(part > 0).mean()", "np.inf"))
    assert "has to return 3 finite numbers" in project.run(status=None).stderr


def test_without_speakers_the_folds_keep_their_count_and_their_groups(tmp_path):
    corpus = write_corpus(tmp_path / "corpus") | {"pattern": "{session}/{label}_{take}.wav"}
    protocols = [{"speaker_independent": {"group_by": "session"}}, {"random_folds": {"folds": 3}}]
    project = Project(tmp_path, corpus, protocols=protocols).compute(figures=True)
    table = project.predictions()
    assert table.groupby("protocol").fold.nunique().to_dict() == {
        "held_out_groups": 4,
        "random_folds": 3,
    }
    grouped = table[table.protocol == "held_out_groups"]
    assert set(grouped.path.str.split("/").str[0].groupby(grouped.fold).nunique()) == {1}
    page = (project.results / "report" / "index.html").read_text("utf-8")
    assert "of held-out recordings" in page
    assert "New speakers" not in page and "remove corpus.unconfirmed_speakers" not in page


def test_some_label_has_to_be_a_word(tmp_path):
    corpus = write_corpus(tmp_path / "corpus", labels=["up", "down"], takes=1)
    with pytest.raises(VocabloError, match="other_labels: lists every label"):
        Project(tmp_path, corpus, refusal={"other_labels": ["up", "down"]}).plan()
