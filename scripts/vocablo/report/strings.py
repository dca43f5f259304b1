"""How well strings of words are transcribed: real ones, or ones spliced from separate words."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from vocablo.corpus.text import counted
from vocablo.evaluation.metrics import expected_calibration_error
from vocablo.evaluation.word_errors import WordErrors
from vocablo.report.section import Section
from vocablo.report.tables import Share, percent
from vocablo.report.wording import the_models

_NO_WORD = "(no word)"
_LISTED_STRINGS = 200


def rates_in_words(found: WordErrors) -> str:
    value, low, high = map(percent, found.word_error_rate)
    speakers = len(found.speakers[0])
    return (
        f"{value} word errors (95% interval {low} to {high}, over "
        f"{counted(speakers, 'speaker') if speakers > 1 else 'the strings of one speaker'}); "
        f"{np.count_nonzero(found.errors):,} of {counted(len(found.errors), 'string')} wrong."
    )


def add_spliced(section: Section, found: WordErrors, held_out: str, models: Sequence[str]) -> None:
    """``held_out`` is "speakers", "groups" or "takes"."""
    whose = "of one speaker whom the model had not heard"
    if held_out != "speakers":
        whose = "that were held out, though the model may have heard their speaker"
    section.heading("Words said in a row")
    section.add("verdict", text=f"On spliced strings: {rates_in_words(found)}")
    section.text(
        f"Nobody said these strings. Each is spliced, with no gaps, from separate recordings "
        f"{whose}. People who say words in a row are quicker, and blend them. To measure that, "
        "record some strings and give their transcripts to vocablo score."
    )
    add_rates(section, found, models)
    add_confusions(section, found, models)


def add_rates(section: Section, found: WordErrors, models: Sequence[str]) -> None:
    columns = {
        "Word errors": found.word_error_rate,
        "Strings wrong": found.string_error_rate,
        "Words": int(found.words.sum()),
        "Substitutions": found.substitutions,
        "Deletions": found.deletions,
        "Insertions": found.insertions,
    }
    caption = (
        f"Errors of {the_models(models)} in strings of words. "
        "Word errors are the substitutions, deletions and insertions for each word said. "
        "A string is wrong if it has any. In brackets, 95% intervals."
    )
    section.table("string_errors", caption, list(columns), [list(columns.values())])


def add_confidence(section: Section, found: WordErrors) -> None:
    right = found.errors == 0
    section.text(
        f"The strings’ mean confidence is {percent(found.confidence.mean())}, and "
        f"{percent(right.mean())} are right. The expected calibration error is "
        f"{expected_calibration_error(found.confidence, right):.3f}."
    )


def add_confusions(section: Section, found: WordErrors, models: Sequence[str]) -> None:
    if found.mistakes:
        rows = [
            (said or _NO_WORD, heard or _NO_WORD, count)
            for (said, heard), count in found.mistakes.most_common()
        ]
        caption = f"Mistakes of {the_models(models)} in strings of words, the commonest first."
        section.table("string_confusions", caption, ["Said", "Heard", "Times"], rows, shown=12)


def add_speakers(section: Section, found: WordErrors, models: Sequence[str]) -> None:
    names, codes = found.speakers
    words, errors = (np.bincount(codes, values) for values in (found.words, found.errors))
    rows = [
        (names[k], int(words[k]), int(errors[k]), Share(errors[k] / words[k]))
        for k in np.argsort(-errors / words, kind="stable")
    ]
    if len(rows) > 1:
        header = ["Speaker", "Words", "Errors", "Word errors"]
        caption = f"Errors of {the_models(models)} in strings of words, the hardest speaker first."
        section.table("string_speakers", caption, header, rows, shown=10)


def wrong_strings(found: WordErrors) -> list[int]:
    """The most confident first."""
    wrong = np.flatnonzero(found.errors)
    return wrong[np.argsort(-found.confidence[wrong], kind="stable")][:_LISTED_STRINGS].tolist()


def add_wrong_strings(
    section: Section, found: WordErrors, names: Sequence[str], models: Sequence[str]
) -> None:
    rows = []
    for place in wrong_strings(found):
        speaker, said, heard, confidence = found.attempts[place]
        rows.append((names[place], speaker, " ".join(said), " ".join(heard), Share(confidence)))
    header = ["Recording", "Speaker", "Said", "Heard", "Confidence"]
    caption = f"Strings of words that {the_models(models)} got wrong, the most confident first."
    section.table("wrong_strings", caption, header, rows, shown=25)
