"""What a run tells the person at the terminal."""

from __future__ import annotations

import csv
import json
import shlex
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from vocablo.errors import VocabloError
from vocablo.workflow.folders import Folders

#: A job's log ends with the first mark and the cause, or with the second.
FAILURE_MARK, SUCCESS_MARK = "FAILED: ", "DONE\n"
_KILLED = (
    "The job was killed, or could not write. Usually memory, time or disk space ran out. Run "
    "again, with fewer --cores if it was memory."
)


class Terminal:
    """For plain Snakemake, which shows its own progress."""

    def __init__(self) -> None:
        #: Whether the run's end, good or bad, has been explained.
        self.explained = False
        #: What to say of the results, also when there was nothing to do.
        self.ending: Callable[[], str] = str

    def say(self, text: str) -> None:
        print(text, file=sys.stderr, flush=True)

    def begin(self, folders: Folders) -> None:
        """Jobs are about to run."""

    def end(self, text: str, *, success: bool = False) -> None:
        self.explained = True
        print(text, file=sys.stdout if success else sys.stderr, flush=True)

    @contextmanager
    def plainly(self) -> Iterator[None]:
        """Leave with one message, where Snakemake would show a traceback."""
        try:
            yield
        except (VocabloError, OSError) as error:
            self.end(f"Error: {error}")
            raise SystemExit(2) from None


def summary(results: Path) -> str:
    """The corpus in a line, a short table of results, and where the report is."""
    corpus = json.loads((results / "corpus" / "findings.json").read_text("utf-8"))
    lines = ["", corpus["size"].replace(" · ", ", ") + "."]
    if corpus["rejected"]:
        lines.append(f"{corpus['rejected']} rejected: see {results / 'corpus' / 'rejected.csv'}")
    lines += [f"Check: {finding['title']}" for finding in corpus["findings"]]
    rows = _table(results / "evaluation" / "summary.csv")
    if shown := rows + _picks(results):
        header = ("model", "protocol", "n", "accuracy", "95% interval")
        lines += ["", *_aligned([header, *map(_cells, shown)]), ""]
    lines += _balanced(rows) + _detection(results)
    lines += dict.fromkeys(f"{row['protocol']}: {row['note']}" for row in rows if row["note"])
    listening = []
    for name in dict.fromkeys(row["model"] for row in rows):
        model = results / "models" / name
        if (model / "model.json").exists():
            description = json.loads((model / "model.json").read_text("utf-8"))
            if why := description.get("unsaved"):
                lines.append(f"{name}: {why}")
            elif any(model.glob("listener/*.onnx")):
                listening.append(model)
    studies = (results / name for name in ("vowels", "grid", "conditions"))
    lines += [f"Tables: {folder}" for folder in studies if folder.is_dir()]
    lines += [f"Try it with your voice: vocablo try {shlex.quote(str(m))}" for m in listening[:1]]
    return "\n".join([*lines, f"Report: {(results / 'report' / 'index.html').resolve()}"])


def failures(logs: Mapping[Path, str]) -> list[str]:
    """The distinct causes in failed jobs' logs, or else what the scheduler said of each."""
    causes: dict[str, str] = {}
    for log, said in logs.items():
        text = log.read_text("utf-8", "replace") if log.exists() else None
        # The rest of a group is blamed with the job that failed.
        if text is not None and text.endswith(SUCCESS_MARK):
            continue
        _, mark, cause = (text or "").rpartition(FAILURE_MARK)
        name = log.stem if log.parent.name == "publish" else log.stem.rpartition(".")[0]
        job = f"{log.parent.name} ({name})" if name else log.parent.name
        line = f"Error in {job}: {cause.strip() if mark else said.strip() or _KILLED}"
        causes.setdefault(cause if mark else "", line + f"\n(log: {log})" * (text is not None))
    return [line for cause, line in causes.items() if cause or len(causes) == 1]


def _picks(results: Path) -> list[dict[str, str]]:
    """What picking the best of a grid scores, under each protocol."""
    if not (path := results / "grid" / "summary.csv").exists():
        return []
    from vocablo.studies.designs.grid import PICK_THE_BEST

    return [row for row in _table(path) if row["model"].startswith(PICK_THE_BEST)]


def _table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def _balanced(rows: list[dict[str, str]]) -> list[str]:
    cells = [
        _cells(row, "balanced_accuracy", "balanced_accuracy")
        for row in rows
        if row.get("ranked_by") == "balanced accuracy"
    ]
    if not cells:
        return []
    header = ("model", "protocol", "n", "balanced accuracy", "95% interval")
    return ["The labels are unequal in number, so go by this:", *_aligned([header, *cells]), ""]


def _detection(results: Path) -> list[str]:
    """Each model's figures for the rarest label."""
    if not (path := results / "evaluation" / "detection.csv").exists():
        return []
    rarest: dict[tuple[str, str], dict[str, str]] = {}
    for row in _table(path):
        rarest.setdefault((row["model"], row["protocol"]), row)
    return [
        f"{row['model']}, {row['protocol']}, '{row['label']}' by {row['level']}: sensitivity "
        f"{float(row['sensitivity']):.1%}, specificity {float(row['specificity']):.1%}, ROC area "
        f"{float(row['auc']):.3f} ({float(row['auc_low']):.3f} to {float(row['auc_high']):.3f})"
        for row in rarest.values()
    ]


def _cells(row: dict[str, str], name: str = "accuracy", interval: str = "ci") -> tuple[str, ...]:
    accuracy = f"{float(row[name]):.1%}" if row[name] else "not measurable"
    ends = [f"{float(end):.1%}" for side in ("low", "high") if (end := row[f"{interval}_{side}"])]
    return row["model"], row["protocol"], row["n"], accuracy, " to ".join(ends)


def _aligned(rows: list[tuple[str, ...]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell.rjust(width) if number in (2, 3) else cell.ljust(width)
            for number, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    ]
