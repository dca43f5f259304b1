"""Writes the report: one page, and its tables and figures as files."""

import json
import os
from pathlib import Path

from vocablo.core.settings import parse
from vocablo.evaluation.decisions import decisions_of
from vocablo.evaluation.learning import CURVE_FILE, Curve, learning_curve
from vocablo.evaluation.result import Result, load_results
from vocablo.report.answer import Answer
from vocablo.report.corpus import Corpus, add_corpus
from vocablo.report.designs import add_decisions, add_repeats
from vocablo.report.footprint import footprint
from vocablo.report.learning import add_curve
from vocablo.report.menu import Menu
from vocablo.report.methods import add_methods
from vocablo.report.page import write_page
from vocablo.report.provenance import add_provenance
from vocablo.report.questions import Questions
from vocablo.report.recordings import Recordings
from vocablo.report.room import Heard
from vocablo.report.section import Section
from vocablo.report.settings import ReportSettings
from vocablo.report.wording import tested_on
from vocablo.training.dataset import Dataset
from vocablo.training.spec import ModelSpec
from vocablo.workflow.stages.job import Job

#: With more, the curve would no longer be quick.
_MOST_FOLDS = 10


def run(job: Job) -> None:
    folder, data = job.output, Dataset(job.inputs)
    for kind in ("tables", "figures"):
        (folder / kind).mkdir()
    record = json.loads((job.input("provenance") / "provenance.json").read_text("utf-8"))
    corpus = Corpus.read(job.input("manifest"), job.spec["unmatched"])
    results = load_results(job.spec["evaluations"], job.inputs["evaluations"], data.columns)
    parts, recordings = Menu(folder), _recordings(job, data)
    ranking, tests, doubts = Section(folder, "Ranking"), [], 0
    heard = Heard.read(job.input("heard")) if job.inputs["heard"] else None
    answer = Answer.of_listener(heard) if heard and len(data.labels) == 1 else None
    if any(result.size for result in results):
        models = zip(job.spec["compared"], job.inputs["models"], strict=True)
        saved = {name: footprint(model, data) for name, model in models}
        questions = Questions(results, recordings, saved)
        best, tests = questions.best, questions.best_of_each_protocol
        questions.choice.add_ranking(ranking)
        questions.choice.add_reasons(parts["Models"])
        questions.how_well(parts["Accuracy"])
        add_repeats(parts["Accuracy"], results)
        add_decisions(parts["Detection"], decisions_of(questions.ranked, job.spec.get("target")))
        questions.what_goes_wrong(parts["Mistakes"])
        doubts = questions.what_to_check(parts["Labels"])
        whole = _whole_curve(job, best)
        quick = None if whole else _quick_curve(job, data, best)
        step = questions.what_next(parts["Next"], whole or quick, heard)
        if quick:
            add_curve(parts["Next"].fold(f"Learning curve of {best.model}"), quick, best)
        commands = recordings.words and "vowels" not in recordings.settings.analyses
        answer = Answer.of(best, step, heard, words=recordings.words, commands=commands)
    elif cells := job.inputs.get("cells"):
        tests = [test for test in load_results(job.spec["cells"], cells, data.columns) if test.size]
    add_corpus(parts["Corpus"], corpus, recordings)
    add_methods(
        parts["Methods"],
        record,
        corpus.size,
        tests,
        results=results,
        heard=heard,
        refuses=recordings.words,
    )
    add_provenance(parts["Methods"], record, job.spec["saved_model"])
    galleries = (path for item in job.inputs["galleries"] for path in sorted(item.glob("[0-9]*")))
    parts.adopt([*job.inputs["sections"], *galleries], recordings)
    write_page(
        folder,
        name=_corpus_name(job, data),
        corpus=corpus,
        notes=job.spec["notes"],
        synthetic=record["config"]["corpus"]["synthetic"],
        answer=answer,
        unmeasured=_unmeasured(results),
        ranking=ranking,
        doubts=doubts,
        parts=parts.filled(),
    )


def _corpus_name(job: Job, data: Dataset) -> str:
    if job.spec["config"]["corpus"]["pooled"]:
        return " + ".join(sorted(set(data.columns["corpus"])))
    return Path(job.spec["root"]).name


def _recordings(job: Job, data: Dataset) -> Recordings:
    root = os.path.relpath(job.spec["root"], Path(job.spec["results"], "report"))
    settings = parse(ReportSettings, job.spec["config"]["report"])
    return Recordings(data, root, settings, job.spec["labels_are_said"])


def _whole_curve(job: Job, best: Result) -> Curve | None:
    curves = (Curve.load(item) for item in job.inputs["sections"] if (item / CURVE_FILE).exists())
    return next((curve for curve in curves if curve.model == best.model), None)


def _quick_curve(job: Job, data: Dataset, best: Result) -> Curve | None:
    folds = len(best.predictions.fold_names)
    tests_everything = best.size == len(data) and not best.predictions.transfer
    if best.model not in job.spec["quick"] or not tests_everything or folds > _MOST_FOLDS:
        return None
    spec = parse(ModelSpec, job.spec["models"][best.model])
    return learning_curve(spec, data, best, halvings=1, quick=True, threads=job.threads)


def _unmeasured(results: list[Result]) -> list[str]:
    return list(dict.fromkeys(f"{tested_on(r)}. {r.predictions.not_measurable}" for r in results))
