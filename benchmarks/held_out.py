"""Fold models of a finished run, to be tried on altered recordings of their test speakers."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from benchmarks import corpora
from vocablo.audio.decode import decode
from vocablo.audio.other_sounds import prepared_sounds
from vocablo.audio.prepare import SignalSettings, one_channel, prepare
from vocablo.core.arrays import Array, Ragged
from vocablo.core.settings import parse
from vocablo.features.base import Pretrained
from vocablo.recognition.fitted import FittedMember, FittedModel, Inputs, inputs_from, reduced
from vocablo.recognition.refusal import RefusalSettings, refuses
from vocablo.training.dataset import Dataset
from vocablo.training.front_end import gather
from vocablo.training.protocols import Fold, SpeakerIndependent
from vocablo.training.refusal import OtherSounds, fit_refusal
from vocablo.training.spec import ModelSpec
from vocablo.training.trainer import train
from vocablo.workflow.config import Experiment
from vocablo.workflow.folders import Folders
from vocablo.workflow.pipeline import plan_experiment
from vocablo.workflow.plan import Plan

#: From samples, their rate and a generator to other samples and their rate.
Change = Callable[[Array, int, np.random.Generator], tuple[Array, int]]


@dataclass
class Run:
    corpus: str
    spec: ModelSpec
    data: Dataset
    weights: Path | None

    @classmethod
    def of(cls, corpus: str, preset: str, results: Path) -> Run:
        plan = Plan(Folders(results))
        config = {"corpus": corpora.config(corpus), "models": [preset], "results": str(results)}
        plan_experiment(plan, Experiment.read(config | {"listening": False}))
        jobs = {job.stage: job for job in plan.jobs.values()}
        inputs = {
            role: list(map(plan.folders.output, links))
            for role, links in jobs["evaluate"].inputs.items()
        }
        spec = parse(ModelSpec, json.loads(jobs["evaluate"].spec)["model"])
        weights = plan.output(jobs["weights"]) if "weights" in jobs else None
        return cls(corpus, spec, Dataset(inputs), weights)

    @cached_property
    def folds(self) -> list[Fold]:
        return SpeakerIndependent().split(self.data.columns)

    @cached_property
    def models(self) -> list[FittedModel]:
        return [self.trained(fold.train) for fold in self.folds]

    @cached_property
    def other_sounds(self) -> OtherSounds:
        return OtherSounds(prepared_sounds(self.data.rate, SignalSettings()), self.data.rate)

    def trained(self, rows: Array, *, refusing: bool = True) -> FittedModel:
        model = train(self.spec, self.data, rows).model
        for family in (family for member in model.members for family in member.families):
            if isinstance(family, Pretrained) and self.weights:
                family.assets = self.weights
        if refusing:
            model.refusal = fit_refusal(model, self.spec, self.data, rows, self.other_sounds)
        return model

    def answers(
        self, model: FittedModel, rows: Array, change: Change | None = None
    ) -> tuple[Array, Array]:
        """The nearest label, and whether it is refused at the default threshold."""
        data = self.data

        def cached(member: FittedMember) -> Inputs:
            frames = member.head.classifier.takes_frames
            return reduced(member.reduction, gather(member.families, data, rows, frames))

        signals = self.changed(rows, change) if change else Ragged.of(map(data.signal, rows))
        inputs_of = inputs_from(signals, data.rate) if change else cached
        refused = refuses(model, inputs_of, signals, data.rate, RefusalSettings().share)
        return model.probabilities(inputs_of).argmax(axis=1), refused

    def changed(self, rows: Array, change: Change) -> Ragged:
        """The files, changed, and then prepared as for a prediction."""
        settings, signals = SignalSettings(), []
        for row in rows:
            sound = decode(corpora.folder(self.corpus) / self.data.columns["path"][row])
            samples = one_channel(sound.samples, settings)
            samples, rate = change(samples, sound.rate, np.random.default_rng(row))
            signals.append(prepare(samples.astype(np.float32), rate, self.data.rate, settings))
        return Ragged.of(signals)
