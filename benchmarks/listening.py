"""Hits in real talk, noise and rooms, and false alarms in real sound.

python -m benchmarks.listening [--speakers 15 3] [--model default] [--words start]
"""

import argparse
import csv
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

import vocablo
from benchmarks import corpora, streams
from benchmarks.running import WORK, print_table, run_config
from benchmarks.streams import CONDITIONS, RATE
from vocablo.audio.acoustics import with_noise
from vocablo.audio.scenes import LEVEL

CORPORA = ("arabic-commands", "arabic-digits")
TRAINING_TAKES, TEST_SPEAKERS, TEST_TAKES = range(1, 4), range(21, 31), range(4, 6)


def trained(
    corpus: str, speakers: int, model: str = "default", words: Sequence[str] = (), cores: int = 2
) -> Path:
    """The model's folder, after a run with default settings on the first speakers' first takes."""
    folder = WORK / "listening" / "-".join([corpus, str(speakers), model, *words])
    folder.mkdir(parents=True, exist_ok=True)
    files = streams.arabic_files(corpus, range(1, speakers + 1), TRAINING_TAKES)
    root = corpora.folder(corpus)
    rows = [
        (path.relative_to(root), who, label)
        for label, who, path in files
        if label in (words or [label])
    ]
    with (folder / "recordings.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("path", "speaker", "label"), *rows])
    settings = {"path": str(root), "manifest": str(folder / "recordings.csv")}
    run_config(folder, {"corpus": settings, "models": [model]}, "--cores", cores)
    return folder / "results" / "models" / model


def spotted(recogniser, samples: np.ndarray) -> list:
    return [word for word in recogniser.spot(samples, RATE) if word.label]


def alarms(recogniser, half: streams.Half) -> tuple[int, float]:
    """False alarms and hours."""
    sound = np.concatenate(list(streams.background(half)))
    hiss = np.random.default_rng(0).standard_normal(len(sound), np.float32)
    return len(spotted(recogniser, with_noise(sound, hiss, 45, LEVEL))), len(sound) / RATE / 3600


def measure(folder: Path, corpus: str, cores: int) -> list[list[str]]:
    """A row of what was measured, and one of what the run's report had predicted."""
    recogniser = vocablo.load(folder)
    words, others = (
        streams.cut_words(streams.arabic_files(name, TEST_SPEAKERS, TEST_TAKES))
        for name in (corpus, *(other for other in CORPORA if other != corpus))
    )
    words = [word for word in words if word.label in recogniser.labels]

    def hit_rate(condition: str) -> float:
        stream = streams.stream(condition, words, others)
        return streams.hits(stream.words, spotted(recogniser, stream.samples)).mean()

    stream = streams.stream("quiet", others, others)
    taken = [(word.start, word.end, "") for word in spotted(recogniser, stream.samples)]
    refused = 1 - streams.hits([(*word[:2], "") for word in stream.words], taken).mean()
    with ThreadPoolExecutor(cores) as pool:
        counts = list(pool.map(partial(alarms, recogniser), ("development", "report")))
        hits = list(pool.map(hit_rate, CONDITIONS))
    halves = [f"{count / hours:.1f}" for count, hours in (np.sum(counts, axis=0), *counts)]
    rows = [["Measured", *halves, *(f"{100 * share:.1f}" for share in (*hits, refused))]]
    if recogniser.listener:
        predicted = [
            f"{100 * recogniser.listener.measured['hits'][name]:.0f}" for name in CONDITIONS
        ]
        rows.append(["The report's", "", "", "", *predicted, ""])
    return rows


def cost(folder: Path) -> list[list[str]]:
    """The share of one core that ``spot`` takes, in blocks of 20 ms."""
    recogniser, length = vocablo.load(folder), 60 * RATE
    talk = np.concatenate(list(streams.background("report", "speech")))[:length]
    hiss = np.random.default_rng(0).normal(0, 3e-4, length).astype(np.float32)
    rows = []
    for name, sound in (("Unbroken talk", talk), ("Silence", hiss)):
        started = time.process_time()
        list(recogniser.spot(iter(sound.reshape(-1, RATE // 50)), RATE))
        rows.append([name, f"{100 * (time.process_time() - started) * RATE / length:.1f}"])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--speakers", type=int, nargs="+", default=[15, 3], choices=range(1, 21))
    parser.add_argument("--model", default="default")
    parser.add_argument("--corpus", default=CORPORA[0], choices=CORPORA)
    parser.add_argument("--words", nargs="+", default=[], help="train on these; one is a wake word")
    parser.add_argument("--cores", type=int, default=2)
    given = parser.parse_args()
    folders = [
        trained(given.corpus, count, given.model, given.words, given.cores)
        for count in given.speakers
    ]
    header = ["Speakers", "", "False alarms/h", "Development half", "Report half", *CONDITIONS]
    print_table(
        [*header, "Other words refused"],
        (
            [count, *row]
            for count, folder in zip(given.speakers, folders, strict=True)
            for row in measure(folder, given.corpus, given.cores)
        ),
    )
    print_table(["Sound", "Share of a core, %"], cost(folders[0]))


if __name__ == "__main__":
    main()
