"""One invocation of the workflow: all that the Snakefile and the rules ask of Python."""

from __future__ import annotations

import shlex
import sys
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, ClassVar

from snakemake.io import directory
from snakemake.ioflags import update

from vocablo.core.garbage import collect_rarely
from vocablo.core.installation import PACKAGE, SNAKEFILE
from vocablo.errors import VocabloError
from vocablo.workflow.changes import Changes
from vocablo.workflow.config import Experiment, results_folder
from vocablo.workflow.events import Events
from vocablo.workflow.folders import KEY_PATTERN, Folders
from vocablo.workflow.given_config import given_config
from vocablo.workflow.nursery import AVAILABLE, nursery
from vocablo.workflow.pipeline import conda_digest, plan_downloads, plan_experiment, with_analyses
from vocablo.workflow.plan import Plan, PlannedJob
from vocablo.workflow.terminal import Terminal, summary

Paths = Callable[[Any], list[str]]
#: Otherwise glibc hands each large temporary array back to the system, and faults it in again.
_ALLOCATOR = {"MALLOC_TRIM_THRESHOLD_": "64000000", "MALLOC_MMAP_THRESHOLD_": "32000000"}
_WILDCARDS = {"model": "[^/]+", "key": KEY_PATTERN} | dict.fromkeys(
    ("family", "batch", "protocol", "analysis"), r"\w+"
)


