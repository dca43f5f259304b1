"""The grid: its models, its reruns, and a choice among them that no test speaker touches."""

import json
import re

import numpy as np
import pandas as pd
import pytest
import soundfile

from support.voices import RATE, word, write_corpus
from support.workflow import Project
from vocablo.errors import VocabloError
from vocablo.evaluation.conditions import under_conditions
from vocablo.evaluation.cross_validation import cross_validate
from vocablo.evaluation.nested import best_of, inner_counts, inner_scores, picked
from vocablo.training.dataset import Dataset
from vocablo.training.protocols import SpeakerIndependent
from vocablo.workflow.config import Experiment

MODEL = {"features": ["mfcc"], "classifier": "lda"}


def read(**grid):
    return Experiment.read({"corpus": {"path": ".", "pattern": "{label}.wav"}, "grid": grid}).grid


def table(project, name):
    return pd.read_csv(project.results / "grid" / f"{name}.csv")


def test_a_setting_is_crossed_only_with_the_models_that_have_it():
    vary = {"classifier": ["lda", "svm"], "svm.C": ["1", "10"], "features": ["lpc", ["lpc", "zcr"]]}
    grid = read(vary=vary, baseline={"svm.C": "10", "features": ["lpc", "zcr"]})
    assert [tuple(cell.values.values()) for cell in grid.cells] == [
        (classifier, cost, features)
        for classifier, cost in (("lda", ""), ("svm", "1"), ("svm", "10"))
        for features in ("lpc", "lpc+zcr")
    ]
    costs = [getattr(cell.spec.candidates[0].classifier, "C", None) for cell in grid.cells]
    assert (costs, grid.baseline) == ([None, None, 1, 1, 10, 10], 5)


def test_a_setting_reaches_every_member_and_copy_of_a_preset():
    vary = {"lda.shrinkage": [0.5], "augment.noise_db": [3], "signals.rate": [8000]}
    (cell,) = read(model="classic", vary=vary).cells
    members = cell.spec.candidates
    assert [member.classifier.shrinkage for member in members] == [0.5] * len(members)
    assert {copy.noise_db for member in members for copy in member.augment} == {3}
    assert cell.signals.rate == 8000


@pytest.mark.parametrize(
    ("grid", "said"),
    [
        ({"vary": {}}, "is empty"),
        ({"vary": {"pca": []}}, "1 to 200"),
        ({"vary": {"pca": list(range(1, 202))}}, "1 to 200"),
        ({"vary": {"pcs": [1]}}, "Did you mean 'pca'"),
        ({"vary": {"svm.C": [1]}}, "grid.vary.svm.C: unknown key"),
        ({"vary": {"augment.speed": [1.1]}}, "augment.speed: unknown key"),
        ({"vary": {"lda.shrinkag": [0.1]}}, "Did you mean 'shrinkage'"),
        ({"vary": {"signals.rat": [8000]}}, "Did you mean 'rate'"),
        ({"vary": {"signals.mono": [False]}}, "cannot be varied"),
        ({"vary": {"pca": [1]}, "baseline": "mine"}, "has no 'mine'"),
        ({"vary": {"pca": [1]}, "baseline": {"pca": 2}}, "has no '2'"),
        ({"vary": {"pca": [1]}, "baseline": {"scale": True}}, "is not varied"),
    ],
)
def test_a_wrong_grid_is_explained(grid, said):
    with pytest.raises(VocabloError, match=said):
        read(model=MODEL, **grid)


def test_unequal_classes_are_picked_for_by_balanced_accuracy():
    neglects, finds, unsplit = [[90, 0], [90, 10]], [[72, 8], [90, 10]], [[0, 0], [0, 0]]
    counts = np.array([[neglects, unsplit], [finds, unsplit]])
    assert inner_scores(counts, balanced=True)[:, 0] == pytest.approx([0.5, 0.8])
    assert best_of(inner_scores(counts, balanced=False)).tolist() == [0, 0]
    assert best_of(inner_scores(counts, balanced=True)).tolist() == [1, 0]


