"""What to expect of the listener in use."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from vocablo.corpus.text import counted
from vocablo.evaluation.listening.conditions import CONDITIONS
from vocablo.evaluation.listening.figures import false_alarms, hit_rates
from vocablo.evaluation.listening.trials import TUNING, Trials
from vocablo.recognition.listening.windows import STEP
from vocablo.report.section import Section
from vocablo.report.style import MUTED, new_figure
from vocablo.report.tables import percent
from vocablo.report.wording import RECORD_THE_ROOM, listed, quoted, the_models

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TESTED = {
    "speakers": "speakers that the tested network had not heard",
    "groups": "held-out groups of recordings, which may be by people that the network had heard",
    "takes": "held-out takes by the same speaker, so expect fewer hits for anyone else",
}
_SOUNDS = {"synthetic": "Synthetic talk and music", "background": "Your background, held out"}
_CURVES = ("quiet", "talk20", "room")
_ENOUGH_SPEAKERS, _SHORT_SECONDS, _EASILY_TRIGGERED = 10, 0.4, 1.5


def add_listening(
    section: Section,
    trials: Trials,
    description: dict[str, Any],
    measured: dict[str, Any],
    models: Sequence[str],
) -> None:
    """The scores of ``trials`` are over the thresholds. The ``models`` share the listener."""
    rates, listener = hit_rates(trials), f"the listener of {the_models(models)}"
    section.text(
        "The listener, which vocablo spot and the exported model run, found "
        f"{percent(rates['quiet'].value)} of the words in "
        f"quiet, and {percent(rates['talk20'].value)} with talk 20 dB below them. The test used "
        f"{counted(len(trials.codes), 'recording')} from {_TESTED[measured['held_out']]}. The "
        "talk, music, machines and rooms are synthetic, and real ones can be harder. Under "
        "talk, some voices are heard far less often than others. The tested networks learned from "
        "fewer recordings, and for less time, than the saved one."
    )
    section.table(
        "listening-hits",
        f"Words that {listener} reported under the right label, with 95% intervals.",
        ["Condition (synthetic)", "Hits"],
        [[CONDITIONS[name], rate] for name, rate in rates.items()],
        plotted=1,
    )
    aim, last = measured["false_alarms_per_hour"], measured["alarms"][-1]
    doubt = " The test is too short to confirm that rate, as the interval shows."
    doubt *= last["low"] <= aim < last["high"]
    section.text(
        f"The threshold aims at {aim:g} false alarms an hour.{doubt} "
        "Synthetic sound raises fewer alarms than real talk, so the threshold keeps a margin."
    )
    section.table(
        "listening-alarms",
        f"False alarms of {listener}, in sound that has none of the words and was not used to "
        "set the threshold.",
        ["Sound", "Minutes", "Alarms", "An hour", "95% interval"],
        [
            [
                _SOUNDS[row["sound"]],
                f"{60 * row['hours']:.1f}",
                row["count"],
                f"{row['per_hour']:.1f}",
                f"{row['low']:.1f} to {row['high']:.1f}",
            ]
            for row in measured["alarms"]
        ],
    )
    row = section.side_by_side()
    row.figure(
        "listening-trade-off",
        "A lower threshold gives more hits and more false alarms, here in: "
        f"{_SOUNDS[last['sound']].lower()}. Dots mark the threshold in use.",
        _trade_off(trials),
    )
    easy = _add_triggered(row, trials, description, listener)
    for advice in _advice(trials, description, easy):
        section.text(advice)


def _add_triggered(
    section: Section, trials: Trials, description: dict[str, Any], listener: str
) -> list[str]:
    """Returns the words that are easily triggered."""
    labels, thresholds = description["labels"], np.array(description["thresholds"])
    raised = thresholds / thresholds.min()
    near = np.bincount(trials.alarm_codes[trials.alarms > 0.5], minlength=len(labels))
    order = np.lexsort((-near, -raised)).tolist()
    seconds = np.array(description["durations"]) * STEP
    section.table(
        "listening-words",
        f"The words that {listener} is likeliest to hear by mistake. "
        "Sound that resembles a word raises its "
        "threshold, which costs hits. A near miss is other sound that reached half of it.",
        ["Word", "Seconds", "Threshold, over the lowest", "Near misses"],
        [[labels[k], f"{seconds[k]:.2f}", f"{raised[k]:.1f}", int(near[k])] for k in order],
        shown=8,
    )
    return [labels[k] for k in order if raised[k] >= _EASILY_TRIGGERED]


def _advice(trials: Trials, description: dict[str, Any], easy: Sequence[str]) -> list[str]:
    advice = []
    if 0 < description["speakers"] < _ENOUGH_SPEAKERS:
        advice.append(
            "Record more people: each new voice raises the hits in noise and in rooms, and the "
            f"listener learned from {counted(description['speakers'], 'speaker')}."
        )
    lengths = zip(description["labels"], description["durations"], strict=True)
    short = [label for label, frames in lengths if frames * STEP < _SHORT_SECONDS]
    if easy or short:
        named = listed(map(quoted, (easy or short)[:5]))
        why = f"Short words, such as {named}, can be heard inside other words."
        why = f"Other sound resembles {named}." if easy else why
        advice.append(f"{why} A longer word or a phrase would be safer.")
    if not trials.hours[:, TUNING].any():
        advice.append(RECORD_THE_ROOM)
    return advice


def _trade_off(trials: Trials) -> Figure:
    margins = np.append(np.geomspace(3, 0.05, 60), 1)
    alarms = np.array([false_alarms(trials, value)[-1]["per_hour"] for value in margins])
    figure = new_figure(4.2, 3.0, left=0.6, bottom=0.5, top=0.15)
    axes = figure.subplots()
    for name in _CURVES:
        hits = 100 * (trials.right[:, list(CONDITIONS).index(name), None] > margins).mean(axis=0)
        (line,) = axes.plot(alarms[:-1], hits[:-1], label=CONDITIONS[name], clip_on=False)
        axes.plot(alarms[-1], hits[-1], "o", color=line.get_color(), clip_on=False)
    axes.set_xscale("symlog", linthresh=20)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set(xlim=(0, max(100, alarms.max())), ylim=(0, 100))
    axes.set(xlabel="False alarms an hour", ylabel="Hits, %")
    axes.legend(loc="lower right", labelcolor=MUTED)
    return figure
