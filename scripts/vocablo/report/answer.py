"""The first screen: which model to use, and what to expect of it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vocablo.corpus.text import counted
from vocablo.evaluation.result import Result
from vocablo.report.advice import Advice, last_step
from vocablo.report.room import Heard
from vocablo.report.tables import percent
from vocablo.report.wording import audience, speaker_word

#: With fewer recordings than these, a speaker's accuracy is mostly luck, and then partly.
_FEWEST_RECORDINGS, _STEADY_RECORDINGS = 5, 20
_ROOM = "Listening in a room"


class Tile(NamedTuple):
    title: str
    figure: str
    note: str


@dataclass
class Answer:
    model: str
    #: Whether the run made the model, and it is worth using.
    recommended: bool
    verb: str
    accuracy: str
    audience: str
    detail: str
    tiles: list[Tile]
    cautions: list[str]
    step: Advice

    @classmethod
    def of(
        cls, best: Result, step: Advice, heard: Heard | None, *, words: bool, commands: bool
    ) -> Answer:
        """``words`` says that the labels are things said, and ``commands`` that a room matters."""
        value, low, high = map(percent, best.score)
        speakers, unit = best.voice_count, speaker_word(best)
        over = (
            f"the recordings of {counted(speakers, unit)}"
            if speakers > 1
            else counted(best.size, "recording")
        )
        detail = (
            f"That is over {over}. Over many more like them, it would probably lie "
            f"between {low} and {high}. Guessing would score {percent(best.chance_score)}."
        )
        tiles = list(_speaker_tiles(best))
        trained = not best.protocol.startswith("saved_model")
        if heard:
            tiles.append(_room_tile(heard, best.model))
        elif commands and trained:
            note = "No listener was tested. Echo and people talking will lower the figures."
            tiles.append(Tile(_ROOM, "Not measured", note))
        return cls(
            best.model,
            trained and best.score.low > best.chance_score,
            "recognises" if words else "gives the right label to",
            value,
            audience(best) + ", counting every label equally" * best.unequal,
            detail,
            tiles,
            _cautions(best),
            step,
        )

    @classmethod
    def of_listener(cls, heard: Heard) -> Answer:
        """For a wake word, which has no accuracy."""
        model, quiet = heard.models[0], percent(heard.hit_rates["quiet"])
        detail = (
            "With one label there is no other to mistake it for, so hits and false alarms count."
        )
        audience = f"the words from {heard.audience}, in quiet"
        return cls(
            model,
            True,
            "finds",
            quiet,
            audience,
            detail,
            [_room_tile(heard, model)],
            [],
            last_step(heard),
        )


def _room_tile(heard: Heard, model: str) -> Tile:
    return Tile(_ROOM, percent(heard.hit_rates["room"]), heard.note(model))


def _speaker_tiles(best: Result) -> Iterator[Tile]:
    sizes, unit = best.speaker_sizes, speaker_word(best)
    shares = np.sort((1 - best.speaker_mistakes / sizes)[sizes >= _FEWEST_RECORDINGS])
    count, new = len(shares), best.predictions.new_speakers
    if best.voice_count < 2 or count < max(2, len(sizes) / 2):
        return
    who = f"new {unit}" if new else unit
    middle = percent(float(np.median(shares)))
    yield Tile(f"A typical {who}", middle, f"The middle of the {count:,} {unit}s tested.")
    # A further speaker is as likely to fall in any of the gaps between the sorted ones.
    rank = max(1, (count + 1) // 10)
    note = f"The lowest of the {count:,}." if rank == 1 else f"Number {rank} from the bottom."
    if new:
        note += f" At most about one new speaker in {round((count + 1) / rank)} will do worse."
    if (usual := np.median(sizes)) < _STEADY_RECORDINGS:
        note += f" With {usual:.0f} recordings each, some of that is luck."
    yield Tile(f"An unlucky {who}" if new else f"A hard {who}", percent(shares[rank - 1]), note)


def _cautions(best: Result) -> list[str]:
    cautions = list(best.predictions.notes)
    if best.score.low <= best.chance_score:
        cautions.append("The data do not show that this is better than guessing.")
    if not best.speaker_names and best.protocol != "saved_model":
        cautions.append(
            "The corpus does not say who spoke, so the same voices may be in training and test. "
            "Expect less from a new speaker."
        )
    elif best.protocol == "speaker_dependent":
        cautions.append("Every test speaker was heard in training. Expect less from a new one.")
    elif best.voice_count == 1:
        unit = speaker_word(best)
        cautions.append(f"One {unit} was tested, so the figures hold for that {unit} alone.")
    return cautions
