"""The jobs of a run. A job's key names all that made it, so a finished job is never stale."""

from __future__ import annotations

import json
import posixpath
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vocablo.core.digests import digest, digest_bytes
from vocablo.workflow.code import code_digest
from vocablo.workflow.costs import Cost
from vocablo.workflow.folders import Folders

if TYPE_CHECKING:
    from vocablo.corpus.listing import Listing, Recording


@dataclass(frozen=True)
class PlannedJob:
    #: Its folder in the cache, such as ``train/default.KEY``: the stage, its wildcards, the key.
    id: str
    key: str
    #: Its rule's wildcards but the key, joined by dots.
    name: str
    #: By role, each input's id.
    inputs: Mapping[str, Sequence[str]]
    cost: Cost
    #: As JSON, which the key needed anyway.
    spec: str = field(repr=False)

    @property
    def stage(self) -> str:
        return self.id.partition("/")[0]

    def save(self, folders: Folders) -> None:
        """A line about the job, then its spec, which only the job itself has to parse."""
        head = json.dumps([self.id, self.key, self.name, self.inputs, vars(self.cost)]) + "\n"
        path = folders.description(self.id)
        if path.exists():
            with path.open() as file:
                if file.readline() == head:
                    return
        with folders.replacing(path) as draft:
            draft.write_text(head + self.spec)

    @classmethod
    def load(cls, path: Path) -> PlannedJob:
        head, spec = path.read_text().split("\n")
        job, key, name, inputs, cost = json.loads(head)
        return cls(job, key, name, inputs, Cost(**cost), spec)


Inputs = Mapping[str, Sequence[PlannedJob]]


class Plan:
    def __init__(
        self, folders: Folders, environment: str = "", listings: dict[str, Listing] | None = None
    ) -> None:
        """``environment`` names the jobs' libraries, if they are not this process's."""
        #: Each corpus as it was scanned, by its settings. Plans for one folder can share these.
        self.listings = {} if listings is None else listings
        self.folders, self.environment = folders, environment
        #: By key, each after its inputs.
        self.jobs: dict[str, PlannedJob] = {}
        #: The job that publishes each place, such as ``models/default``.
        self.places: dict[str, PlannedJob] = {}
        #: Sentences for the terminal.
        self.notes: list[str] = []
        #: The folder and the recordings that the models are trained on.
        self.corpus: tuple[Path, Sequence[Recording]] = Path(), ()
        # Work is found by its key alone: it may have been done for a model of another name.
        done = folders.output("").glob("*/*")
        self._cached = {path.name.rpartition(".")[2]: path.name for path in done}

    def add(
        self,
        stage: str,
        name: str,
        spec: dict[str, Any],
        inputs: Inputs | None = None,
        *,
        uses: Iterable[Any] = (),
        salt: str = "",
        cost: Cost = Cost(),
    ) -> PlannedJob:
        text, inputs = json.dumps(spec, check_circular=False), inputs or {}
        key = self.key(stage, text, inputs, uses, salt)
        folder = self._cached.get(key) or (f"{name}.{key}" if name else key)
        links = {role: [job.id for job in jobs] for role, jobs in inputs.items()}
        return self.jobs.setdefault(
            key, PlannedJob(f"{stage}/{folder}", key, name, links, cost, text)
        )

    def key(
        self, stage: str, spec: str, inputs: Inputs, uses: Iterable[Any], salt: str = ""
    ) -> str:
        """``uses`` are objects whose code the job runs, and that the stage finds by name."""
        uses = list(uses)
        modules = {f"vocablo.workflow.stages.{stage}", *(type(item).__module__ for item in uses)}
        code = code_digest(frozenset(modules), self.environment)
        outside = [item.fingerprint() for item in uses if hasattr(item, "fingerprint")]
        sources = {role: [job.key for job in jobs] for role, jobs in inputs.items()}
        return digest([stage, digest_bytes(spec.encode()), sources, code, outside, salt])

    def publish(self, place: str, jobs: Mapping[str, PlannedJob], **others: PlannedJob) -> None:
        """``jobs`` are by the folder inside ``place`` that they fill: ``..`` if it is a file."""
        folders = {posixpath.normpath(f"{place}/{inside}"): job for inside, job in jobs.items()}
        key = digest({folder: job.key for folder, job in folders.items()})
        links = {role: [job.id] for role, job in (folders | others).items()}
        spec = json.dumps({"place": place, "folders": list(folders)})
        job = f"publish/{place.replace('/', '.')}"
        self.places[place] = PlannedJob(job, key, place, links, Cost(), spec)

    def output(self, job: PlannedJob) -> Path:
        return self.folders.output(job.id)
