"""``vocablo clean``: delete cached work that the given configs do not need."""

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from itertools import product
from pathlib import Path

from vocablo.core.configfile import read_yaml
from vocablo.corpus.listing import Listing
from vocablo.workflow.config import Experiment, results_folder
from vocablo.workflow.folders import Folders
from vocablo.workflow.pipeline import conda_digest, plan_experiment, with_analyses
from vocablo.workflow.plan import Plan


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "configs", type=Path, nargs="+", metavar="CONFIG", help="every config whose work to keep"
    )


def run(arguments: Namespace) -> int:
    needed: dict[Path, set[str]] = defaultdict(set)
    for path in arguments.configs:
        raw = read_yaml(path)
        folders, listings = Folders(results_folder(raw)), dict[str, Listing]()
        # The config may also have been run with the target `analyses`, or under conda.
        for config, environment in product((raw, with_analyses(raw)), ("", conda_digest())):
            plan = Plan(folders, environment, listings)
            plan_experiment(plan, Experiment.read(config))
            needed[folders.results.resolve()].update(plan.jobs)
    for results, keys in needed.items():
        folders, removed = Folders(results), 0
        with folders.lock():
            for output in sorted(folders.output("").glob("*/*")):
                job = f"{output.parent.name}/{output.name}"
                # Each job that ever ran left a description, so nothing else can be touched.
                if job[-20:] not in keys and folders.description(job).exists():
                    folders.discard(output)
                    folders.log(job).unlink(missing_ok=True)
                    folders.description(job).unlink()
                    removed += 1
        print(f"Removed the work of {removed} old jobs from {results}.")
    return 0
