"""The listener's figures as one table, with a row for each model and condition."""

from vocablo.core.csvfile import write_csv
from vocablo.evaluation.listening.figures import hit_rates
from vocablo.workflow.stages.job import Job
from vocablo.workflow.stages.tested_listener import TestedListener

_HEADER = (
    *("model", "condition", "hit_rate", "false_alarms_per_hour", "n", "hit_low", "hit_high"),
    *("alarms_low", "alarms_high", "alarm_sound", "alarm_hours", "held_out"),
)


def run(job: Job) -> None:
    rows = []
    if tested := TestedListener.load(job):
        trials, _, measured = tested
        # The user's own background, if there is any.
        alarms = measured["alarms"][-1]
        about = [*(alarms[key] for key in ("low", "high", "sound", "hours")), measured["held_out"]]
        rates = hit_rates(trials)
        rows = [
            [model, condition, rate, alarms["per_hour"], len(trials.codes), low, high, *about]
            for model in job.spec["models"]
            for condition, (rate, low, high) in rates.items()
        ]
    write_csv(job.output / "listening.csv", _HEADER, rows)