class Run:
    """Plans when Snakemake asks for inputs, and writes only once Snakemake says that it starts."""

    #: ``vocablo run`` puts a terminal with a progress bar here.
    terminal: ClassVar[Terminal] = Terminal()

    def __init__(self, workflow: Any, config: Mapping[str, Any], checkpoints: Any) -> None:
        collect_rarely()
        self._workflow, self._checkpoints = workflow, checkpoints
        #: False inside a user's workflow.
        self.is_main = Path(workflow.main_snakefile).resolve() == SNAKEFILE
        self._changes: Changes | None = None
        #: The outputs of the rule that publishes each place, as patterns.
        self._outputs: dict[str, list[str]] = defaultdict(list)
        self._whole = False
        methods = {method.name for method in workflow.deployment_settings.deployment_method}
        with self.terminal.plainly():
            self._raw = given_config(workflow, config, self.is_main)
            self._folders = Folders(results_folder(self._raw))
            self._plan = Plan(self._folders, conda_digest() if "CONDA" in methods else "")
            if workflow.is_main_process:
                self._downloads = plan_downloads(self._plan, Experiment.read(self._raw))
                self.terminal.ending = self._ending
                self.events = Events(workflow, self._folders, self.terminal, self._begin)
        python = "python" if methods & {"CONDA", "APPTAINER"} else sys.executable
        # -P keeps the launcher's neighbours from shadowing libraries.
        launch = shlex.join([python, "-P", str(PACKAGE / "workflow" / "stages" / "launch.py")])
        launch = launch.replace("{", "{{").replace("}", "}}")
        # A user's workflow, like a deployment method, may give jobs an environment of their own.
        self._wants_nursery = AVAILABLE and self.is_main and not methods
        variables = " ".join(f"{name}={value}" for name, value in _ALLOCATOR.items())
        #: Every rule's shell command. The log's name says which job it is.
        self.command = f"{variables} {launch} {{log:q}} {{threads}} > {{log:q}} 2>&1"
        #: Each retry asks for twice as much.
        self.resources = {
            "mem_mb": lambda w, attempt: self._job(w.key).cost.mem_mb << (attempt - 1),
            "runtime": lambda w, attempt: self._job(w.key).cost.minutes << (attempt - 1),
        }

    def cached(self, pattern: str) -> Any:
        """A job's output folder. Its key covers the inputs, settings and code."""
        return directory(self._constrained(self._folders.output(pattern)))

    def public_file(self, place: str, name: str = "") -> Any:
        """Flagged so that Snakemake does not delete it first: it may not be ours."""
        path = self._folders.results / place / name
        self._outputs[place].append(str(path))
        return update(self._constrained(path))

    def public_folder(self, place: str) -> Any:
        return directory(self.public_file(place))

    def log(self, pattern: str) -> str:
        return self._constrained(self._folders.log(pattern))

    def threads(self, wildcards: Any) -> int:
        return self._job(wildcards.key).cost.threads

    def made_by(self, *stages: str) -> Paths:
        """Those of a job's inputs that come from these stages."""
        return lambda wildcards: self._inputs(self._job(wildcards.key), stages)

    def source_of(self, pattern: str) -> Paths:
        """The cached folders that a public place is filled from."""

        def paths(wildcards: Any) -> list[str]:
            # A cluster's worker only reads public files.
            if not self._workflow.is_main_process:
                return []
            place, changes = pattern.format(**wildcards), self._planned()
            if place not in self._plan.places:
                with self.terminal.plainly():
                    made = ", ".join(self._plan.places)
                    raise VocabloError(f"This config does not make {place}. It makes {made}.")
            if place in changes.stale:
                # Snakemake would take a file that exists as current, whatever its source.
                self._workflow.dag.forcefiles.update(self._public_paths(place))
            return self._inputs(self._plan.places[place])

        return paths

    def why(self, pattern: str) -> Callable[..., str]:
        # Snakemake reruns a job when a parameter changes, unless that is derived from its output.
        return lambda wildcards, output: (self._changes.stale if self._changes else {}).get(
            pattern.format(**wildcards), "it was asked for"
        )

    def results(self, *tops: str) -> Paths:
        """The public paths in these folders, or all of them."""

        def paths(_: Any) -> list[str]:
            self._planned()
            self._whole |= not tops
            places = (p for p in self._plan.places if not tops or p.partition("/")[0] in tops)
            return [path for place in places for path in self._public_paths(place)]

        return paths

    def succeed(self) -> None:
        self.terminal.end(self._ending(), success=True)

    def _planned(self) -> Changes:
        for job in self._downloads:
            self._checkpoints.download.get(key=job.key)
        if self._changes is None:
            with self.terminal.plainly():
                raw, targets = self._raw, self._workflow.dag_settings.targets
                if "analyses" in targets:
                    raw = with_analyses(raw)
                plan_experiment(self._plan, Experiment.read(raw))
                self._changes = changes = Changes(self._plan)
            self._workflow.dag.forcefiles.update(map(str, changes.spoilt))
            kept = (f"{place} is not in this config, and is kept." for place in changes.kept)
            for note in (*self._plan.notes, *kept):
                self.terminal.say(f"Note: {note}")
            if self.events.held:
                with self.terminal.plainly():
                    self._begin()
        if self._workflow.local_exec and self._workflow.scheduling_settings:
            # The limit spares a cluster's scheduler. Here its timer only delays the exit by 1 s.
            self._workflow.scheduling_settings.max_jobs_per_timespan = None
        return self._changes

    def _begin(self) -> None:
        if self._wants_nursery and self._workflow.local_exec and self.events.held:
            self.events.held.enter_context(nursery(_ALLOCATOR))
            self._wants_nursery = False
        if self._changes:
            self._changes.begin()
        for job in self._plan.jobs.values():
            job.save(self._folders)
            if not self._plan.output(job).exists():
                # An old log would pass for a failure of this run.
                self._folders.log(job.id).unlink(missing_ok=True)
        for place, job in self._plan.places.items():
            job.save(self._folders)
            # A killed run leaves Snakemake's copy of a public path, which it then trips over.
            for path in self._public_paths(place):
                self._workflow.persistence.cleanup_backup(Path(path))

    def _ending(self) -> str:
        results = self._folders.results
        # Options such as --until stop short of the target.
        paths = (Path(path) for place in self._plan.places for path in self._public_paths(place))
        return (
            summary(results) if self._whole and all(map(Path.exists, paths)) else f"Done: {results}"
        )

    def _job(self, key: str) -> PlannedJob:
        if self._workflow.is_main_process and key not in self._plan.jobs:
            self._planned()
        # A worker reads what the main process planned, in case the corpus has changed since.
        if key not in self._plan.jobs:
            saved = self._folders.description("any").parent.glob(f"*{key}.json")
            self._plan.jobs[key] = PlannedJob.load(
                max(saved, key=lambda path: path.stat().st_mtime)
            )
        return self._plan.jobs[key]

    def _inputs(self, job: PlannedJob, stages: tuple[str, ...] = ()) -> list[str]:
        sources = dict.fromkeys(source for role in job.inputs.values() for source in role)
        wanted = (item for item in sources if not stages or item.partition("/")[0] in stages)
        return [str(self._folders.output(source)) for source in wanted]

    def _public_paths(self, place: str) -> list[str]:
        names = dict.fromkeys(("model", "family"), Path(place).name)
        rules = (paths for key, paths in self._outputs.items() if key.format(**names) == place)
        return [path.format(**names) for paths in rules for path in paths]

    @staticmethod
    def _constrained(path: Path) -> str:
        """In the path itself, since a global constraint would also bind a user's rules."""
        return str(path).format(**{name: f"{{{name},{form}}}" for name, form in _WILDCARDS.items()})
