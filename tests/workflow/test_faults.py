"""Whatever ends a run, the same command finishes it with the same results."""

import contextlib
import os
import random
import resource
import signal
import subprocess
import time

import psutil
import pytest

from support.voices import write_corpus
from support.workflow import VOCABLO, Project
from vocablo.errors import VocabloError
from vocablo.workflow.folders import Folders


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "work", write_corpus(tmp_path / "corpus"))


def start(project):
    return subprocess.Popen(
        [*VOCABLO, "run", project.write()],
        cwd=project.folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        # A shell's background jobs, and so their children, ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def wait_for(process, find):
    while not (found := find()):
        assert process.poll() is None, process.stdout.read()
        time.sleep(0.005)
    return found


def wait_for_stage(process, project, stage):
    wait_for(process, lambda: list(project.results.glob(f"logs/{stage}/*.log")))


def assert_recovers(project):
    project.run()
    fresh = Project(project.folder.with_name("fresh"), **project.config).compute()
    assert project.published() == fresh.published()
    assert (project.results / "report" / "index.html").exists()


def test_kill_and_ctrl_c(project):
    process = start(project)
    wait_for_stage(process, project, "features")
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()

    process = start(project)
    wait_for_stage(process, project, "evaluate")
    os.killpg(process.pid, signal.SIGINT)
    told = process.communicate()[0]
    assert process.returncode != 0
    assert "Interrupted" in told
    assert "Traceback" not in told
    assert_recovers(project)


@pytest.mark.system
def test_kills_at_random_moments_that_leave_jobs_running(project):
    rng = random.Random(0)
    for stage in ("signals", "manifest", "reduce", "train", "report"):
        process = start(project)
        wait_for_stage(process, project, stage)
        time.sleep(rng.uniform(0, 0.3))
        process.kill()
        process.wait()
    assert_recovers(project)


def test_a_killed_job_is_explained(project):
    process = start(project)

    def is_signals_job(command):
        return command[1:2] == ["-P"] and "logs/signals/" in command[3]

    def signals_jobs():
        with contextlib.suppress(psutil.NoSuchProcess):
            children = psutil.Process(process.pid).children(recursive=True)
            return [child for child in children if is_signals_job(child.cmdline())]

    wait_for(process, signals_jobs)[0].kill()
    told = process.communicate()[0]
    assert "Error in signals" in told
    assert "memory" in told
    assert_recovers(project)


def test_a_write_that_fails_half_way_is_not_taken_as_done(project):
    def nearly_full():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    told = project.run(status=None, preexec_fn=nearly_full).stderr
    assert "File too large" in told
    assert not list(project.results.glob("cache/signals/*"))
    assert_recovers(project)


def test_a_second_run_is_refused_while_one_is_alive(project):
    with Folders(project.results).lock():
        assert "Another run is using" in project.run(status=None).stderr
    assert not project.ran


def test_other_peoples_files_are_never_touched(tmp_path):
    corpus = write_corpus(tmp_path / "corpus")
    theirs = ["models/quick/notes.txt", "features/mfcc/_mine.csv", "signals/a.txt", "cache/x"]
    for name in theirs:
        (tmp_path / "corpus" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "corpus" / name).write_text("mine")
    before = {
        path: path.read_bytes() for path in (tmp_path / "corpus").rglob("*") if path.is_file()
    }
    project = Project(tmp_path, corpus, results="corpus").compute()
    project.config["models"] = [{"name": "other", "features": ["zcr"], "classifier": "lda"}]
    project.compute()
    assert not list((project.results / "features" / "mfcc").glob("*.parquet"))
    assert {path: path.read_bytes() for path in before} == before


def test_a_file_in_the_way_is_named_and_kept(project):
    theirs = project.results / "evaluation" / "summary.csv"
    theirs.parent.mkdir(parents=True)
    theirs.write_text("mine")
    with pytest.raises(VocabloError, match=r"summary\.csv is in the way"):
        project.compute()
    assert theirs.read_text() == "mine"
