"""Models are kept, old results do not pass for current, and planning only reads."""

import errno
import fcntl
import json
import shutil
from argparse import Namespace
from pathlib import Path
from unittest.mock import Mock

import pytest

from support.voices import write_corpus
from support.workflow import Project, command
from vocablo.cli import clean
from vocablo.errors import VocabloError
from vocablo.workflow import corpus_jobs
from vocablo.workflow.config import Experiment
from vocablo.workflow.folders import Folders
from vocablo.workflow.pipeline import conda_digest, plan_experiment
from vocablo.workflow.plan import Plan

OTHER = {"name": "other", "features": ["zcr"], "classifier": "lda"}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "work", write_corpus(tmp_path / "corpus", takes=1)).compute()


def model_files(project):
    return {name: item for name, item in project.published().items() if "models/quick" in name}


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_a_model_that_leaves_the_config_is_kept(project):
    before = model_files(project)
    project.config["models"] = [OTHER]
    assert "models/quick is not in this config" in project.run("--dry-run").stderr
    assert model_files(project.compute()) == before != {}


@pytest.mark.parametrize("same_names", [False, True])
def test_another_corpus_does_not_replace_a_model(project, tmp_path, same_names):
    before = project.published()
    second = write_corpus(tmp_path / "second", ["eva", "fay", "gus", "hal"], takes=1)
    if same_names:
        for old, new in zip(
            ["eva", "fay", "gus", "hal"], ["ana", "ben", "cai", "dov"], strict=True
        ):
            (tmp_path / "second" / old).rename(tmp_path / "second" / new)
    project.config["corpus"] = second
    with pytest.raises(VocabloError, match="trained on another corpus"):
        project.compute()
    assert project.published() == before
    shutil.rmtree(project.results / "models" / "quick")
    assert model_files(project.compute()).items() - before.items()


def test_a_corpus_that_moved_and_grew_is_the_same_corpus(project, tmp_path):
    before = model_files(project)
    project.config["corpus"] = write_corpus(tmp_path / "moved", takes=2)
    assert model_files(project.compute()) != before


def test_results_of_format_1_are_taken_over_and_their_models_kept(project):
    ledgers = project.results / ".vocablo" / "published"
    areas = {"corpus": {}, "features": {}, "results": {}}
    for path in list(ledgers.iterdir()):
        place = path.stem.split("~")[0].replace("signals", "corpus")
        areas.get(place, areas["results"]).update(json.loads(path.read_text())["files"])
        path.unlink()
    for area, files in areas.items():
        (ledgers / f"{area}.json").write_text(json.dumps({"key": "old", "files": files}))
    before = project.published()
    assert project.compute().published() == before


def test_after_a_failed_run_nothing_old_passes_for_current(project, tmp_path):
    before = project.published()
    spoilt = {path: path.read_bytes() for path in (tmp_path / "corpus").glob("[ab]*/*.wav")}
    for path in spoilt:
        path.write_text("not audio")
    assert "over a fifth" in project.run(status=None).stderr
    left = project.published()
    assert {name.split("/")[0] for name in left} == {"corpus", "models"}
    assert left["corpus/rejected.csv"].count(b"not audio") == len(spoilt)
    assert left.pop("models/quick/OUT-OF-DATE.txt")
    assert left["models/quick/arrays.npz"] == before["models/quick/arrays.npz"]
    for path, content in spoilt.items():
        path.write_bytes(content)
    assert model_files(project.compute()).items() <= before.items()
    assert project.published().keys() >= {"evaluation/summary.csv"}


def test_a_dry_run_writes_nothing_and_the_real_one_mends(project):
    project.compute(figures=True)
    before = project.published()
    samples = next(project.results.glob("signals/*/samples.f32"))
    samples.write_bytes(bytes(samples.stat().st_size))
    state = snapshot(project.results)
    assert "samples.f32 was altered" in project.run("--dry-run").stdout
    project.run("--dag")
    assert snapshot(project.results) == state
    project.run("corpus")
    assert samples.read_bytes() == before[samples.relative_to(project.results).as_posix()]


def test_clean_keeps_the_work_of_analyses(project):
    project.config["report"] = {"analyses": ["learning_curve", "speaker_gap"]}
    for job in project.compute().plan().jobs.values():
        job.save(Folders(project.results))
    del project.config["report"]
    command("clean", project.write(), cwd=project.folder)
    assert len(list(project.results.glob("cache/analysis/*"))) == 1
    assert len(list(project.results.glob("cache/evaluate/*"))) == 2


def test_clean_scans_a_corpus_once(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    monkeypatch.setattr(corpus_jobs, "scan", scan := Mock(wraps=corpus_jobs.scan))
    clean.run(Namespace(configs=[Path(project.write())]))
    assert scan.call_count == 1


@pytest.mark.parametrize("arguments", [("export", "out"), ("try",), ("predict", "a.wav")])
def test_every_command_that_takes_a_model_says_that_it_is_old(tmp_path, arguments):
    (tmp_path / "OUT-OF-DATE.txt").write_text("It is old.\n")
    done = command(arguments[0], tmp_path, *arguments[1:], status=2)
    assert done.stderr.startswith("Note: It is old.\nError:")


def test_under_conda_keys_follow_its_libraries_and_not_the_hosts(project, monkeypatch):
    from vocablo.workflow import code

    def keys(environment, host):
        monkeypatch.setattr(code, "library_version", lambda _: host)
        code.code_digest.cache_clear()
        code._digest_of.cache_clear()
        plan = Plan(Folders(project.results), environment)
        plan_experiment(plan, Experiment.read(project.config))
        code.code_digest.cache_clear()
        code._digest_of.cache_clear()
        return set(plan.jobs)

    assert keys(conda_digest(), "1") == keys(conda_digest(), "2")
    assert not keys(conda_digest(), "1") & keys("other pins", "1")
    assert not keys("", "1") & keys("", "2")


def test_a_damaged_ledger_is_named(project):
    (project.results / ".vocablo" / "published" / "results.json").write_text("")
    assert "results.json is damaged" in project.run(status=None).stderr


def test_a_working_directory_that_cannot_be_written_is_explained(project):
    # Permissions do not bind root, so a file stands in the way.
    (project.folder / ".snakemake").write_text("")
    assert "Run from another folder" in project.run(status=2).stderr


@pytest.mark.filterwarnings("ignore")
def test_the_lock_works_where_the_file_system_has_no_flock(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(fcntl, "flock", refuse)
    with Folders(tmp_path).lock(), pytest.raises(VocabloError, match="Another run"):
        Folders(tmp_path).lock()
    Folders(tmp_path).lock().close()


def test_the_users_own_profile_wins_over_ours(project, tmp_path, monkeypatch):
    own = tmp_path / "settings" / "snakemake" / "slurm"
    own.mkdir(parents=True)
    (own / "config.yaml").write_text("config: [batch=from_my_profile]")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))
    assert "from_my_profile" in project.run("-n", "--profile", "slurm", status=None).stderr
