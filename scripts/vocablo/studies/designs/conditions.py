"""Each model under each condition, against the same model on the recordings as they are."""

from __future__ import annotations

from pathlib import PurePath

from vocablo.audio.store import SignalStore
from vocablo.evaluation.conditions import predictions_under
from vocablo.evaluation.predictions import Predictions
from vocablo.evaluation.result import Result
from vocablo.report.section import Section
from vocablo.report.wording import audience, listed, quoted
from vocablo.studies.designs.curves import bands_note, curve_figure
from vocablo.studies.designs.study import Row, Study, compare_with
from vocablo.training.conditions import CLEAN

_MOST_NAMES = 3
_AXES = {
    "noise_db": "Signal-to-noise ratio, dB",
    "room_seconds": "Reverberation time, s",
    "speed": "Speed",
    "band_hz": "Highest frequency, Hz",
}


class ConditionStudy(Study):
    title, part = "In other conditions", "Conditions"

    @property
    def columns(self) -> list[str]:
        return ["condition", "setting", "value", "trained_on"]

    def read(self, protocol: str) -> list[Row]:
        return [row for model in self.spec["models"] for row in self._of_model(model, protocol)]

    def show(self, section: Section, protocol: str) -> None:
        rows = self.rows[protocol]
        section.text(
            f"Each fold’s model was tested on altered copies of {audience(rows[0].result)}. A "
            "recording was altered first and trimmed afterwards, as it would be in use. The "
            "conditions are simulated: people also speak differently in noise."
        )
        for model in self.spec["models"]:
            own = [row.values for row in rows if row.result.model == model]
            heard = {
                item["condition"]: item["trained_on"] for item in own if item.get("trained_on")
            }
            if heard:
                cases = (f"{what} in {quoted(name)}" for name, what in heard.items())
                section.text(
                    f"The model {quoted(model)} was trained with some of the sound that it is "
                    f"tested on: {listed(cases)}. Expect it to lose more in sound that is new."
                )
        self._add_curves(section, protocol)
        described = ["as recorded", *(condition[3] for condition in self.spec["conditions"])]
        section.table(
            f"conditions-{protocol}",
            "Each model’s score on altered test recordings. "
            "Differences are in points from the same model on the recordings as they are, with 95% "
            "intervals, and p is corrected by Holm’s method within each model.",
            ["Model", "Recordings", rows[0].result.measure.capitalize(), "Difference", "p"],
            [
                [
                    row.result.model,
                    text + " (trained on)" * bool(row.values.get("trained_on")),
                    row.result.score,
                    row.difference,
                    row.p_holm,
                ]
                for row, text in zip(rows, described * len(self.spec["models"]), strict=True)
            ],
            plotted=2,
        )

    def _of_model(self, model: str, protocol: str) -> list[Row]:
        clean = Predictions.load(*self.inputs[f"clean/{model}/{protocol}"])
        rows = [Row(Result(model, protocol, clean, self.manifest), {"condition": CLEAN})]
        if clean.not_measurable:
            return rows
        known = self._parts(f"trained/{model}")
        altered = predictions_under(clean, *self.inputs[f"altered/{model}/{protocol}"])
        for number, predictions in enumerate(altered):
            shared = [name for key, name in self._parts(f"tested/{number}").items() if key in known]
            values = *self.spec["conditions"][number][:3], _few(shared)
            result = Result(model, protocol, predictions, self.manifest)
            rows.append(Row(result, dict(zip(self.columns, values, strict=True))))
        compare_with(rows[0], rows)
        return rows

    def _parts(self, role: str) -> dict[str, str]:
        """The names of what alters the recordings. A file is known by its content."""
        files = {
            facts["digest"]: PurePath(path).name
            for store in map(SignalStore, self.inputs[role])
            for path, facts in zip(store.ids, store.facts, strict=True)
        }
        return files | {part: part for part in self.spec["synthetic"][role]}

    def _add_curves(self, section: Section, protocol: str) -> None:
        settings = {name: setting for name, setting, *_ in self.spec["conditions"]}
        for number, (name, setting) in enumerate(settings.items()):
            lines: dict[str, dict[float | None, Result]] = {}
            for row in self.rows[protocol]:
                if row.values["condition"] in (CLEAN, name):
                    line = lines.setdefault(row.result.model, {})
                    line.setdefault(row.values.get("value"), row.result)
            if all(len(line) > 2 for line in lines.values()):
                section.figure(
                    f"conditions-{protocol}-{number}",
                    f"The condition {quoted(name)}. Dashed lines are the recordings as they are."
                    + bands_note(lines),
                    curve_figure(_AXES.get(setting, setting), lines),
                )


def _few(names: list[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + f" and {more} more" * (more > 0)
