"""Scoring on transcripts, with a stand-in whose answers are known."""

import numpy as np
import pandas as pd
import pytest
import soundfile

from vocablo.corpus.settings import CorpusSettings
from vocablo.errors import VocabloError
from vocablo.recognition.answers import Transcript, Word
from vocablo.recognition.strings.confidence import Calibration
from vocablo.report.settings import ReportSettings
from vocablo.workflow.transcripts import Transcripts

LABELS = ["1", "2", "turn on", "<b>"]
#: Speaker, transcript, and what the stand-in hears.
STRINGS = [
    ("ana", "1 2 2", ["1", "2"]),
    ("ana", "turn on  two", ["turn on", "2"]),
    ("ben", "2 1", ["<b>", "1", "1"]),
    ("ben", "1 oh", ["1"]),
]


def transcripts(folder, strings=STRINGS, labels=LABELS):
    """A recording's length in seconds is its number."""
    for number in range(1, len(STRINGS) + 1):
        noise = np.random.default_rng(0).normal(0, 0.1, 8000 * number)
        soundfile.write(folder / f"{number} #.wav", noise, 8000)
    rows = [(f"{n} #.wav", speaker, text) for n, (speaker, text, _) in enumerate(strings, 1)]
    pd.DataFrame(rows, columns=["path", "speaker", "text"]).to_csv(folder / "t.csv", index=False)
    settings = CorpusSettings(str(folder), manifest="t.csv", rename={"two": "2"})
    return Transcripts(settings, labels, folder / "results")


def stand_in(blocks):
    heard = STRINGS[sum(len(block.samples) for block in blocks) // 8000 - 1][2]
    return Transcript.of([Word(0, 1, label, 0.9) for label in heard], 0.9)


def test_tables_and_page_give_the_errors_and_name_what_was_left_out(tmp_path):
    corpus = transcripts(tmp_path, [*STRINGS, ("ben", "1 1", None)])
    assert corpus.has_strings
    for _ in range(2):
        _, cautions = corpus.score(tmp_path, "default", stand_in, ReportSettings(), [])
    assert "1 error: 'oh'" in cautions[0]
    assert "Left out 1 recording. 5 #.wav" in cautions[1]
    summary = pd.read_csv(tmp_path / "results/evaluation/strings.csv").iloc[0]
    kinds = ["strings", "words", "substitutions", "deletions", "insertions"]
    assert summary[kinds].tolist() == [4, 9, 1, 2, 1]
    assert summary.word_ci_low < summary.word_error_rate == pytest.approx(4 / 9)
    assert summary.string_error_rate == 3 / 4
    assert pd.read_csv(tmp_path / "results/evaluation/transcripts.csv").errors.tolist() == [
        1,
        0,
        2,
        1,
    ]
    page = (tmp_path / "results/report/index.html").read_text()
    assert "<strong>44.4%</strong> word errors" in page
    assert page.count("<audio") == 3
    tables = list((tmp_path / "results/report/tables").glob("*.tex"))
    assert len(tables) == 4 and all("the model ``default''" in tex.read_text() for tex in tables)
    assert 'src="../../3%20%23.wav"' in page
    assert "&lt;b&gt; 1 1" in page


def test_labels_with_spaces_are_not_strings(tmp_path):
    assert not transcripts(
        tmp_path, [("ana", "turn on", None), ("ana", "1 more", None)]
    ).has_strings


def test_transcripts_in_other_words_are_refused(tmp_path):
    corpus = transcripts(tmp_path, labels=["uno", "dos"])
    with pytest.raises(VocabloError, match=r"No transcript has a word .* corpus\.rename"):
        corpus.score(tmp_path, "default", stand_in, ReportSettings(), [])


def test_a_calibration_recovers_the_one_that_made_the_errors():
    random, truth = np.random.default_rng(0), Calibration(0.2, 0.03)
    strings = [[np.array([0, -margin]) for margin in random.uniform(2, 60, 3)] for _ in range(1500)]
    chances = [
        np.prod([*map(truth.word_chance, words), truth.chance(ending)])
        for *words, ending in strings
    ]
    fitted = Calibration.fit(strings, random.random(len(strings)) < chances)
    assert fitted.sharpness == pytest.approx(0.2, abs=0.05)
    assert fitted.slips == pytest.approx(0.03, abs=0.012)
