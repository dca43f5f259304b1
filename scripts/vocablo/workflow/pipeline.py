"""All the jobs of an experiment, and which of their files are published where."""

from __future__ import annotations

import dataclasses
from pathlib import Path
from typing import Any

from vocablo.core.configfile import merge
from vocablo.core.installation import SHARE
from vocablo.core.settings import SettingError, dump
from vocablo.corpus.download import is_present
from vocablo.errors import suggest
from vocablo.recognition.saving import load_model
from vocablo.workflow.analysis_jobs import analysis_jobs
from vocablo.workflow.code import files_digest
from vocablo.workflow.config import Config, Experiment
from vocablo.workflow.corpus_jobs import CorpusJobs
from vocablo.workflow.design_jobs import condition_jobs, grid_jobs
from vocablo.workflow.listening_jobs import ListeningJobs
from vocablo.workflow.model_jobs import ModelJobs
from vocablo.workflow.plan import Plan, PlannedJob
from vocablo.workflow.protocol_choice import calibration_protocol, usable_protocols
from vocablo.workflow.publishing import holds_models
from vocablo.workflow.report_jobs import Evaluations, gallery_jobs, report_jobs
from vocablo.workflow.vowel_jobs import vowel_jobs


def with_analyses(raw: dict[str, Any]) -> dict[str, Any]:
    """What the target ``analyses`` makes of a config."""
    own = (raw.get("report") or {}).get("analyses") or []
    listed = [*([own] if isinstance(own, str) else own), "learning_curve", "speaker_gap"]
    return merge(raw, {"report": {"analyses": list(dict.fromkeys(listed))}})


def conda_digest() -> str:
    return files_digest([SHARE / "envs" / "vocablo.yaml"])


def plan_downloads(plan: Plan, experiment: Experiment) -> list[PlannedJob]:
    config = experiment.config
    # A corpus that has gone since an earlier download needs a job of its own.
    earlier = str(sorted(path.name for path in plan.folders.output("download").glob("*")))
    return [
        plan.add("download", "", dump(corpus), salt=earlier)
        for corpus in (config.corpus, *config.corpus.pooled, config.papers and config.papers.vowels)
        if corpus and corpus.download and not is_present(corpus)
    ]


def plan_experiment(plan: Plan, experiment: Experiment) -> None:
    if experiment.config.saved_model:
        _plan_scoring(plan, experiment, Path(experiment.config.saved_model))
    else:
        _plan_training(plan, experiment)


def _plan_training(plan: Plan, experiment: Experiment) -> None:
    config = experiment.config
    corpus = CorpusJobs(plan, config, config.corpus)
    plan.notes += experiment.notes
    plan.corpus = corpus.root, corpus.listing.recordings
    corpus.publish()
    protocols = usable_protocols(config, corpus)
    _check_other_labels(config, corpus)
    calibration = calibration_protocol(protocols, corpus)
    evaluations: Evaluations = {}
    listening = ListeningJobs(experiment, corpus)
    for name, spec in experiment.models.items():
        model = ModelJobs(corpus, name, spec)
        final = model.final(calibration, config.refusal, listening.listener_of(name))
        plan.publish(f"models/{name}", {"": final})
        reduced: dict[str, PlannedJob] = {}
        for protocol in protocols:
            evaluations[name, protocol.name] = model.evaluation(protocol)
            reductions = list(model.reductions(protocol).values())
            for number, (job,) in enumerate(reductions):
                part = f"part-{number}/" if len(reductions) > 1 else ""
                reduced[f"{part}{protocol.name}"] = job
        if reduced:
            plan.publish(f"reduced/{name}", reduced)
    for name, family in experiment.families.items():
        plan.publish(f"features/{name}", {"": corpus.table(family)})
    extras = {
        "galleries": gallery_jobs(experiment, corpus),
        "sections": [
            *listening.sections(),
            *grid_jobs(experiment, corpus, protocols),
            *condition_jobs(experiment, corpus, protocols),
            *vowel_jobs(experiment, corpus),
            *analysis_jobs(experiment, corpus),
        ],
    }
    report_jobs(experiment, corpus, evaluations, extras)


def _plan_scoring(plan: Plan, experiment: Experiment, folder: Path) -> None:
    if holds_models(plan.folders):
        raise SettingError(
            "results", "holds trained models, which scoring would replace. Name another folder."
        )
    config, saved = experiment.config, load_model(folder)
    description, parts = saved.about, saved.parts
    if config.grid or config.conditions:
        plan.notes.append("`grid` and `conditions` train models, so scoring leaves them out.")
    signals = dataclasses.replace(saved.signals, resample=True)
    corpus = CorpusJobs(plan, config, config.corpus, signals)
    corpus.publish()
    model = {"folder": str(folder.resolve()), "description": description}
    answers = [
        plan.add(
            "apply",
            batch.name,
            model,
            {"signals": [batch]},
            uses=parts,
            cost=dataclasses.replace(batch.cost, seconds=5 * batch.cost.seconds),
        )
        for batch in corpus.signals
    ]
    score = plan.add(
        "score",
        "",
        model,
        corpus.dataset() | {"answers": answers},
        cost=corpus.cost(100),
    )
    facts = {key: description[key] for key in ("name", "labels", "corpus", "accuracy")}
    # The methods text describes whatever these hold.
    scored = dataclasses.replace(config, grid=None, conditions=(), papers=None)
    experiment = dataclasses.replace(
        experiment, config=scored, models={}, families={}, grid=None, formants=None
    )
    report_jobs(experiment, corpus, {(description["name"], "saved_model"): score}, {}, facts)


def _check_other_labels(config: Config, corpus: CorpusJobs) -> None:
    for label in config.refusal.other_labels:
        if label not in corpus.labels:
            raise SettingError(
                "refusal.other_labels",
                f"no recording is labelled '{label}'. {suggest(label, corpus.labels)}",
            )
    if corpus.labels <= set(config.refusal.other_labels):
        raise SettingError(
            "refusal.other_labels", "lists every label, which leaves no word to recognise."
        )
