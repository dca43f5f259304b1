"""``vocablo run``: the Snakemake workflow from any folder, with a quiet terminal."""

from __future__ import annotations

import argparse
import io
import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import redirect_stderr
from pathlib import Path

from vocablo.cli import progress
from vocablo.core.configfile import read_yaml
from vocablo.core.installation import SHARE, SNAKEFILE
from vocablo.errors import VocabloError
from vocablo.workflow.run import Run

#: With these Snakemake's own output is what was asked for.
_INSPECTIONS = (
    *("verbose", "dryrun", "dag", "rulegraph", "filegraph", "d3dag", "summary", "report", "lint"),
    *("detailed_summary", "list_rules", "list_target_rules", "printshellcmds", "unlock", "touch"),
    *("conda_create_envs_only", "delete_all_output"),
)


def add_arguments(parser: ArgumentParser, config_help: str = "such as vocablo.yaml") -> None:
    parser.add_argument("config", type=Path, metavar="CONFIG", help=config_help)
    parser.add_argument(
        "options",
        nargs=argparse.REMAINDER,
        help="Snakemake's options and targets, such as --cores 4, --dry-run or --profile slurm; "
        "--show-log prints Snakemake's full output",
    )


def run(arguments: Namespace) -> int:
    return run_workflow(arguments.config, arguments.options)


def run_workflow(
    config: Path, options: Sequence[str], overrides: dict[str, str] | None = None
) -> int:
    """Snakemake runs in this process, so that killing the command leaves no scheduler behind."""
    read_yaml(config)
    from snakemake.cli import args_to_api, get_profile_dir, parse_args
    from snakemake.exceptions import print_exception
    from snakemake.utils import available_cpu_count

    try:
        Path(".snakemake").mkdir(exist_ok=True)
    except OSError as error:
        raise VocabloError(
            f"Snakemake keeps its records in the working directory, {Path.cwd()}, and cannot "
            f"write there ({error.strerror}). Run from another folder."
        ) from None
    parts = (o.split("=", 1) if o.startswith("--profile=") else [o] for o in options)
    given = [part for option in parts for part in option if part != "--show-log"]
    profiles = SHARE / "profiles"
    for number, option in enumerate(given[:-1]):
        shipped = profiles / Path(given[number + 1]).name
        if option == "--profile" and shipped.is_dir() and not get_profile_dir(given[number + 1]):
            given[number + 1] = str(shipped)
    fixed = ["--configfile", str(config), "--snakefile", str(SNAKEFILE)]
    fixed += progress.register()
    notices = io.StringIO()
    try:
        # Snakemake announces the profile that this command passes, which would only puzzle.
        with redirect_stderr(notices):
            parser, settings = parse_args(
                [*fixed, "--workflow-profile", str(profiles / "default"), *given]
            )
    except SystemExit as stop:
        print(*notices.getvalue().splitlines()[-1:], file=sys.stderr)
        return int(bool(stop.code))
    except Exception as error:
        raise VocabloError(str(error)) from None
    # As --config, so that a cluster's workers get them too.
    settings.config = [
        *(settings.config or ()),
        *(f"{k}={json.dumps(v)}" for k, v in (overrides or {}).items()),
    ]
    if settings.cores is None and settings.jobs is None:
        settings.cores = available_cpu_count()

    def execute() -> bool:
        try:
            return args_to_api(settings, parser)
        except BrokenPipeError:
            raise
        except Exception as error:
            print_exception(error)
            return False

    if "--show-log" in options or any(getattr(settings, name) for name in _INSPECTIONS):
        settings.logger = [name for name in settings.logger if name != "vocablo"]
        return 0 if execute() else 1
    Run.terminal = progress.TERMINAL
    return progress.TERMINAL.conclude(execute())
