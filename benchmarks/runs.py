"""Whole runs beside their peers, start-up and imports included.

python -m benchmarks.runs [small] [default] [growth] [large] [long]
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks import corpora, run_peers
from benchmarks.running import WORK, accuracies, print_table, run_config, timed

FAMILIES = ["mfcc", "lpc", "phase_space", "energy", "zcr", "wavelet"]
FSDD_NAMES = r"(?P<label>\d)_(?P<speaker>\w+)_\d+\.wav"
MADE_NAMES = r"(?P<speaker>s\d+)/(?P<label>[^/]+)_\d+\.wav"
Result = tuple[float, float]
Row = tuple[str, ...]


def script(
    folder: Path, corpus: dict[str, str], names: str, families: list[str], classifier: str
) -> Result:
    program = Path(__file__).with_name("plain_script.py")
    arguments = [corpus["path"], names, ",".join(families), classifier, "script"]
    seconds, printed = timed([sys.executable, "-P", program, *arguments], folder)
    return seconds, float(printed)


def ours(
    folder: Path, corpus: dict[str, str], model: Any, *options: Any, **keywords: Any
) -> Result:
    config = {"corpus": corpus, "models": [model], **keywords.pop("settings", {"listening": False})}
    seconds = run_config(folder, config, *options, **keywords)
    return seconds, accuracies(folder)[0]


def six_families(classifier: str) -> dict[str, Any]:
    return {"name": "six", "features": FAMILIES, "pca": 0.95, "classifier": classifier}


def row(work: str, own: Result, peer: str, theirs: Result) -> Row:
    cells = [f"{seconds:.1f} s, {accuracy:.1%}" for seconds, accuracy in (own, theirs)]
    return work, cells[0], peer, cells[1], f"{theirs[0] / own[0]:.2f}×"


def best_of_three(folder: Path, *sides: Callable[[Path], Result]) -> list[Result]:
    """The sides take turns, so that compiling, first file reads and a busy spell favour none."""
    turns = [
        [side(folder / f"{turn}-{number}") for number, side in enumerate(sides)]
        for turn in range(3)
    ]
    return [min(results) for results in zip(*turns, strict=True)]


def small(folder: Path) -> Iterator[Row]:
    fsdd = corpora.config("fsdd")
    own, theirs = best_of_three(
        folder,
        lambda empty: ours(empty, fsdd, "mfcc_svm"),
        lambda empty: script(empty, fsdd, FSDD_NAMES, ["mfcc"], "svm"),
    )
    yield row("`mfcc_svm` on fsdd, cold", own, "script", theirs)


def large(folder: Path) -> Iterator[Row]:
    corpus = corpora.made(WORK / "30000", ["fsdd"], 30_000, 300, 8000)
    cold = ours(folder / "all", corpus, six_families("lda"))
    theirs = script(folder, corpus, MADE_NAMES, FAMILIES, "lda")
    yield row("30,000 words at 8 kHz, six families, cold", cold, "script", theirs)
    again = ours(folder / "all", corpus, six_families("naive_bayes"))
    theirs = script(folder, corpus, MADE_NAMES, FAMILIES, "naive_bayes")
    yield row("The same after changing the classifier", again, "script", theirs)
    first_core = {min(os.sched_getaffinity(0))}
    single = ours(
        folder / "one",
        corpus,
        six_families("lda"),
        "--cores",
        1,
        preexec_fn=lambda: os.sched_setaffinity(0, first_core),
    )
    yield row("The cold run on all cores", cold, "on one core", single)


def long(folder: Path) -> Iterator[Row]:
    corpus = corpora.made(WORK / "long", ["arabic-digits"], 1000, 20, 44_100, repeats=10)
    own = ours(folder, corpus, six_families("lda"))
    theirs = script(folder, corpus, MADE_NAMES, FAMILIES, "lda")
    yield row("1,000 recordings of 10 s at 44.1 kHz, six families, cold", own, "script", theirs)


def default(folder: Path) -> Iterator[Row]:
    fsdd, python = corpora.config("fsdd"), run_peers.torch_python()
    first, own, listening = best_of_three(
        folder,
        lambda empty: ours(empty, fsdd, "default", settings={}, env=run_peers.first_release()),
        lambda empty: ours(empty, fsdd, "default"),
        lambda empty: ours(empty, fsdd, "default", settings={}),
    )
    yield row("`default` on fsdd with no listener, cold", own, "vocablo 0.1", first)
    program = Path(__file__).with_name("wav2vec2_script.py")
    seconds, printed = timed([python, "-P", program, fsdd["path"], FSDD_NAMES], folder)
    yield row("The same", own, "wav2vec2 and LDA", (seconds, float(printed)))
    yield row("The same with the listener", listening, "vocablo 0.1, which has none", first)


def growth(folder: Path) -> Iterator[Row]:
    fsdd = corpora.config("fsdd")
    fresh = ours(folder / "fresh", fsdd, "default")
    # Both touch every speaker, and so every batch.
    for work, missing in (("30 recordings", "[0-4]_*_49.wav"), ("a word", "9_*.wav")):
        ours(folder / work, fsdd | {"exclude": missing}, "default")
        yield row(f"Adding {work} to that", ours(folder / work, fsdd, "default"), "cold", fresh)


def main(chosen: list[str] | None = None) -> None:
    parts = {part.__name__: part for part in (small, default, growth, large, long)}
    WORK.mkdir(exist_ok=True)
    scratch = Path(tempfile.mkdtemp(dir=WORK))
    try:
        rows = (item for name in chosen or parts for item in parts[name](scratch / name))
        print_table(["Work", "vocablo", "Peer", "Peer's result", "Ratio"], rows)
    finally:
        shutil.rmtree(scratch)


if __name__ == "__main__":
    main(sys.argv[1:])
