"""Carrying out one planned job."""

import importlib
import json
import os
import resource
import sys
import time
import traceback
from pathlib import Path

from vocablo.core.garbage import collect_rarely
from vocablo.errors import VocabloError
from vocablo.workflow.folders import Folders
from vocablo.workflow.plan import PlannedJob
from vocablo.workflow.stages.job import Job
from vocablo.workflow.terminal import FAILURE_MARK, SUCCESS_MARK

_THREAD_VARIABLES = ("OMP", "OPENBLAS", "MKL", "GOTO", "NUMBA")


def prepare_process(log: str) -> None:
    """Before any library is imported."""
    # A threaded BLAS rounds differently for each number of threads. Stages use thread pools.
    os.environ.update({f"{name}_NUM_THREADS": "1" for name in _THREAD_VARIABLES})
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"
    # Figures use the bundled font, so there is no need to list the system's.
    os.environ["MPL_IGNORE_SYSTEM_FONTS"] = "1"
    # A worker's home and the installation may both be read-only.
    for variable in ("NUMBA_CACHE_DIR", "MPLCONFIGDIR"):
        os.environ.setdefault(variable, str((_folders(log).state / "libraries").resolve()))
    collect_rarely()


def run_logged(log: str, threads: int) -> int:
    """The job that ``log`` names. Prints how it went, and returns the exit status."""
    folders, status = _folders(log), 1
    try:
        planned = PlannedJob.load(folders.description(log.removesuffix(".log")))
        print(planned.id, flush=True)
        execute(folders, planned, threads)
    except VocabloError as error:
        print(f"{FAILURE_MARK}{error}")
    except KeyboardInterrupt:
        print(f"{FAILURE_MARK}Interrupted.")
    except Exception as error:
        traceback.print_exc(file=sys.stdout)
        print(f"{FAILURE_MARK}{type(error).__name__}: {error}")
    else:
        kilobytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        megabytes = kilobytes >> (20 if sys.platform == "darwin" else 10)
        print(f"{time.process_time():.2f} s of processor time, {megabytes} MB at most")
        print(SUCCESS_MARK, end="")
        status = 0
    sys.stdout.flush()
    return status


def _folders(log: str) -> Folders:
    return Folders(Path(log).parents[2])


def execute(folders: Folders, planned: PlannedJob, threads: int) -> None:
    spec = json.loads(planned.spec)
    inputs = {role: list(map(folders.output, jobs)) for role, jobs in planned.inputs.items()}
    stage = importlib.import_module(f"vocablo.workflow.stages.{planned.stage}")
    if planned.stage == "publish":
        stage.run(Job(spec | {"key": planned.key}, inputs, folders.results))
        return
    with folders.replacing(folders.output(planned.id)) as draft:
        draft.mkdir()
        stage.run(Job(spec, inputs, draft, threads))
