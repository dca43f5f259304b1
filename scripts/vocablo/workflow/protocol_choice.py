"""Which protocols a corpus is tested with."""

from __future__ import annotations

from collections.abc import Sequence

from vocablo.core.settings import SettingError
from vocablo.corpus.listing import Recording
from vocablo.corpus.metadata import SPLIT_VALUES
from vocablo.corpus.namesakes import namesakes
from vocablo.errors import VocabloError, suggest
from vocablo.training.protocols import (
    GivenSplit,
    Protocol,
    SpeakerDependent,
    SpeakerIndependent,
    Transfer,
    as_corpus_allows,
)
from vocablo.workflow.config import Config
from vocablo.workflow.corpus_jobs import CorpusJobs


def usable_protocols(config: Config, corpus: CorpusJobs) -> list[Protocol]:
    """The configured protocols, checked against what the corpus says of its recordings."""
    wanted = list(config.protocols)
    if "speaker_gap" in config.report.analyses:
        wanted += [SpeakerIndependent(), SpeakerDependent()]
    recordings = corpus.listing.recordings
    columns = {"speaker", *(name for item in recordings for name in item.metadata)}
    protocols: dict[str, Protocol] = {}
    for protocol in wanted:
        if isinstance(protocol, GivenSplit):
            if "split" not in columns:
                raise SettingError(
                    "protocols",
                    "given_split needs a manifest column `split`, or {split} in the pattern.",
                )
            values = {item.metadata.get("split", "").lower() for item in recordings}
            if unknown := sorted(values - SPLIT_VALUES.keys()):
                raise VocabloError(
                    f"The column split holds '{unknown[0]}'. Write train, test or validation."
                )
        elif isinstance(protocol, Transfer):
            _check_groups(protocol, recordings, columns)
        elif isinstance(protocol, SpeakerIndependent) and protocol.group_by not in columns:
            raise SettingError(
                "protocols.speaker_independent.group_by",
                f"no column '{protocol.group_by}'. {suggest(protocol.group_by, columns)}",
            )
        usable = _allowed(protocol, corpus)
        protocols.setdefault(usable.name, usable)
    return list(protocols.values())


def _check_groups(protocol: Transfer, recordings: Sequence[Recording], columns: set[str]) -> None:
    column = protocol.column
    if column not in columns:
        raise SettingError(
            "protocols.transfer.column", f"no column '{column}'. {suggest(column, columns)}"
        )
    values = {
        item.speaker if column == "speaker" else item.metadata.get(column, "")
        for item in recordings
    }
    for key, wanted in (("train", protocol.train), ("test", protocol.test)):
        for value in wanted:
            if value not in values:
                raise SettingError(
                    f"protocols.transfer.{key}",
                    f"no recording has '{value}' under {column}. {suggest(value, values)}",
                )


def calibration_protocol(protocols: list[Protocol], corpus: CorpusJobs) -> Protocol:
    """A saved model is for new speakers, whichever protocols the report shows."""
    if len(set(namesakes(corpus.speakers).values())) == 1:
        return _allowed(SpeakerDependent(), corpus)
    by_speaker = (
        item
        for item in protocols
        if isinstance(item, SpeakerIndependent) and item.group_by == "speaker"
    )
    return next(by_speaker, _allowed(SpeakerIndependent(), corpus))


def _allowed(protocol: Protocol, corpus: CorpusJobs) -> Protocol:
    return as_corpus_allows(
        protocol, named=corpus.has_speakers, unconfirmed=corpus.unconfirmed_speakers
    )
