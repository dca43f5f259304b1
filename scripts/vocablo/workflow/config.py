"""The config: its keys, and the experiment that they describe once every name is looked up."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from vocablo.audio.prepare import SignalSettings
from vocablo.core.settings import REQUIRED, SettingError, convert, dump, parse, setting
from vocablo.corpus.settings import CorpusSettings
from vocablo.corpus.text import as_path
from vocablo.errors import suggest
from vocablo.features import FAMILIES
from vocablo.features.base import Adaptive, Family
from vocablo.recognition.refusal import RefusalSettings
from vocablo.report.settings import ReportSettings
from vocablo.training.conditions import Condition, read_conditions
from vocablo.training.grid import Grid, GridSettings
from vocablo.training.listening.settings import ListeningSettings
from vocablo.training.presets import ModelReader
from vocablo.training.protocols import Protocol, SpeakerIndependent
from vocablo.training.spec import ModelSpec

DEFAULT_RESULTS = "results"


@dataclass(kw_only=True)
class PaperSettings:
    vowels: CorpusSettings | None = setting(
        None, "The vowel corpus, with the keys of `corpus`. The word corpus is `corpus` itself."
    )


@dataclass(kw_only=True)
class Config:
    corpus: CorpusSettings = setting(
        REQUIRED,
        "The recordings: a `path`, and a `pattern`, `manifest` or `layout`. A list of such "
        "corpora is pooled.",
    )
    target: str | None = setting(
        None,
        "A metadata column to predict in place of the word, such as a diagnosis or an accent. The "
        "word is then the column `word`.",
    )
    results: str = setting(DEFAULT_RESULTS, "The folder for all outputs and the cache.")
    models: tuple[Any, ...] = setting(
        ("default", "classic", "mfcc_svm"), "Presets by name, or your own models as mappings."
    )
    protocols: tuple[Protocol, ...] = setting(
        (SpeakerIndependent(),), "How to test: protocols by name, or `{name: {settings}}`."
    )
    grid: GridSettings | None = setting(
        None, "Tests every combination of some settings. It saves no model."
    )
    conditions: tuple[dict[str, Any], ...] = setting(
        (),
        "Noise, rooms or bands to test `models` in. Each has the keys of an item of `augment`, "
        "and may have a `name`. One of its numbers may be a list, such as `noise_db: [20, 10]`.",
    )
    signals: SignalSettings = setting(SignalSettings(), "How recordings are prepared.")
    features: dict[str, Any] = setting({}, "Each family's settings, by its name.")
    extract: tuple[str, ...] = setting(
        (),
        "Families to write to `features/<family>/` even if no model uses them.",
        none_is_empty=True,
    )
    refusal: RefusalSettings = setting(RefusalSettings(), 'When models say "none of these".')
    listening: ListeningSettings = setting(
        ListeningSettings(), "The listener, which finds words in a stream. `false` trains none."
    )
    report: ReportSettings = setting(ReportSettings(), "What the report holds.")
    batch: int | Literal["auto", "speaker"] = setting(
        "auto",
        "The most recordings in a job, unless one speaker has more. `speaker` gives each speaker "
        "a job. Results do not depend on it.",
        low=1,
    )
    papers: PaperSettings | None = setting(None, "Runs the paper study.")
    saved_model: str | None = setting(
        None, "A saved model to evaluate in place of training any. `vocablo score` sets it."
    )

    def check(self) -> None:
        if not self.results or "{" in self.results or "}" in self.results:
            raise SettingError("results", "give a folder with no braces in its path.")
        names = [protocol.name for protocol in self.protocols]
        if not names or len(set(names)) < len(names):
            raise SettingError(
                "protocols",
                "list at least one protocol, and each only once. Give each transfer a `name`.",
            )
        if self.target and self.papers:
            raise SettingError("target", "the paper study is of words. Remove one of the two.")
        if self.conditions and not self.models:
            raise SettingError("conditions", "these test `models`, which is empty. List one.")
        studies = self.grid or self.papers or "vowels" in self.report.analyses
        if not (self.models or self.extract or studies):
            raise SettingError("models", "is empty. List a preset, such as [classic].")
        for key, families in (("features", self.features), ("extract", self.extract)):
            for name in families:
                if name not in FAMILIES:
                    raise SettingError(
                        f"{key}.{name}", f"unknown feature family. {suggest(name, FAMILIES)}"
                    )


def results_folder(raw: Mapping[str, Any]) -> Path:
    """Without reading the rest of the config, which a worker does not need."""
    return as_path(convert(str, raw.get("results", DEFAULT_RESULTS), "results"))


@dataclass(frozen=True)
class Experiment:
    config: Config
    models: dict[str, ModelSpec]
    #: The families whose tables are published, under the config's own settings.
    families: dict[str, Family]
    notes: list[str]
    grid: Grid | None
    conditions: list[Condition]
    #: What the vowel study measures with, if there is one.
    formants: Family | None

    @classmethod
    def read(cls, raw: Mapping[str, Any]) -> Experiment:
        config = parse(Config, raw)

        def family(name: str) -> Family:
            return parse(FAMILIES[name], config.features.get(name), f"features.{name}")

        configured = {name: family(name) for name in config.features}
        reader = ModelReader(config.features)
        models = reader.read_all(config.models)
        used = {name: family(name) for name in sorted({*reader.plain_families, *config.extract})}
        grid = Grid.read(config.grid, reader, config.signals, models) if config.grid else None
        formants = family("formants") if "vowels" in config.report.analyses else None
        notes = [
            f"features.{name} has no effect: no model names {name} without settings of its own. "
            "List it under `extract` to get its table."
            for name in configured
            if name not in (*used, formants and formants.name) and not config.papers
        ]
        # A family with open settings has no single table: each fold settles them for itself.
        settled = {
            name: item
            for name, item in used.items()
            if not (isinstance(item, Adaptive) and item.evidence())
        }
        return cls(
            config, models, settled, notes, grid, read_conditions(config.conditions), formants
        )

    @property
    def grid_models(self) -> dict[str, ModelSpec]:
        return {cell.name: cell.spec for cell in self.grid.cells} if self.grid else {}

    def resolved(self) -> dict[str, Any]:
        """Every setting that the results depend on, as plain data."""
        data: dict[str, Any] = dump(self.config)
        del data["results"], data["batch"]
        families = self.families | ({"formants": self.formants} if self.formants else {})
        return data | {"features": {n: f.to_config()[n] for n, f in families.items()}}
