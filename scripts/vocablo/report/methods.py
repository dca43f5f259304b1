"""A methods text that says what ran, on the page and as LaTeX with a BibTeX file."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from vocablo.core.settings import parse
from vocablo.evaluation.result import Result
from vocablo.report.latex import escaped, plain
from vocablo.report.literature import REFERENCES
from vocablo.report.methods_extras import extras, listener, refusal
from vocablo.report.methods_models import ModelText
from vocablo.report.methods_testing import evaluation
from vocablo.report.section import Section
from vocablo.report.wording import listed
from vocablo.training.spec import ModelSpec

if TYPE_CHECKING:
    from vocablo.report.room import Heard


def add_methods(
    section: Section,
    record: Mapping[str, Any],
    size: str,
    tests: Sequence[Result],
    *,
    results: Sequence[Result] = (),
    heard: Heard | None = None,
    refuses: bool = False,
) -> None:
    """``record`` is the provenance, ``tests`` has a result of each protocol, ``results`` all.

    ``refuses`` says that models were saved with a threshold for other sounds.
    """
    config = record["config"]
    kind = "synthetic corpus" if config["corpus"]["synthetic"] else "corpus"
    unit = "group" if config["corpus"]["unconfirmed_speakers"] else "speaker"
    results = results or tests
    recordings = len(results[0].manifest["label"]) if results else 0
    paragraphs = [
        f"The {kind} had {listed(size.split(' · '))}. {_signals(record)}",
        *_models(record, unit, recordings, tests, results),
        " ".join(evaluation(record, tests)),
        *extras(record, recordings),
        *[refusal(config)] * (refuses and bool(record["models"])),
        *([listener(config, heard)] if heard else []),
        f"The analysis used vocablo {record['versions']['vocablo']}.",
    ]
    text = "\n".join(" ".join(plain(item).split()) for item in paragraphs if item)
    cited = {}
    for short, work in REFERENCES.items():
        before, citation, after = text.partition(f" ({short})")
        if citation:
            text, cited[short] = before + citation + after.replace(citation, ""), work
    for paragraph in text.split("\n"):
        section.text(paragraph)
    latex = "\n\n".join(map(escaped, text.split("\n")))
    for short, work in cited.items():
        latex = latex.replace(f" ({escaped(short)})", rf"~\cite{{{work.key}}}")
    files = {
        "methods.tex": f"\\begin{{sloppypar}}\n{latex}\n\\end{{sloppypar}}\n",
        "methods.bib": "\n".join(work.bibtex for work in cited.values()),
    }
    for name, content in files.items():
        (section.folder / name).write_text(content, "utf-8")
    section.text(f"For LaTeX, this text and its references are beside this page: {listed(files)}.")
    if cited:
        section.heading("References")
        section.add("lines", lines=[work.in_words for work in cited.values()])


def _signals(record: Mapping[str, Any]) -> str:
    if record["config"]["saved_model"]:
        return f"Recordings were prepared as in the model’s training, at {record['rate']:,} Hz."
    signals = record["config"]["signals"]
    steps = {
        "remove_offset": "centred on zero",
        "trim": f"trimmed of silence at both ends ({signals['trim_db']:g} dB under the peak)",
        "normalise": "scaled to a peak of 1",
    }
    done = ["mixed to one channel" if signals["mono"] else "cut to their first channel"]
    done += [step for name, step in steps.items() if signals[name]]
    done.append(f"analysed at {record['rate']:,} Hz")
    return f"Recordings were {listed(done)}."


def _models(
    record: Mapping[str, Any],
    unit: str,
    recordings: int,
    tests: Sequence[Result],
    results: Sequence[Result],
) -> Iterator[str]:
    order = [test.protocol for test in tests]
    tested = sorted((r for r in results if r.size), key=lambda r: order.index(r.protocol))
    for name, spec in record["models"].items():
        own = [result for result in tested if result.model == name]
        text = ModelText(record["config"], record["rate"], unit, recordings, own)
        yield text.of(name, parse(ModelSpec, spec))
