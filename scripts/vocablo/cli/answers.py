"""What the commands that use a model share: their arguments, their inputs and their output."""

from __future__ import annotations

import csv
import json
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from vocablo.audio.formats import is_audio
from vocablo.core.csvfile import as_text
from vocablo.corpus.walk import walk
from vocablo.recognition.recogniser import Recogniser


def add_shared_arguments(parser: ArgumentParser, audio_help: str) -> None:
    parser.add_argument("model", metavar="MODEL", help="a folder such as results/models/default")
    parser.add_argument("audio", metavar="AUDIO", nargs="+", help=audio_help)
    parser.add_argument("--closed-set", action="store_true", help="always name the nearest word")
    parser.add_argument(
        "--refusal",
        type=float,
        metavar="SHARE",
        help="the threshold, as the share of the model's own words that may be refused",
    )
    parser.add_argument("--json", action="store_true", help="one JSON object a line, not CSV")


def open_model(arguments: Namespace) -> Recogniser:
    recogniser = Recogniser(arguments.model)
    if arguments.refusal is not None:
        recogniser.refusal = arguments.refusal
    return recogniser


class Output:
    """Rows on standard output, and problems on standard error."""

    def __init__(self, columns: Sequence[str], as_json: bool) -> None:
        #: The exit status: 1 once any input has failed.
        self.status = 0
        self._columns, self._as_json = columns, as_json
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")  # type: ignore[union-attr]
        self._writer = csv.writer(sys.stdout, lineterminator="\n")
        if not as_json:
            self._writer.writerow(columns)

    def row(self, *cells: Any) -> None:
        if self._as_json:
            print(json.dumps(dict(zip(self._columns, cells, strict=True)), ensure_ascii=False))
        else:
            self._writer.writerow(map(as_text, cells))

    def problem(self, message: object) -> None:
        self.status = 1
        print(f"Error: {message}", file=sys.stderr)

    def files(self, given: Iterable[str]) -> list[str]:
        """Each file, and the audio files under each folder."""
        files = []
        for name in given:
            if not Path(name).is_dir():
                files.append(name)
            elif found := [item for item in walk(Path(name)) if is_audio(item)]:
                files += [os.fspath(Path(name, item)) for item in found]
            else:
                self.problem(f"{name}: no audio files in this folder")
        return files
