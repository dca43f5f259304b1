"""The ``vocablo`` command."""

import argparse
import contextlib
import importlib
import os
import sys
from pathlib import Path

from vocablo import __version__
from vocablo.core.garbage import collect_rarely
from vocablo.errors import VocabloError
from vocablo.recognition.staleness import OLD_MARK

COMMANDS = {
    "init": "look at a corpus and write vocablo.yaml for it",
    "run": "train and evaluate what a config describes, and write the report",
    "predict": "name the word in each recording",
    "spot": "find words in long recordings or a live stream",
    "transcribe": "give the words that are said in a row, or align a list of them",
    "score": "evaluate a saved model on another labelled corpus",
    "try": "hear a model at work, on a page in your browser",
    "export": "write a model as one ONNX file, with a page that listens",
    "clean": "delete cached work that a config does not need",
}
#: Python keeps the word `try` for itself.
_MODULES = {"try": "try_out"}


def main() -> None:
    # The matrices are small, and the commands keep the cores busy by other means.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    collect_rarely()
    # Python has None for a stream that was closed, and would then print errors among the rows.
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: PTH123, SIM115
    if sys.stdout is None:
        print("Error: standard output is closed. Send it to a file or /dev/null.", file=sys.stderr)
        sys.exit(2)
    parser = argparse.ArgumentParser(
        prog="vocablo", description="Recognisers of words and vowels that work on new speakers."
    )
    parser.add_argument("--version", action="version", version=f"vocablo {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(
            name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}."
        )
        # Only the chosen command is imported, so that prediction starts quickly.
        if sys.argv[1:2] == [name]:
            module = importlib.import_module(f"vocablo.cli.{_MODULES.get(name, name)}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    arguments = parser.parse_args()
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        if "model" in arguments and (mark := Path(arguments.model, OLD_MARK)).is_file():
            print(f"Note: {mark.read_text('utf-8', 'replace').strip()}", file=sys.stderr)
        status = arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants.
        os._exit(141)
    except (VocabloError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        status = 2
        # If the output is what failed, as on a full disk, it would fail again at exit.
        with contextlib.suppress(OSError):
            sys.stdout.close()
    except KeyboardInterrupt:
        status = 130
    sys.exit(status)
