"""``vocablo score`` on a table of transcripts, given itself or as a config's corpus."""

from __future__ import annotations

import sys
from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from vocablo.cli.transcribe import add_grammar_arguments
from vocablo.core.configfile import read_yaml
from vocablo.core.settings import parse
from vocablo.recognition.recogniser import Recogniser
from vocablo.recognition.strings.transcriber import Transcriber
from vocablo.report.strings import rates_in_words
from vocablo.workflow.config import Config
from vocablo.workflow.transcripts import Transcripts

_TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".parquet")


def is_table(path: Path) -> bool:
    return path.suffix.lower() in _TABLES


def read_config(path: Path) -> dict[str, Any]:
    """A table stands for a config whose corpus is the table's folder."""
    if is_table(path):
        return {"corpus": {"path": str(path.parent), "manifest": str(path)}}
    return read_yaml(path)


def score_strings(
    model: Path, given: Path, raw: Mapping[str, Any], results: Path, options: Sequence[str]
) -> bool:
    """False, with nothing done, if the corpus is of single words."""
    config = parse(Config, raw)
    if not (config.corpus.manifest or config.corpus.layout) or config.corpus.download:
        return False
    recogniser = Recogniser(model)
    corpus = Transcripts(config.corpus, recogniser.labels, results)
    if not (is_table(given) or corpus.has_strings):
        return False
    parser = ArgumentParser(prog=f"vocablo score MODEL {given.name}")
    add_grammar_arguments(parser)
    parser.add_argument("--cores", "-c", "--jobs", "-j", help="no effect: strings take one core")
    chosen = parser.parse_args(options)
    settings = {key: getattr(chosen, key) for key in ("grammar", "count", "closed_set")}
    notes = [f"The {key} was {settings[key]}" for key in ("grammar", "count") if settings[key]]
    notes += ["All speech was taken for the model’s words."] * chosen.closed_set
    transcribe = Transcriber(recogniser.listener, **settings)
    found, cautions = corpus.score(
        model, recogniser.about["name"], transcribe, config.report, notes
    )
    for caution in cautions:
        print(f"Note: {caution}", file=sys.stderr)
    print(rates_in_words(found), f"Report: {results / 'report' / 'index.html'}", sep="\n")
    return True
