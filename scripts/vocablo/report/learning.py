"""Whether more speakers or more takes would help, read off a learning curve."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from vocablo.evaluation.learning import Curve, Point
from vocablo.evaluation.result import Result
from vocablo.report.section import Section
from vocablo.report.style import axis_start, new_figure
from vocablo.report.tables import Difference, percent
from vocablo.report.wording import listed, quoted, speaker_word, whose

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: A doubling that cannot have gained more than this is not worth repeating.
_SMALL_GAIN = 0.02


class Outlook(NamedTuple):
    title: str
    evidence: str
    helps: bool


def outlook(curve: Curve, unit: str) -> Outlook:
    """A gain counts if its interval, as the table shows it, lies above zero."""
    halves = {f"{unit}s": next(iter(curve.fewer_speakers), None), "takes": curve.half_takes}
    tried = {name: point for name, point in halves.items() if point}
    scores = [f"{percent(curve.everything.score.value)} with all the recordings"]
    scores += [f"{percent(item.score.value)} with half the {name}" for name, item in tried.items()]
    evidence = f"{quoted(curve.model)} scores {listed(scores)}."
    helping = [name for name, point in tried.items() if point.gain.low > 0]
    if not helping:
        most = max(point.gain.high for point in tried.values())
        things = " or more ".join(tried)
        if most > _SMALL_GAIN:
            doubt = f"The test is too small to rule out a gain of {100 * most:.1f} points."
            return Outlook(
                f"It is not clear that more {things} would help", f"{evidence} {doubt}", False
            )
        neither = f"Neither more {unit}s nor more takes would raise the accuracy much"
        title = neither if len(tried) > 1 else f"More {things} would not raise the accuracy much"
        return Outlook(title, evidence, False)
    if "takes" in helping and not (curve.variety and curve.variety.low > 0):
        same = f" New {unit}s would help too, but are not clearly worth more." * (len(helping) > 1)
        return Outlook("Record more takes", evidence + same, True)
    less = " More takes would help too, but less." * (len(helping) > 1)
    return Outlook(f"Record more {unit}s", evidence + less, True)


def add_curve(section: Section, curve: Curve, result: Result) -> None:
    unit, name = speaker_word(result), f"{curve.model}-learning_curve"
    found, measure = outlook(curve, unit), result.measure.capitalize()
    section.text(f"{found.title}. {found.evidence}")
    points = {
        f"{'Half' if number == 1 else f'1/{2**number} of'} the {unit}s": point
        for number, point in reversed(list(enumerate(curve.fewer_speakers, 1)))
    }
    points |= {"Half the takes": curve.half_takes} if curve.half_takes else {}
    row = section.side_by_side()
    row.table(
        name,
        f"The learning curve of {whose(result)}. "
        "Every row has the same test recordings, and counts are means over the folds. The gain "
        "is from that row to the last, in points. It is clear if its 95% interval is above zero.",
        ["Trained on", measure, "Gain", f"Training {unit}s", "Recordings"],
        [
            [
                title,
                point.score,
                None if point is curve.everything else Difference(*point.gain),
                round(point.speakers) if result.speaker_names else None,
                round(point.recordings),
            ]
            for title, point in (points | {"Everything": curve.everything}).items()
        ],
    )
    lines = {f"Fewer {unit}s": curve.fewer_speakers}
    lines["Fewer takes"] = [curve.half_takes] if curve.half_takes else []
    drawn = {title: [curve.everything, *own] for title, own in lines.items() if own}
    row.figure(name, "Bands are 95% intervals.", _figure(drawn, measure))


def _figure(lines: dict[str, list[Point]], measure: str) -> Figure:
    figure = new_figure(3.9, 2.7, left=0.65, bottom=0.5, top=0.15)
    axes = figure.subplots()
    for title, points in lines.items():
        places = np.log([point.recordings for point in points])
        value, low, high = 100 * np.array([point.score for point in points]).T
        axes.fill_between(places, low, high, alpha=0.15, linewidth=0)
        axes.plot(places, value, marker="o", clip_on=False, label=title)
    longest = max(lines.values(), key=len)
    sizes = [point.recordings for point in longest]
    axes.set_xticks(np.log(sizes), [f"{size:,.0f}" for size in sizes])
    lowest = min(point.score.low for points in lines.values() for point in points)
    axes.set_ylim(100 * axis_start(lowest), 100)
    axes.set(xlabel="Training recordings", ylabel=f"{measure}, %")
    axes.locator_params(axis="y", nbins=5, integer=True)
    axes.grid(axis="y")
    axes.legend(loc="lower right")
    return figure
