"""Corpora of each kind, through the real workflow."""

import csv
import shutil
from itertools import cycle, product

import numpy as np
import pandas as pd
import pytest
import soundfile
import yaml

from support.audiofiles import FORMS, write_form
from support.corpusfiles import listed, put, sam, textgrid
from support.voices import RATE, word, write_corpus
from support.workflow import Project, command

SPEAKERS, LABELS = ("ana", "ben", "cai"), ("up", "down", "low")


def initialised(folder, corpus, **settings):
    command("init", corpus, "--confirm-speakers", cwd=folder)
    config = yaml.safe_load((folder / "vocablo.yaml").read_text("utf-8"))
    return Project(folder, config["corpus"], **settings)


def report(project):
    return (project.results / "report/index.html").read_text("utf-8")


def test_bad_recordings_are_named_and_the_run_goes_on(tmp_path):
    corpus = tmp_path / "corpus"
    write_corpus(corpus, takes=4)
    whole = (corpus / "ana/up_0.wav").read_bytes()
    put(
        corpus / "ben",
        {"up_7.wav": b"", "up_8.wav": whole[:999], "up_9.wav": "text", "._up_0.wav": "x"},
    )
    for take, signal in {7: np.zeros(RATE), 8: [0.1, np.nan] * RATE, 9: [0.5, -0.5]}.items():
        soundfile.write(corpus / f"cai/low_{take}.wav", signal, RATE, "FLOAT")
    soundfile.write(
        corpus / "dov/up_9.flac", soundfile.read(corpus / "ana/up_0.wav", dtype="int16")[0], RATE
    )
    put(corpus, {"stray.wav": whole})
    project = initialised(tmp_path, "corpus")
    project.compute(figures=True)
    rejected = pd.read_csv(project.results / "corpus/rejected.csv")
    assert dict(zip(rejected.path, rejected.reason.str.split(":").str[0], strict=True)) == {
        "ben/up_7.wav": "empty",
        "ben/up_8.wav": "truncated",
        "ben/up_9.wav": "not audio, or damaged",
        "cai/low_7.wav": "silent",
        "cai/low_8.wav": "non-finite",
        "cai/low_9.wav": "too short",
        "dov/up_9.flac": "duplicate",
    }
    assert len(project.predictions()) == 48 and project.accuracy("quick") > 0.9
    assert "Duplicate recordings" in report(project) and "stray.wav" in report(project)


@pytest.mark.system
def test_a_lost_label_stops_the_run_and_the_reasons_are_published(tmp_path):
    project = Project(tmp_path, write_corpus(tmp_path / "corpus"))
    put(tmp_path / "corpus", {"ana/high_0.wav": b""})
    done = project.run(status=None)
    assert "Every recording labelled 'high'" in done.stdout + done.stderr
    assert "ana/high_0.wav,empty" in (project.results / "corpus/rejected.csv").read_text()


