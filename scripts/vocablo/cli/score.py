"""``vocablo score``: evaluate a saved model on another labelled corpus, or on transcripts."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from vocablo.cli import run as run_command
from vocablo.cli.score_strings import read_config, score_strings
from vocablo.workflow.config import results_folder
from vocablo.workflow.folders import Folders
from vocablo.workflow.publishing import holds_models


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="such as results/models/default")
    run_command.add_arguments(
        parser, "a config, or a table of strings with the columns path, speaker and text"
    )


def run(arguments: Namespace) -> int:
    config = read_config(arguments.config)
    results = results_folder(config)
    if holds_models(Folders(results)):
        results = results / "scored" / arguments.model.resolve().name
    if score_strings(arguments.model, arguments.config, config, results, arguments.options):
        return 0
    overrides = {"saved_model": str(arguments.model.resolve()), "results": str(results)}
    return run_command.run_workflow(arguments.config, arguments.options, overrides)
