"""The user's own feature function."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from vocablo.core.arrays import Array, Ragged
from vocablo.core.plugins import imported, source_digest, typed
from vocablo.core.settings import REQUIRED, setting
from vocablo.errors import VocabloError
from vocablo.features.base import Family


@dataclass(kw_only=True)
class Function(Family):
    portable = False
    may_be_undefined = True

    path: str = setting(
        REQUIRED,
        "The import path of `f(signal, rate, **parameters)`, which returns the same count of "
        "numbers for every signal, as a sequence or a dict by column name. NaN is undefined.",
    )
    parameters: dict[str, Any] = setting({}, "Its keyword arguments.")

    def check(self) -> None:
        imported(self.path)

    def fingerprint(self) -> str:
        return source_digest(self.path)

    def columns(self, rate: int) -> list[str]:
        probe = np.random.default_rng(0).uniform(-1, 1, rate // 2).astype(np.float32)
        values = self._call(probe, rate)
        if isinstance(values, dict):
            return list(map(str, values))
        return [f"value_{number}" for number in range(len(self._numbers(values, [])))]

    def extract(self, signals: Ragged, rate: int) -> Array:
        columns = self.columns(rate)
        rows = np.empty((len(signals), len(columns)), np.float32)
        for row, signal in zip(rows, signals, strict=True):
            numbers = self._numbers(self._call(signal.copy(), rate), columns)
            usable = np.count_nonzero(~np.isinf(numbers))
            if not len(numbers) == usable == len(row):
                raise VocabloError(
                    f"{self.path} has to return {len(row)} finite numbers for every signal, or NaN "
                    f"for undefined ones. For one of {len(signal)} samples it gave {usable}."
                )
            row[:] = numbers
        return rows

    def describe(self, rate: int) -> str:
        given = ", ".join(f"{name}={value}" for name, value in self.parameters.items())
        return f"the output of the function {self.path}({given})"

    def _numbers(self, values: Any, columns: list[str]) -> Array:
        if isinstance(values, dict):
            by_name = {str(name): value for name, value in values.items()}
            if by_name.keys() != set(columns):
                raise VocabloError(f"{self.path} has to return the same names for every signal.")
            values = [by_name[name] for name in columns]
        with suppress(TypeError, ValueError), np.errstate(over="ignore"):
            if (numbers := np.ravel(values)).dtype.kind in "biuf":
                return numbers.astype(np.float32)
        raise VocabloError(f"{self.path} has to return real numbers, but gave {values!r:.100}.")

    def _call(self, signal: Array, rate: int) -> Any:
        try:
            return imported(self.path)(signal, rate, **typed(self.parameters))
        except Exception as error:
            raise VocabloError(f"{self.path} raised {type(error).__name__}: {error}") from None
