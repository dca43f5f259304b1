"""A listener with its trials, as its table and its section of the report read them."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

import numpy as np

from vocablo.evaluation.listening.trials import Trials
from vocablo.recognition.listening.listener import DESCRIPTION, MEASURED
from vocablo.workflow.stages.job import Job


class TestedListener(NamedTuple):
    #: With their scores over the listener's thresholds.
    trials: Trials
    description: dict[str, Any]
    measured: dict[str, Any]

    @classmethod
    def load(cls, job: Job) -> TestedListener | None:
        """None if no recording could be held out."""
        if not (trials := Trials.load(job.inputs["trials"])):
            return None
        files = (job.input("listener") / name for name in (DESCRIPTION, MEASURED))
        description, measured = (json.loads(file.read_bytes()) for file in files)
        return cls(trials.over(np.array(description["thresholds"])), description, measured)
