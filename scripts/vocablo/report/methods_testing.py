"""The methods text's paragraph on how models were tested. Each protocol describes itself."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from vocablo.corpus.kinship import SAME_SPEAKER, SAME_TAKE
from vocablo.corpus.text import counted
from vocablo.evaluation.result import Result
from vocablo.report.wording import quoted, speaker_word
from vocablo.training.protocols import PROTOCOLS, CrossValidation, Protocol, Tested


def evaluation(record: Mapping[str, Any], tests: Sequence[Result]) -> Iterator[str]:
    trained = bool(tests) and not record["config"]["saved_model"]
    # A grid gives accuracies alone.
    detects = bool(tests) and bool(record["models"] or not trained)
    for number, result in enumerate(tests):
        yield _describe(record["config"], result, "They were also" if number else "Models were")
        if (repeats := len(result.answers)) > 1:
            yield (
                f"The folds were dealt {repeats} times, and each recording’s outcomes were "
                "averaged before any interval or test."
            )
    if target := record["config"].get("target"):
        yield f"The label to predict was {quoted(target)}."
    if detects and tests[0].labels_belong_to_speakers:
        yield (
            f"Each {speaker_word(tests[0])} was given the label with the highest mean probability "
            "over their recordings."
        )
    if detects and (target or tests[0].labels_belong_to_speakers):
        yield (
            "Areas under the ROC curve were taken on the pooled test folds, with the wider of the "
            "score intervals from DeLong’s variance and from Hanley and McNeil’s."
        )
    if trained and tests[0].unequal:
        yield "The classes were unequal, so models were ranked and compared by balanced accuracy."
    for protocol in record["config"]["protocols"] if trained else ():
        (settings,) = protocol.values()
        if (column := settings.get("group_by", "speaker")) != "speaker":
            yield f"Each value of the column {quoted(column)} was kept within one held-out fold."
    if any(result.protocol != "given_split" for result in tests) and trained:
        if SAME_SPEAKER in tests[0].manifest:
            yield "Names that may be one person’s were treated as one."
        if SAME_TAKE in tests[0].manifest:
            yield "In cross-validation, copies of a recording were kept within one fold."
    if trained:
        yield (
            "Everything that a model learns or chooses, including its scaling and the calibration "
            "of its confidence, was fitted on each fold’s training recordings alone."
        )
    if tests and tests[0].voice_count > 1:
        yield (
            "Intervals are 95% score intervals (Wilson, 1927) at the effective sample size given "
            f"by a jackknife over {speaker_word(tests[0])}s, with Student’s quantile and a "
            "correction for skewness."
        )
    elif tests:
        yield "Intervals are 95% score intervals (Wilson, 1927) over recordings."
    if tests and (len(record["models"]) > 1 or record["config"]["grid"]):
        test = f"a paired t test over {speaker_word(tests[0])}s and " * (tests[0].voice_count > 1)
        yield (
            f"Two models were held to differ if {test}McNemar’s exact test gave p < 0.05 after "
            "correction for the number of pairs (Holm, 1979)."
        )


def training_sizes(config: Mapping[str, Any], result: Result) -> list[int]:
    """How many recordings each fold learned from."""
    protocol = _protocol(config, result)
    if isinstance(protocol, CrossValidation):
        tested = (
            np.unique(folds, return_counts=True)[1] for folds, _ in result.predictions.repeats
        )
        return [result.size - int(size) for sizes in tested for size in sizes]
    return [len(fold.train) for fold in protocol.split(result.manifest)]


def _protocol(config: Mapping[str, Any], result: Result) -> Protocol:
    """One that the config does not name stood in for another, or came with an analysis."""
    named = (Protocol.from_config(raw, "protocols") for raw in config["protocols"])
    own = next((protocol for protocol in named if protocol.name == result.protocol), None)
    return own or PROTOCOLS[result.protocol]()


def _describe(config: Mapping[str, Any], result: Result, subject: str) -> str:
    predictions, size = result.predictions, counted(result.size, "recording")
    if result.protocol.startswith("saved_model"):
        whose = " by speakers that it had been trained on" * predictions.shares_speakers
        whose += " by speakers absent from its training corpus" * predictions.new_speakers
        return f"The saved model {quoted(result.model)} was tested on {size}{whose}."
    tested = Tested(
        folds=len(predictions.fold_names),
        size=size,
        unit=speaker_word(result),
        units=result.voice_count,
        shares_speakers=predictions.shares_speakers,
        new_speakers=predictions.new_speakers,
        labels_belong_to_speakers=result.labels_belong_to_speakers,
    )
    return f"{subject} {_protocol(config, result).describe(tested)}."
