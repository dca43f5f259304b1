"""The study as tidy CSV: a row for each vowel, and a row for each point of its track."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from vocablo.core.arrays import Array
from vocablo.core.csvfile import as_text, free_name
from vocablo.studies.vowels.measure import MIDDLE, PROPORTIONS
from vocablo.studies.vowels.scales import SCALES
from vocablo.studies.vowels.study import VowelStudy

_KEYS = ("id", "path", "speaker", "label")
_RECORDINGS_AT_ONCE = 5000


def write_tables(folder: Path, study: VowelStudy) -> None:
    records = study.records
    # A marked segment's times are counted from the start of its file.
    origins = np.nan_to_num(np.array(study.columns.get("start", 0), float))
    start, end = origins + records["start"], origins + records["end"]
    values = {"f0": records["track"][..., 0].round(1)}
    for scale in SCALES:
        suffix, decimals = ("", 1) if scale == "hz" else (f"_{scale}", 4)
        formants = study.formants(scale).round(decimals)
        values |= {f"f{number + 1}{suffix}": formants[..., number] for number in range(3)}
    flag = {"doubtful": np.where(study.doubtful, "TRUE", "FALSE")}
    held = np.transpose(list(study.doubts.values()))
    names = np.array(list(study.doubts))
    measurements = {
        "start": start.round(4),
        "end": end.round(4),
        "duration": study.durations.round(4),
        **{name: points[:, MIDDLE] for name, points in values.items()},
        "ceiling": records["ceiling"],
        **flag,
        "doubt": np.array([" ".join(names[own]) for own in held], object),
    }
    times = start[:, None] + PROPORTIONS * study.durations[:, None]
    places = {"proportion": np.broadcast_to(PROPORTIONS, times.shape), "time": times.round(4)}
    ours = {*measurements, *places}
    text = {name: study.columns[name] for name in study.columns if name not in ("start", "end")}
    text = {name: np.array(list(map(as_text, cells)), object) for name, cells in text.items()}
    keys = {name: text.pop(name) for name in _KEYS}
    metadata: dict[str, Array] = {}
    for name, cells in text.items():
        # A column such as `time` must not replace the measurement.
        free = free_name(name, "metadata_", {*ours, *text, *metadata}) if name in ours else name
        metadata[str(as_text(free))] = cells
    _write(folder / "measurements.csv", keys | measurements | metadata, 1)
    _write(folder / "tracks.csv", keys | places | values | flag | metadata, len(PROPORTIONS))


def _write(path: Path, columns: dict[str, Array], points: int) -> None:
    """Each column has a cell for each recording, or a row of ``points`` cells."""
    import pandas as pd

    with path.open("w", encoding="utf-8", newline="") as file:
        for first in range(0, len(columns["id"]), _RECORDINGS_AT_ONCE):
            part = {name: cells[first:][:_RECORDINGS_AT_ONCE] for name, cells in columns.items()}
            flat = {n: c.ravel() if c.ndim > 1 else c.repeat(points) for n, c in part.items()}
            pd.DataFrame(flat).to_csv(file, header=not first, index=False, lineterminator="\n")