def test_the_grid_finds_what_works_and_reruns_only_what_is_new(tmp_path):
    vary = {"features": ["duration", "mfcc"], "pca": [1, 2, 10]}
    grid = {"model": MODEL, "vary": vary, "baseline": "quick"}
    protocols = [{"speaker_independent": {"folds": 2, "repeats": 2}}]
    project = Project(tmp_path, write_corpus(tmp_path / "corpus"), grid=grid, protocols=protocols)
    summary = table(project.compute(), "summary").set_index("model")
    assert project.ran["train"] == 1
    assert summary.accuracy[summary.features == "duration"].max() < 0.6
    assert summary.accuracy["pick_the_best"] > 0.9
    choices, answers = table(project, "choices"), table(project, "recordings").set_index("model")
    assert set(choices.features[choices.picked == 1]) == {"mfcc"}
    assert answers.groupby("model").correct.mean().to_dict() == pytest.approx(
        summary.accuracy.to_dict()
    )
    same = answers.loc["features=mfcc, pca=10"]
    assert same.confidence.tolist() == pytest.approx(answers.loc["quick"].confidence.tolist())
    expected = (summary.accuracy - summary.accuracy["quick"]).drop("quick")
    assert summary.difference.dropna().to_dict() == pytest.approx(expected.to_dict())
    chosen = answers.reset_index().merge(choices.query("picked == 1")[["model", "fold"]])
    columns = ["repetition", "id", "predicted", "confidence"]
    assert sorted(map(tuple, chosen[columns].values)) == sorted(
        map(tuple, answers.loc["pick_the_best"][columns].values)
    )
    (section,) = project.results.glob("cache/design_section/*/section.json")
    assert [block["kind"] for block in json.loads(section.read_text())["blocks"]][:4] == [
        *("text", "text", "figure", "table")
    ]
    vary["pca"] = [10, 1, 3]
    ran = project.compute().ran
    assert (ran["grid_cell"], ran["features"], ran["evaluate"]) == (2, 0, 0)


def test_a_grid_alone_says_how_it_was_tested_and_what_it_scored(tmp_path):
    grid = {"model": MODEL, "vary": {"pca": [1, 8]}}
    project = Project(tmp_path, write_corpus(tmp_path / "corpus"), models=[], grid=grid)
    told = project.run("--cores", 1).stdout
    accuracy = table(project, "summary").set_index("model").accuracy["pick_the_best"]
    assert re.search(rf"pick_the_best +speaker_independent +36 +{accuracy:.1%}", told)
    methods = (project.results / "report" / "methods.tex").read_text()
    assert "leaving out one speaker at a time" in methods and "jackknife over speakers" in methods
    assert methods.count("13 mel") == methods.count("by linear discriminant analysis") == 1


def test_a_fold_picks_without_its_test_speaker(tmp_path):
    grid = {"model": MODEL, "vary": {"pca": [1, 8], "signals.rate": [4000]}}
    project = Project(tmp_path, write_corpus(tmp_path / "corpus"), models=[], grid=grid)
    before = table(project.compute(), "choices").set_index("fold").inner_score
    for path in (tmp_path / "corpus" / "ana").iterdir():
        soundfile.write(path, word("high", "someone else", path.name), RATE)
    after = table(project.compute(), "choices").set_index("fold").inner_score
    assert after[0].tolist() == before[0].tolist()
    assert all(after[fold].tolist() != before[fold].tolist() for fold in (1, 2, 3))
    rates = {
        json.loads(p.read_text())["rate"]
        for p in project.results.glob("cache/signals/*/index.json")
    }
    assert rates == {4000, RATE}


def test_shuffled_labels_score_chance_although_the_highest_model_does_not(tmp_path):
    corpus = write_corpus(tmp_path / "corpus", "abcdef", ("up", "down"), takes=6)
    project = Project(tmp_path, corpus, conditions=[{"noise_db": 10}]).compute()
    plan = project.plan()
    job = next(job for job in plan.jobs.values() if job.stage == "under_conditions")
    inputs = {role: list(map(plan.folders.output, ids)) for role, ids in job.inputs.items()}
    data, noisy = Dataset(inputs), [Dataset.of(inputs, "0")]
    specs = [cell.spec for cell in read(model=MODEL, vary={"pca": [1, 3, 9, 27]}).cells]
    protocol, rng, scores = SpeakerIndependent(folds=2), np.random.default_rng(0), []
    for _ in range(20):
        data.targets = rng.permutation(data.targets)
        tested = [cross_validate(spec, data, protocol.split(data.columns)) for spec in specs]
        counts = np.stack([inner_counts(spec, data, protocol) for spec in specs])
        pick = picked(tested, best_of(inner_scores(counts, balanced=False)))
        heard = under_conditions(specs[2], data, noisy, protocol, threads=1, cached={})[0, 0]
        answers = [pick.predicted, heard.argmax(axis=1), *(item.predicted for item in tested)]
        of_pick, in_noise, *each = np.mean(np.equal(answers, data.targets), axis=1)
        scores.append([of_pick, in_noise, max(each)])
    of_pick, in_noise, highest = np.mean(scores, axis=0)
    # The standard error of 1,440 guesses is 0.013.
    assert [of_pick, in_noise] == pytest.approx([0.5, 0.5], abs=0.035)
    assert highest > of_pick + 0.03


def test_a_corpus_that_cannot_be_split_is_said_to_be_so(tmp_path):
    corpus, grid = (
        write_corpus(tmp_path / "corpus", ["ana"]),
        {"model": MODEL, "vary": {"pca": [2]}},
    )
    project = Project(tmp_path, corpus, grid=grid, conditions=[{"telephone": True}]).compute()
    for design in ("grid", "conditions"):
        (note,) = pd.read_csv(project.results / design / "summary.csv").note
        assert "only one speaker" in note
