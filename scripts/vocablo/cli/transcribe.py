"""``vocablo transcribe``: words said in a row, or the places of words that are known."""

from __future__ import annotations

import math
import os
import sys
from argparse import ArgumentParser, Namespace, _MutuallyExclusiveGroup
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import takewhile
from pathlib import Path
from threading import Event

from vocablo.audio.decode import Sound
from vocablo.audio.given import as_blocks
from vocablo.cli.answers import Output
from vocablo.cli.streams import AUDIO_HELP, MarkFiles, add_stream_arguments, source
from vocablo.corpus.text import nfc, read_lines
from vocablo.errors import UnusableAudio, VocabloError
from vocablo.recognition.answers import Doubt, Transcript, Word
from vocablo.recognition.recogniser import Recogniser
from vocablo.recognition.strings.sitting import cut_at_pauses
from vocablo.recognition.strings.transcriber import Transcriber


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "model",
        metavar="MODEL",
        help="a folder such as results/models/default; leave it out to cut a list at its pauses",
    )
    audio = parser.add_argument("audio", metavar="AUDIO", nargs="+", help=AUDIO_HELP)
    # With nargs="*", argparse would refuse an option between the model and the audio.
    audio.required, audio.default = False, []
    said = add_grammar_arguments(parser)
    said.add_argument("--words", metavar="TEXT", help="the words that were said, to align them")
    said.add_argument("--list", type=Path, metavar="FILE", help="the same, with one on each line")
    parser.add_argument("--json", action="store_true", help="one JSON object a line, with times")
    add_stream_arguments(parser)


def add_grammar_arguments(parser: ArgumentParser) -> _MutuallyExclusiveGroup:
    parser.add_argument("--closed-set", action="store_true", help="take all speech for the words")
    said = parser.add_mutually_exclusive_group()
    said.add_argument("--count", metavar="N", help="how many words are said, such as 4 or 3-5")
    said.add_argument("--grammar", metavar="PATTERN", help="such as '(open|close) (one|two)'")
    return said


def run(arguments: Namespace) -> int:
    given, transcribe = _task(arguments)
    details = ["words", "doubts"] if arguments.json else []
    output = Output(["path", "text", "confidence", *details], arguments.json)
    files = output.files(given)
    marks, stop = MarkFiles(arguments, files), Event()

    def answer(path: str) -> Transcript:
        marks.check_free(path)
        blocks = as_blocks(*source(path, arguments.rate))
        return transcribe(takewhile(lambda _: not stop.is_set(), blocks))

    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    try:
        for path, pending in [(path, pool.submit(answer, path)) for path in files]:
            try:
                found = pending.result()
            except UnusableAudio as reason:
                output.problem(f"{path}: {reason}")
                continue
            except KeyboardInterrupt:
                # This is how a live stream ends, and its words are still wanted.
                if files != ["-"]:
                    raise
                stop.set()
                found = pending.result()
            cells = [_records(found.words), _records(found.doubts)] if details else []
            output.row(path, found.text, _rounded(found.confidence), *cells)
            for start, end, problem in found.doubts:
                print(f"Check {path} from {start:.2f} to {end:.2f} s: {problem}.", file=sys.stderr)
            marks.write(path, [word[:3] for word in found.words], found.doubts)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
    return output.status


def _task(arguments: Namespace) -> tuple[list[str], Callable[[Iterable[Sound]], Transcript]]:
    """The audio that was named, and what to do with each recording."""
    listed = _listed(arguments)
    # A misspelt model is no file either, so it is still reported as a model.
    if listed and (not arguments.audio or Path(arguments.model).is_file()):
        words = listed if len(listed) > 1 else listed[0].split()
        return [arguments.model, *arguments.audio], partial(cut_at_pauses, listed=words)
    if not arguments.audio:
        raise VocabloError("Give a model and the audio, or the audio and its --list of words.")
    return arguments.audio, Transcriber(
        Recogniser(arguments.model).listener,
        grammar=arguments.grammar,
        count=arguments.count,
        words=listed,
        closed_set=arguments.closed_set,
    )


def _listed(arguments: Namespace) -> list[str] | None:
    if arguments.list is None and arguments.words is None:
        return None
    lines = read_lines(arguments.list, None) if arguments.list else arguments.words.splitlines()
    if not (listed := [" ".join(nfc(line).split()) for line in lines if line.strip()]):
        raise VocabloError(f"{arguments.list or '--words'} is empty. Give the words that are said.")
    return listed


def _records(items: Iterable[Word | Doubt]) -> list[dict[str, object]]:
    return [{key: _rounded(value) for key, value in item._asdict().items()} for item in items]


def _rounded(value: object) -> object:
    """JSON has no NaN."""
    if not isinstance(value, float):
        return value
    return None if math.isnan(value) else round(value, 4)
