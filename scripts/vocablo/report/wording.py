"""Phrases that several parts of the report use."""

import re
from collections.abc import Iterable, Sequence

from vocablo.evaluation.result import Result
from vocablo.report.style import shorten

RECORD_THE_ROOM = (
    "Record half an hour of the place of use without the words, and list its folder under "
    "“listening.background”. The listener then learns that sound, and is tested on it."
)
#: A report leads with the first of these that was measured.
_PROTOCOLS = {
    "saved_model": "This corpus",
    "speaker_independent": "New speakers",
    "held_out_groups": "Held-out groups",
    "given_split": "Given split",
    "transfer": "Another group",
    "random_folds": "Random folds",
    "speaker_dependent": "Known speakers",
    "saved_model_known_speakers": "Known speakers",
}


def precedence(result: Result) -> tuple[bool, int]:
    """Sorts first the protocols that say most about new speakers."""
    kind = result.protocol if result.protocol in _PROTOCOLS else "transfer"
    return result.predictions.shares_speakers, list(_PROTOCOLS).index(kind)


def speaker_word(result: Result) -> str:
    return "group" if result.predictions.unconfirmed_speakers else "speaker"


def tested_on(result: Result) -> str:
    predictions = result.predictions
    if result.protocol == "speaker_independent" and predictions.shares_speakers:
        return "New groups"
    if result.protocol == "saved_model" and predictions.new_speakers:
        return "New speakers"
    if result.protocol == "saved_model" and predictions.shares_speakers:
        return "Known speakers"
    return _PROTOCOLS.get(result.protocol, result.protocol)


def audience(result: Result) -> str:
    """What was recognised. Only what was measured on new speakers is said to be."""
    predictions = result.predictions
    if result.protocol.startswith("saved_model"):
        if predictions.shares_speakers:
            return "this corpus’s recordings by speakers it was trained on"
        return "this corpus’s recordings" + " by new speakers" * predictions.new_speakers
    if predictions.transfer:
        return "another group’s recordings" + " by new speakers" * predictions.new_speakers
    if predictions.new_speakers:
        return "recordings from speakers it has never heard"
    if predictions.shares_speakers:
        return f"held-out recordings, with {speaker_word(result)}s shared between training and test"
    return "recordings from held-out groups" if result.speaker_names else "held-out recordings"


def quoted(text: str) -> str:
    """Users' text in a sentence, isolated so that a right-to-left word does not reorder it."""
    return f"“\u2068{shorten(text, 60)}\u2069”"


def whose(result: Result) -> str:
    """For a caption, which has to stand alone in a paper."""
    return f"{the_models([result.model])} (test: {tested_on(result).lower()})"


def the_models(names: Sequence[str]) -> str:
    return f"the model{'s' * (len(names) > 1)} {listed(map(quoted, names))}"


def listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def file_stem(result: Result) -> str:
    return re.sub(r"[^\w.+-]", "_", f"{result.model}-{result.protocol}")
