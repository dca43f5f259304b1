"""A run's start and its failures, from Snakemake's log: in a module, its hooks are never called."""

from __future__ import annotations

import atexit
import logging
import shutil
import signal
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from snakemake.logging import logger

from vocablo.workflow.folders import Folders
from vocablo.workflow.terminal import Terminal, failures


class Events(logging.Handler):
    def __init__(
        self, workflow: Any, folders: Folders, terminal: Terminal, begin: Callable[[], None]
    ) -> None:
        """``begin`` is called with the results locked, when jobs are about to run for real."""
        super().__init__()
        self._workflow, self._folders = workflow, folders
        self._terminal, self._begin = terminal, begin
        self.held: ExitStack | None = None
        #: The log of each job that failed, with what the scheduler said of it.
        self._failed: dict[Path, str] = {}
        self._interrupted = False
        logger.addHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        facts, workflow = vars(record), self._workflow
        if facts.get("event") == "run_info" and not (workflow.dryrun or workflow.touch):
            with self._terminal.plainly():
                self._start()
        elif facts.get("event") == "job_error":
            for log in facts["log"][:1]:
                self._failed.setdefault(Path(log), "")

    def explain(self) -> None:
        if self._interrupted:
            self._terminal.end("Interrupted. The same command goes on from here.")
        elif causes := failures(self._failed):
            self._terminal.end("\n".join(["", *causes]))

    def _start(self) -> None:
        if self.held:
            return
        self.held = self._folders.lock()
        # Waits for the nursery, whose jobs would otherwise not count in the processor time.
        atexit.register(self.held.close)
        shutil.rmtree(self._folders.scratch, ignore_errors=True)
        self._terminal.begin(self._folders)
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, self._interrupt)
        if not self._workflow.local_exec:
            self._hear_scheduler(self._workflow.scheduler._executor)
        self._begin()

    def _interrupt(self, *_: object) -> None:
        self._interrupted = True
        raise KeyboardInterrupt

    def _hear_scheduler(self, executor: Any) -> None:
        """Snakemake drops the scheduler's reason when the job is a group."""
        original = executor.print_job_error

        def print_job_error(info: Any, msg: str | None = None, **details: Any) -> None:
            self._failed |= dict.fromkeys(map(Path, info.job.log), msg or "")
            if msg and info.job.is_group():
                logger.error(msg)
            original(info, msg, **details)

        executor.print_job_error = print_job_error
