"""Synthetic sounds for models to refuse, prepared as a batch of the corpus's recordings is."""

from vocablo.audio.other_sounds import prepared_sounds
from vocablo.audio.prepare import SignalSettings
from vocablo.audio.store import write_signals
from vocablo.core.settings import parse
from vocablo.workflow.stages.job import Job


def run(job: Job) -> None:
    rate, settings = job.spec["rate"], parse(SignalSettings, job.spec["settings"])
    sounds = enumerate(prepared_sounds(rate, settings))
    write_signals(job.output, rate, ((str(number), sound, {}) for number, sound in sounds))
