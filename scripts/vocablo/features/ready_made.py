"""Features that another tool made, as a table with a row for each recording's ``id``."""

from __future__ import annotations

import functools
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from vocablo.core.arrays import Array, Ragged
from vocablo.core.digests import digest_bytes
from vocablo.core.settings import REQUIRED, SettingError, setting
from vocablo.errors import VocabloError, suggest
from vocablo.features.base import Family

if TYPE_CHECKING:
    from pandas import DataFrame

#: These describe a recording, and a model that read them would be told the answer. Row numbers,
#: which R and pandas write under no name, usually follow the labels too.
_NEVER_BY_DEFAULT = r"(?i)(id|path|speaker|label|take|split|start|end|Unnamed: \d+)$"


@dataclass(kw_only=True)
class ReadyMade(Family):
    """A table of your own features. Its model is evaluated, but cannot be saved."""

    portable = False
    why_not_portable = "its `table` has no features for new recordings."
    reads_signals = False
    may_be_undefined = True

    path: str = setting(
        REQUIRED, "A CSV, TSV or Parquet file with the `id` of `corpus/manifest.parquet`."
    )
    use: tuple[str, ...] = setting(
        (),
        "The columns to use. The default is every column of numbers except `speaker`, `label` and "
        "the like.",
    )

    def check(self) -> None:
        if not self._file.is_file():
            raise SettingError("path", f"there is no file {self._file}.")

    def fingerprint(self) -> str:
        return _digest(self._file, self._file.stat().st_mtime_ns)

    def columns(self, rate: int) -> list[str]:
        return list(self._table.columns)

    def extract(self, signals: Ragged, rate: int) -> Array:
        raise VocabloError(f"{self.path} has features of the corpus's own recordings alone.")

    def rows(self, ids: Sequence[str]) -> Array:
        if missing := [name for name in ids if name not in self._table.index]:
            raise VocabloError(
                f"{self.path} has no row with the id '{missing[0]}'. Its first id is "
                f"'{self._table.index[0]}'. Take the ids from corpus/manifest.parquet."
            )
        with np.errstate(over="ignore"):
            rows = self._table.loc[list(ids)].to_numpy(np.float32, na_value=np.nan)
        for row, column in np.argwhere(np.isinf(rows))[:1]:
            raise VocabloError(
                f"{self.path} has an infinite value for '{ids[row]}' in the column "
                f"'{self._table.columns[column]}'. Leave the cell empty if it is undefined."
            )
        return rows

    @property
    def _file(self) -> Path:
        return Path(os.path.expanduser(self.path)).absolute()  # noqa: PTH111

    @property
    def _table(self) -> DataFrame:
        return _features(self._file, self.use, self._file.stat().st_mtime_ns)

    def describe(self, rate: int) -> str:
        columns = f"{len(self.use)} chosen" if self.use else "the numeric"
        return f"{columns} columns of the table “{Path(self.path).name}”"


@functools.lru_cache(maxsize=8)
def _digest(path: Path, _stamp: int) -> str:
    return digest_bytes(path.read_bytes())


@functools.lru_cache(maxsize=2)
def _features(path: Path, use: tuple[str, ...], _stamp: int) -> DataFrame:
    """The chosen columns, by id."""
    import pandas as pd

    table = _read(path).rename(columns=str)
    table = table.reset_index() if table.index.name == "id" else table
    for name in ("id", *use):
        if name not in table:
            raise VocabloError(
                f"{path} has no column '{name}'. {suggest(name, table.columns[:30])}"
            )
    table = table.set_index(table["id"].astype(str))
    for name in table.index[table.index.duplicated()][:1]:
        raise VocabloError(f"{path} has several rows with the id '{name}'. Keep one.")
    chosen = list(use) or table.columns[~table.columns.str.match(_NEVER_BY_DEFAULT)]
    # Among numbers, any text such as NA or Praat's --undefined-- is an undefined value.
    numbers = table[chosen].apply(pd.to_numeric, errors="coerce")
    numbers = numbers.dropna(axis=1, how="all")
    for name in (name for name in use if name not in numbers):
        raise VocabloError(f"{path} has no numbers in the column '{name}'.")
    if numbers.empty:
        raise VocabloError(f"{path} has no rows or no columns of numbers besides its ids.")
    return numbers


def _read(path: Path) -> DataFrame:
    import pandas as pd

    try:
        if path.suffix.lower() == ".parquet":
            return pd.read_parquet(path)
        with path.open(encoding="utf-8-sig") as file:
            separator = max(",;\t", key=file.readline().count)
        table = pd.read_csv(
            path, sep=separator, dtype={"id": str}, na_filter=False, low_memory=False
        )
    except (OSError, ValueError) as error:
        raise VocabloError(
            f"{path} cannot be read as Parquet, or as CSV or TSV in UTF-8: {error}"
        ) from None
    if separator != ",":
        # The comma is then free to be the decimal mark.
        values = table.columns.drop("id", errors="ignore")
        table[values] = table[values].replace(",", ".", regex=True)
    return table
