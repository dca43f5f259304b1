"""What to do next, the most useful first. Each piece is given only if the results call for it."""

from collections.abc import Iterator, Sequence

import numpy as np

from vocablo.corpus.text import counted
from vocablo.evaluation.learning import Curve
from vocablo.evaluation.result import Result
from vocablo.report.accuracy import Group
from vocablo.report.details import confused_pairs
from vocablo.report.learning import outlook
from vocablo.report.room import Heard
from vocablo.report.tables import percent
from vocablo.report.wording import RECORD_THE_ROOM, listed, quoted, speaker_word

#: What to do, and the evidence for it.
Advice = tuple[str, str]

_BACKGROUND: Advice = ("Record the room", RECORD_THE_ROOM)
_IN_THE_FIELD: Advice = (
    "Test it where it will be used",
    "These figures hold for people, microphones and rooms like the corpus’s. Record a few people "
    "in the real setting, and give the recordings to “vocablo score”.",
)
_UNMEASURED: Advice = (
    "Measure whether more speakers or more takes would help",
    "This run drew no learning curve. “vocablo run CONFIG analyses” draws one for each model.",
)
_FEW_SPEAKERS = 10
_FEW_MISTAKES = 5
_NOTABLE_SHARE = 0.1
#: A speaker stands out with this share of all mistakes, at this many times the others' rate.
_OWN_SHARE, _OWN_RATE = 0.3, 3


def advice(
    best: Result, groups: Sequence[Group], curve: Curve | None, heard: Heard | None
) -> list[Advice]:
    found = outlook(curve, speaker_word(best)) if curve else None
    more = [found[:2]] if found and found.helps else []
    steps = [*_guessing(best), *_who_spoke(best), *more]
    if not any(title == "Record more speakers" for title, _ in steps):
        steps += _few_speakers(best)
    steps += [*_hard_speaker(best), *_groups(best, groups), *_confusion(best), *_rare_labels(best)]
    if best.protocol.startswith("saved_model"):
        return steps or [_IN_THE_FIELD]
    steps.append(last_step(heard))
    if found and not found.helps:
        steps.append(found[:2])
    elif not found and best.voice_count > 2:
        steps.append(_UNMEASURED)
    return steps


def last_step(heard: Heard | None) -> Advice:
    """What is left to do when the results show nothing wrong."""
    return _BACKGROUND if heard and not heard.in_background else _IN_THE_FIELD


def _guessing(best: Result) -> Iterator[Advice]:
    # With a score well above chance, it is the test that is too small.
    near = best.score.value < best.chance_score + _NOTABLE_SHARE
    if near and best.score.low <= best.chance_score:
        yield (
            "Check the labels",
            f"{quoted(best.model)} scores {percent(best.score.value)}, and guessing "
            f"{percent(best.chance_score)}. Listen to a few recordings: the labels may be mixed "
            "up, or may not be audible.",
        )


def _who_spoke(best: Result) -> Iterator[Advice]:
    if not best.voice_count:
        yield (
            "Say who spoke",
            "Add {speaker} to the pattern, or a speaker column to the manifest. Without it the "
            "accuracy on new speakers cannot be measured.",
        )
    elif best.predictions.unconfirmed_speakers:
        yield (
            "Confirm who spoke",
            "Check whether each group is a different person. If they are one person’s sessions, "
            "record other people before anyone else relies on the model.",
        )


def _few_speakers(best: Result) -> Iterator[Advice]:
    if 0 < best.voice_count < _FEW_SPEAKERS and not best.predictions.unconfirmed_speakers:
        yield (
            "Test on more speakers",
            f"With only {counted(best.voice_count, 'speaker')}, the test can miss the kinds of "
            f"voice that the model finds hard. Aim for {_FEW_SPEAKERS} people or more.",
        )


def _hard_speaker(best: Result) -> Iterator[Advice]:
    sizes, wrong = best.speaker_sizes, best.speaker_mistakes
    worst = int(wrong.argmax())
    own, total, others = wrong[worst], wrong.sum(), best.size - sizes[worst]
    stands_out = own * others > _OWN_RATE * (total - own) * sizes[worst]
    if own >= max(_FEW_MISTAKES, _OWN_SHARE * total) and stands_out:
        yield (
            f"Listen to {quoted(best.speaker_names[worst])}",
            f"This {speaker_word(best)} has {own:,.0f} of the {total:,.0f} mistakes. Check their "
            "labels and microphone. If those are right, record more people who sound like them.",
        )


def _groups(best: Result, groups: Sequence[Group]) -> Iterator[Advice]:
    # One speaker's low score says nothing of a group.
    weak = [g for g in groups if g.speakers != 1 and g.accuracy.high < best.accuracy.value]
    for group in sorted(weak, key=lambda group: group.accuracy.high)[:2]:
        yield (
            f"Record more where {quoted(group.column)} is {quoted(group.value)}",
            f"These {counted(group.recordings, 'recording')} score "
            f"{percent(group.accuracy.value)}, against {percent(best.accuracy.value)} overall.",
        )


def _confusion(best: Result) -> Iterator[Advice]:
    pairs, mistakes = confused_pairs(best), int((~best.correct).sum())
    if not pairs or len(best.labels) == 2 or best.labels_belong_to_speakers:
        return
    pair = pairs[0]
    # What mostly one person does is no fault of the labels.
    widespread = best.voice_count < 2 or 2 * pair.most_by_one <= pair.times
    if widespread and pair.times >= max(_FEW_MISTAKES, _NOTABLE_SHARE * mistakes):
        yield (
            f"Compare {quoted(pair.label)} and {quoted(pair.other)}",
            f"Taking one for the other makes {pair.times:,} of the {mistakes:,} mistakes. Listen "
            "to those recordings: if you can tell the two apart, record more of both.",
        )


def _rare_labels(best: Result) -> Iterator[Advice]:
    counts = np.bincount(best.truth)
    usual = np.median(counts[counts > 0])
    rare = [code for code in np.argsort(counts, kind="stable") if 0 < counts[code] < usual / 2]
    if rare:
        names = listed(f"{quoted(best.labels[code])} ({counts[code]:,})" for code in rare[:5])
        yield (
            "Record more of the rare labels",
            f"A typical label has {usual:,.0f} test recordings. The rarest: {names}.",
        )
