"""Made-up corpora and outcomes of any size, laid out as the summary and the report get them."""

import html
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd

from vocablo.audio.store import write_signals
from vocablo.core.arrays import Ragged
from vocablo.core.settings import dump, parse
from vocablo.evaluation.cross_validation import evaluate
from vocablo.evaluation.predictions import Predictions
from vocablo.features import FAMILIES
from vocablo.features.store import write_features
from vocablo.training.dataset import Dataset
from vocablo.training.protocols import SpeakerIndependent
from vocablo.training.spec import ModelSpec, Variant
from vocablo.workflow.config import Experiment
from vocablo.workflow.stages import report, summary
from vocablo.workflow.stages.job import Job

SCRIPTS = ["صفر", "واحد اثنان", "không", "nghiêng", "शून्य", "क्षत्रिय", "பூஜ்யம்", "শূন্য"]
HOSTILE = [
    "<script>alert(1)</script>",
    '"><img src=x onerror=alert(1)>',
    "=1+1",
    "{{ 7*7 }}",
    "$x^2$ & 5% \\input{a}",
    "../../up",
    "bell\x07\nline",
    "long" * 80,
    "007",
    "NA",
]


def source(folder):
    return (folder / "index.html").read_text("utf-8")


def words(folder):
    """A report's prose, without the settings that are printed as they are."""
    markup = re.sub(r"<(style|pre)>.*?</\1>", "", source(folder), flags=re.S)
    return " ".join(html.unescape(re.sub(r"<[^>]*>|[\u2068\u2069]", "", markup)).split())


def first_screen(folder):
    return words(folder).partition("What should I do next?")[0]


def table(folder, name):
    return pd.read_csv(folder / "tables" / f"{name}.csv", dtype={"Value": str})


class MadeUp:
    """Every speaker says every label ``takes`` times, unless ``size`` asks for random pairs."""

    def __init__(self, folder, labels, speakers, takes=2, size=None, metadata=None, **config):
        self.folder, self.labels = Path(folder), sorted(labels)
        self.rng = np.random.default_rng(0)
        pairs = np.arange(len(labels) * len(speakers))
        pairs = self.rng.choice(pairs, size) if size else np.repeat(pairs, takes)
        self.speakers, self.truth = np.divmod(pairs, len(labels))
        ids = [f"a b/{number:06}#.wav" for number in range(len(pairs))]
        self.manifest = pd.DataFrame({"id": ids, "path": ids})
        self.manifest["speaker"] = np.array(list(speakers), object)[self.speakers]
        self.manifest["label"] = np.array(self.labels, object)[self.truth]
        for name, values in (metadata or {}).items():
            self.manifest[name] = np.array(values, object)[self.speakers % len(values)]
        self.config = {"corpus": {"path": "corpus", "pattern": "{speaker}/{label}.wav"}, **config}
        self.evaluations, self.sections, self.findings, self.unmatched = {}, [], [], []
        self.heard, self.models, self.tables = [], {}, {}

    def add(self, model, accuracy, protocol="speaker_independent", **facts):
        """``accuracy`` is one share, or one for each recording."""
        count, width = len(self.truth), len(self.labels)
        wrong = self.rng.random(count) >= accuracy
        answers = (self.truth + wrong * self.rng.integers(1, width, count)) % width
        scores = self.rng.random((count, width), np.float32)
        scores[np.arange(count), answers] = 1 + width * self.rng.exponential(8 - 7 * wrong)
        predictions = Predictions(
            labels=self.labels,
            rows=np.arange(count),
            folds=self.speakers % 3,
            probabilities=scores / scores.sum(axis=1, keepdims=True),
            scores=np.empty(0),
            fold_names=["a", "b", "c"],
            fit_seconds=[0.5, 1.0, 1.5],
            **{"new_speakers": any(self.manifest.speaker) and not facts.get("shares_speakers")}
            | facts,
        )
        self.evaluations[model, protocol] = predictions
        return predictions

    def learn(self, features):
        """Really tests a model, m, on made-up ``features``, with a row for each recording."""
        family, folder = FAMILIES["mfcc"](), self._made("features")
        table = np.zeros((len(features), len(family.columns(8000))), np.float32)
        table[:, : features.shape[1]] = features
        write_features(folder, [Ragged(table, np.arange(len(table) + 1))])
        self.tables = {Variant(family).role: [folder]}
        # Nearly the nearest mean, which learns as theory says.
        member = {"features": ["mfcc"], "classifier": {"lda": {"shrinkage": 0.95}}}
        self.config["models"] = [{"name": "m", **member}]
        spec = parse(ModelSpec, {"members": [[member]]})
        data = Dataset(self.inputs())
        self.evaluations["m", "speaker_independent"] = evaluate(spec, data, SpeakerIndependent())
        return spec, data

    def summary(self):
        return self._run(summary, "evaluation")

    def report(self):
        return self._run(report, "report")

    def inputs(self):
        manifest, signals, provenance = map(self._made, ("corpus", "signals", "provenance"))
        self.manifest.to_parquet(manifest / "manifest.parquet")
        speakers = len(set(self.manifest.speaker) - {""})
        found = {
            "size": f"{len(self.manifest):,} recordings · {speakers} speakers · "
            f"{len(self.labels)} labels",
            "unconfirmed_speakers": False,
            "stop": None,
            "findings": self.findings,
        }
        (manifest / "findings.json").write_text(json.dumps(found))
        (manifest / "rejected.csv").write_text("path,reason\n")
        tones = np.sin(np.outer(np.linspace(0.2, 2, len(self.labels)), np.arange(300)))
        items = zip(self.manifest.id, self.truth, strict=True)
        write_signals(signals, 8000, ((key, tones[code], {}) for key, code in items))
        names = dict.fromkeys(model for model, _ in self.evaluations) or ["unused"]
        models = [{"name": name, "features": ["mfcc"], "classifier": "lda"} for name in names]
        experiment = Experiment.read({"models": models, **self.config})
        self.record = {"config": experiment.resolved(), "models": dump(experiment.models)}
        self.record["grid_models"] = dump(experiment.grid_models)
        self.record |= {"fingerprint": "0f", "rate": 8000, "versions": {"vocablo": "1"}}
        (provenance / "provenance.json").write_text(json.dumps(self.record))
        outcomes = [self._made(f"predictions{number}") for number in range(len(self.evaluations))]
        for predictions, folder in zip(self.evaluations.values(), outcomes, strict=True):
            predictions.save(folder)
        return {
            "manifest": [manifest],
            "signals": [signals],
            "provenance": [provenance],
            "evaluations": outcomes,
            "sections": self.sections,
            "galleries": [],
            "models": list(self.models.values()),
            "heard": self.heard,
            **self.tables,
        }

    def _run(self, stage, name):
        inputs = self.inputs()
        spec = {
            "config": self.record["config"],
            "evaluations": [{"model": model, "protocol": kind} for model, kind in self.evaluations],
            "root": str(self.folder / "my corpus"),
            "results": str(self.folder),
            "unmatched": self.unmatched,
            "notes": [],
            "saved_model": None,
            "labels_are_said": "target" not in self.config,
            "quick": ["m"] if self.tables else [],
            "models": self.record["models"],
            "compared": list(self.models),
        }
        stage.run(Job(spec, inputs, self._made(name)))
        return self.folder / name

    def _made(self, name):
        (self.folder / name).mkdir(parents=True, exist_ok=True)
        return self.folder / name