@pytest.mark.system
def test_awkward_names_stay_text_and_a_given_split_is_used(tmp_path):
    corpus = tmp_path / "my {corpus} $HOME"
    write_corpus(corpus, SPEAKERS)
    labels = dict(zip(LABELS, ["=1+1", "<b>$x^$ {label}", '../sí "it\'s"'], strict=True))
    speakers = dict(zip(SPEAKERS, ["..", "$(touch ran)", "NA"], strict=True))
    with (corpus / "list.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=";")
        writer.writerow(["Path", "Speaker", "Label", "Split"])
        for who, label, take in product(SPEAKERS, LABELS, range(3)):
            split = "Test" if who == "cai" else "train"
            writer.writerow([f"{who}\\{label}_{take}.wav", speakers[who], labels[label], split])
    project = initialised(tmp_path, corpus, protocols=["speaker_independent", "given_split"])
    project.run()
    predictions = project.predictions()
    assert set(predictions.predicted) == set(labels.values())
    assert set(predictions.speaker) == set(speakers.values())
    assert set(predictions[predictions.protocol == "given_split"].speaker) == {"NA"}
    assert "<b>$x" not in report(project) and not list(tmp_path.rglob("ran"))
    for table in project.results.glob("report/tables/*.csv"):
        assert "=1+1" not in {
            cell for row in csv.reader(table.read_text("utf-8").splitlines()) for cell in row
        }


@pytest.mark.system
def test_with_no_speakers_the_run_works_under_another_protocol(tmp_path):
    for take, (who, label) in enumerate(product(SPEAKERS * 2, LABELS)):
        write_form("16.WAV", tmp_path / f"corpus/{label}/{take}.wav", word(label, who, take), RATE)
    project = initialised(tmp_path, "corpus")
    project.compute()
    assert list(project.summary().protocol) == ["random_folds"]


@pytest.mark.system
@pytest.mark.parametrize("layout", ["textgrid", "audacity", "kaldi", "speechdat"])
def test_each_layout_is_recognised_and_learned(tmp_path, layout):
    corpus = tmp_path / "corpus"
    kaldi = dict.fromkeys(["wav.scp", "segments", "text", "utt2spk"], "")
    for who in SPEAKERS:
        said = [(label, word(label, who, take)) for take in range(3) for label in LABELS]
        edges = np.cumsum([0, *(len(signal) for _, signal in said)]) / RATE
        marks = [(edges[at], edges[at + 1], label) for at, (label, _) in enumerate(said)]
        kaldi["wav.scp"] += f"{who} {who}.mp3\n"
        for at, (start, end, label) in enumerate(marks):
            for name, value in {
                "segments": f"{who} {start} {end}",
                "text": label,
                "utt2spk": who,
            }.items():
                kaldi[name] += f"{who}{at} {value}\n"
            if layout == "speechdat":
                put(corpus, {f"{who}/A{at}.ESO": sam(label, SCD=who)})
                soundfile.write(
                    corpus / f"{who}/A{at}.ESA", said[at][1], RATE, "ALAW", format="RAW"
                )
        if layout != "speechdat":
            write_form("a.mp3", corpus / f"{who}.mp3", np.concatenate([s for _, s in said]), RATE)
        if layout == "textgrid":
            put(corpus, {f"{who}.TextGrid": textgrid({"words": marks}).encode("utf-16")})
        if layout == "audacity":
            put(corpus, {f"{who}.txt": "".join("{}\t{}\t{}\n".format(*mark) for mark in marks)})
    put(corpus, kaldi if layout == "kaldi" else {})
    project = initialised(tmp_path, "corpus")
    assert project.config["corpus"]["layout"] == layout
    project.compute()
    assert project.predictions().speaker.value_counts().to_dict() == dict.fromkeys(SPEAKERS, 9)
    assert project.accuracy("quick") > 0.9


@pytest.mark.corpora
def test_a_corpus_in_mixed_formats_scores_as_its_clean_copy(tmp_path, corpora):
    source, pattern = corpora / "arabic-digits", "{label}/{speaker}_NO_{take,0[1-4]}"
    forms = cycle(FORMS)
    for item in listed(source, pattern=f"{pattern}.flac").recordings:
        form, (signal, rate) = next(forms), soundfile.read(source / item.path, dtype="float32")
        path = tmp_path / "mixed" / item.path.replace("flac", form.rpartition(".")[2])
        write_form(form, path, 0.9 * signal / np.abs(signal).max(), rate)
    scores = []
    for folder in (source, tmp_path / "mixed"):
        shutil.rmtree(tmp_path / "results", ignore_errors=True)
        project = Project(
            tmp_path, {"path": str(folder), "pattern": f"{pattern}.*"}, models=["mfcc_svm"]
        )
        project.compute()
        assert len(project.predictions()) == 1200
        scores.append(project.accuracy("mfcc_svm"))
    assert scores[1] == pytest.approx(scores[0], abs=0.02)


def test_a_pool_is_named_by_its_corpora_and_its_notes_read_as_text(tmp_path):
    corpora = [write_corpus(tmp_path / name, ["ana", name], takes=1) for name in ("lab", "home")]
    (tmp_path / "lab" / "stray.wav").touch()
    project = Project(tmp_path, corpora, models=[], extract=["duration"]).compute(figures=True)
    page = (project.results / "report" / "index.html").read_text("utf-8")
    assert "<title>home + lab ·" in page and "<code>own_speakers: true</code>" in page
    assert page.count("stray.wav") == 1 and "stray.wav" in project.plan().notes[-1]
