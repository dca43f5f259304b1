"""A forked job behaves as the process that Snakemake started would have."""

import os
import re
import subprocess
import sys

import psutil
import pytest

from support.voices import write_corpus
from support.workflow import Project
from vocablo.workflow.folders import Folders
from vocablo.workflow.nursery import AVAILABLE, nursery
from vocablo.workflow.stages import launch
from vocablo.workflow.terminal import FAILURE_MARK

pytestmark = pytest.mark.skipif(not AVAILABLE, reason="Only Linux forks its jobs")


@pytest.fixture
def job(tmp_path):
    """Its log, and its description: a pipe, at which it waits until the test has written."""
    folders, name = Folders(tmp_path), "signals/0123456789abcdef"
    description = folders.description(name)
    description.parent.mkdir(parents=True)
    os.mkfifo(description)
    return folders.log(name), description


def request(log):
    command = [sys.executable, "-P", launch.__file__, log, "1"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def nursery_process():
    children = psutil.Process().children()
    # Another test's ended child has no command line.
    commands = {child: child.as_dict(["cmdline"], ad_value=[])["cmdline"] for child in children}
    (found,) = (child for child in children if "vocablo.workflow.nursery" in commands[child])
    return found


def test_a_job_ends_with_its_requester_and_the_nursery_with_the_run(job):
    log, description = job
    with nursery({}), request(log) as requester, description.open("w"):
        parent = nursery_process()
        (forked,) = parent.children()
        requester.kill()
        forked.wait(timeout=30)
        assert parent.is_running()
    assert not parent.is_running()
    assert "VOCABLO_NURSERY" not in os.environ


def test_a_job_that_is_killed_fails_and_the_next_one_still_runs(job):
    log, description = job
    with nursery({}):
        with request(log) as requester, description.open("w"):
            (forked,) = nursery_process().children()
            forked.kill()
            assert requester.wait() == 1
        with request(log) as requester:
            description.write_text("not a job")
            assert FAILURE_MARK in requester.communicate()[0]
            assert requester.returncode == 1


def test_a_jobs_processor_time_counts_as_the_runs(tmp_path):
    project = Project(tmp_path, write_corpus(tmp_path / "corpus"))
    before = os.times()
    project.run()
    after = os.times()
    logs = "".join(log.read_text() for log in project.results.glob("logs/*/*.log"))
    jobs = sum(map(float, re.findall(r"([\d.]+) s of processor time", logs)))
    assert sum(after[2:4]) - sum(before[2:4]) > jobs > 0
