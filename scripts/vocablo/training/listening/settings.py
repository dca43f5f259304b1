"""The config's ``listening``."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from vocablo.core.settings import convert, parse, setting

FOLDS, USUAL_WORDS, MOST_WORDS = 3, 10, 100


def growth(words: int) -> float:
    """How much more sound and network this many words deserve than the usual ten."""
    return max(1.0, math.sqrt(words / USUAL_WORDS))


@dataclass(kw_only=True)
class ListeningSettings:
    enabled: bool = setting(
        True,
        "Train a listener for models that use a Moonshine encoder. `listening: false` is short "
        "for turning this off.",
    )
    background: tuple[str, ...] = setting(
        (), "Folders or files of long audio without the words, best from the place of use."
    )
    false_alarms_per_hour: float = setting(
        2.0, "What the threshold aims for in unbroken talk and other sound.", low=0.01, high=1000
    )
    windows: int = setting(
        5400,
        "The windows of sound to learn from, for up to ten words. Time and memory grow with it.",
        low=300,
        high=50_000,
    )

    @staticmethod
    def from_config(raw: Any, key: str) -> ListeningSettings:
        if isinstance(raw, bool) or (isinstance(raw, str) and raw):
            return ListeningSettings(enabled=convert(bool, raw, key))
        return parse(ListeningSettings, raw, key)
