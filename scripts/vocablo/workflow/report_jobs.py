"""The jobs that sum a run up: provenance, result tables, figures and the page."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from vocablo.core.installation import PACKAGE
from vocablo.core.settings import dump
from vocablo.core.versions import library_version, versions
from vocablo.features.base import Adaptive
from vocablo.training.spec import ModelSpec, Variant
from vocablo.workflow.code import files_digest
from vocablo.workflow.config import Experiment
from vocablo.workflow.corpus_jobs import CorpusJobs
from vocablo.workflow.plan import PlannedJob

_TEMPLATES = (".html", ".css", ".js")
#: The page draws the best model's learning curve itself if that takes about a second.
_QUICK_CLASSIFIERS, _QUICK_RECORDINGS = {"lda", "naive_bayes", "svm"}, 4000
_CURVE_THREADS = 2
#: For the curve's folds, or for a model that is being timed.
_MODEL_MB = 800

#: By model and protocol.
Evaluations = dict[tuple[str, str], PlannedJob]


def report_jobs(
    experiment: Experiment,
    corpus: CorpusJobs,
    evaluations: Evaluations,
    extras: dict[str, list[PlannedJob]],
    saved_model: dict[str, Any] | None = None,
) -> None:
    plan = corpus.plan
    settings = {"config": experiment.resolved(), "models": dump(experiment.models)}
    provenance = plan.add(
        "provenance",
        "",
        settings
        | {"grid_models": dump(experiment.grid_models), "snakemake": library_version("snakemake")},
        corpus.dataset(),
        salt=plan.environment or str(versions()),
        cost=corpus.cost(),
    )
    pairs = {
        "evaluations": [{"model": name, "protocol": kind} for name, kind in evaluations],
        "target": experiment.config.target,
    }
    tested = {"manifest": [corpus.manifest], "evaluations": list(evaluations.values())}
    labels = len(corpus.labels)
    # Each evaluation's probabilities, and its confusion matrix.
    each_mb = 0.002 * corpus.size + 12e-6 * corpus.size * labels + 16e-6 * labels**2
    cost = corpus.cost(200 + each_mb * len(evaluations))
    summary = plan.add("summary", "", pairs, tested, cost=cost)
    quick = {name: spec for name, spec in experiment.models.items() if _is_quick(spec, corpus.size)}
    # Sizes and times only matter to a choice, so a lone model's page does not wait for them.
    compared = _planned(corpus, "train") if len(experiment.models) > 1 else []
    # With no model, a grid's first cell shows the methods text how they all were tested.
    cells = [job for job in _planned(corpus, "grid_cell") if job.name.startswith("grid_1.")]
    cells *= not evaluations
    about = {
        "cells": [{"model": "grid", "protocol": job.name.partition(".")[2]} for job in cells],
        "root": str(corpus.root.resolve()),
        "results": str(plan.folders.results.resolve()),
        "unmatched": corpus.listing.unmatched,
        "notes": corpus.listing.notes,
        "labels_are_said": corpus.labels_are_said,
        "saved_model": saved_model,
        "quick": list(quick),
        "compared": [job.name for job in compared],
    }
    report = plan.add(
        "report",
        "",
        settings | pairs | about,
        corpus.dataset(variant for spec in quick.values() for variant in spec.variants())
        | tested
        | {"models": compared, "cells": cells, "heard": _planned(corpus, "listening_table")}
        | {"provenance": [provenance], "galleries": [], "sections": []}
        | extras,
        salt=files_digest(p for p in (PACKAGE / "report").rglob("*") if p.suffix in _TEMPLATES),
        cost=replace(
            cost,
            data_mb=cost.data_mb + _MODEL_MB * bool(quick or compared),
            # A lone model is still being trained meanwhile, and needs its core.
            threads=_CURVE_THREADS if quick and compared else 1,
        ),
    )
    plan.publish("provenance.json", {"..": provenance})
    plan.publish("evaluation", {"": summary})
    plan.publish("report", {"": report})


def _planned(corpus: CorpusJobs, stage: str) -> list[PlannedJob]:
    return [job for job in corpus.plan.jobs.values() if job.stage == stage]


def _is_quick(spec: ModelSpec, recordings: int) -> bool:
    chooses = spec.searches or any(isinstance(p, Adaptive) and p.evidence() for p in spec.parts)
    classifiers = {member.classifier.name for member in spec.candidates}
    return recordings <= _QUICK_RECORDINGS and classifiers <= _QUICK_CLASSIFIERS and not chooses


def gallery_jobs(experiment: Experiment, corpus: CorpusJobs) -> list[PlannedJob]:
    """Shows each family in use, under the config's own settings if a model has those.

    They share one job, since loading the libraries takes longer than drawing a family.
    """
    variants = [variant for spec in experiment.models.values() for variant in spec.variants()]
    shown = {item.family.name: item.family for item in reversed(variants) if not item.frames}
    families = list((shown | experiment.families).values())
    if not families:
        return []
    spec, inputs = {"families": dump(families)}, corpus.dataset(map(Variant, families))
    return [corpus.plan.add("gallery", "", spec, inputs, uses=families, cost=corpus.cost(300))]
