"""The jobs of the vowel study."""

from __future__ import annotations

from dataclasses import replace

from vocablo.core.settings import SettingError, dump
from vocablo.errors import suggest
from vocablo.workflow.config import Config, Experiment
from vocablo.workflow.corpus_jobs import CorpusJobs
from vocablo.workflow.plan import PlannedJob

_MB_PER_VOWEL = 0.004


def vowel_jobs(experiment: Experiment, corpus: CorpusJobs) -> list[PlannedJob]:
    """Publishes the study's tables and gives its section, if the config asks for them."""
    if not experiment.formants:
        return []
    config, plan, family = experiment.config, corpus.plan, dump(experiment.formants)
    _check_columns(config, corpus)
    measured = [
        plan.add(
            "measure_vowels",
            batch.name,
            family,
            {"signals": [batch]},
            cost=replace(batch.cost, seconds=3 * batch.cost.seconds),
        )
        # Untrimmed, so that a vowel's times are those of its file.
        for batch in corpus.signals_with(replace(corpus.settings, trim=False))
    ]
    inputs = {"manifest": [corpus.manifest_of(corpus.words)], "measured": measured}
    cost = corpus.cost(100 + corpus.size * _MB_PER_VOWEL, corpus.size / 200)
    plan.publish("vowels", {"": plan.add("vowel_tables", "", {}, inputs, cost=cost)})
    charts = family | {"settings": dump(config.report.vowels), "rate": corpus.rate}
    return [plan.add("vowel_charts", "", charts, inputs, cost=cost)]


def _check_columns(config: Config, corpus: CorpusJobs) -> None:
    for column in config.report.vowels.by:
        known = {"speaker", *(name for item in corpus.words.recordings for name in item.metadata)}
        if column not in known:
            raise SettingError(
                "report.vowels.by", f"the corpus has no column '{column}'. {suggest(column, known)}"
            )
