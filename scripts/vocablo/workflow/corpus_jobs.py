"""The jobs that take one corpus to its manifest, signals and features."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from vocablo.audio.augment import Augmentation
from vocablo.audio.prepare import SignalSettings
from vocablo.core.settings import dump
from vocablo.corpus.listing import NO_SPEAKER, Listing, Recording
from vocablo.corpus.scan import scan
from vocablo.corpus.settings import CorpusSettings
from vocablo.corpus.target import with_target
from vocablo.corpus.text import as_path
from vocablo.features.base import Family, Pretrained, weights_role
from vocablo.features.encoders.description import Description
from vocablo.recognition.fitted import family_key
from vocablo.training.spec import OTHER_SOUNDS, Variant, signals_role
from vocablo.workflow.batches import batches, weight
from vocablo.workflow.code import bank_digest
from vocablo.workflow.config import Config
from vocablo.workflow.costs import Cost
from vocablo.workflow.plan import Plan, PlannedJob
from vocablo.workflow.rate import analysis_rate
from vocablo.workflow.sound_jobs import sound_jobs

#: Several times what was measured, since a job that runs out of time is lost.
_SECONDS_PER_WORD, _PRETRAINED_SECONDS_PER_WORD = 0.02, 0.1
#: For one that is still to be downloaded: enough for wav2vec2-base.
_UNSEEN_ENCODER_MB = 1200
_MB_PER_RECORDING = 0.004
_OTHER_SOUNDS_WORDS = 500


class CorpusJobs:
    def __init__(
        self,
        plan: Plan,
        config: Config,
        corpus: CorpusSettings,
        signal_settings: SignalSettings | None = None,
    ) -> None:
        self.plan, self.root, self.synthetic = plan, corpus.root, corpus.synthetic
        self.settings = signal_settings or config.signals
        if repr(corpus) not in plan.listings:
            plan.listings[repr(corpus)] = scan(corpus, plan.folders.results)
        #: Labelled by what was said. Signals and features follow it, so every target shares them.
        self.words = plan.listings[repr(corpus)]
        self.target = config.target
        self.listing, self.labels_are_said = with_target(self.words, config.target)
        self.labels = {item.label for item in self.listing.recordings}
        self.speakers = {item.speaker for item in self.listing.recordings}
        self.unconfirmed_speakers = corpus.unconfirmed_speakers
        recordings = self.words.recordings
        self.size = len(recordings)
        self.has_speakers = any(item.speaker != NO_SPEAKER for item in recordings)
        self.rate = analysis_rate(self.root, recordings, self.settings)
        self._parts = batches(recordings, config.batch)
        #: Each batch's name, and how many words' worth of work it is.
        self.batches = [(_batch_name(part), weight(part)) for part in self._parts]
        self.signals = self.signals_with(self.settings)
        self.manifest = self.manifest_of(self.listing)
        self._features: dict[str, list[PlannedJob]] = {}

    def manifest_of(self, listing: Listing) -> PlannedJob:
        return self.plan.add(
            "manifest",
            "",
            {
                "recordings": listing.recordings,
                "rejected": listing.rejected,
                "unconfirmed_speakers": self.unconfirmed_speakers,
            },
            {"signals": self.signals},
            cost=self.cost(),
        )

    def signals_with(self, settings: SignalSettings) -> list[PlannedJob]:
        return [
            self.plan.add(
                "signals",
                name,
                self._common(settings)
                | {
                    "root": str(self.root),
                    "recordings": [(r.id, r.path, r.start, r.end, r.coding, r.stamp) for r in part],
                },
                cost=Cost(300, words * _SECONDS_PER_WORD),
            )
            for part, (name, words) in zip(self._parts, self.batches, strict=True)
        ]

    def publish(self) -> None:
        self.plan.notes += self.listing.all_notes
        self.plan.publish("corpus", {"": self.manifest})
        parts = {f"{job.name}.{job.key[:8]}": job for job in self.signals}
        self.plan.publish("signals", parts, manifest=self.manifest)

    def cost(self, data_mb: float = 0, seconds: float = 0, threads: int = 1) -> Cost:
        """Of a job that reads the manifest, plus what it holds and does besides."""
        return Cost(data_mb + self.size * _MB_PER_RECORDING, seconds + self.size / 1000, threads)

    def copies(self, augmentation: Augmentation | None) -> list[PlannedJob]:
        if augmentation is None:
            return self.signals
        return self._altered(self.signals, augmentation, tested=False)

    def under(self, condition: Augmentation) -> CorpusJobs:
        """The same recordings, altered before they are trimmed."""
        whole = self.signals_with(replace(self.settings, trim=False))
        other = copy.copy(self)
        other.signals, other._features = self._altered(whole, condition, tested=True), {}
        return other

    def prepared_with(self, settings: SignalSettings) -> CorpusJobs:
        """The same recordings and manifest, with other signals."""
        if settings == self.settings:
            return self
        other = copy.copy(self)
        other.settings = settings
        other.rate = analysis_rate(self.root, self.words.recordings, settings)
        other.signals, other._features = other.signals_with(settings), {}
        return other

    def weights(self, family: Family) -> dict[str, list[PlannedJob]]:
        """The input that brings a family its files, if it needs any."""
        if not isinstance(family, Pretrained):
            return {}
        spec = {"family": dump(family)}
        job = self.plan.add(
            "weights", family.name, spec, uses=[family], cost=Cost(_weights_mb(family))
        )
        return {weights_role(family): [job]}

    def features(self, variant: Variant) -> list[PlannedJob]:
        if variant.role not in self._features:
            self._features[variant.role] = self._extracted(
                variant, self.copies(variant.augmentation), self.batches
            )
        return self._features[variant.role]

    def other_sounds(self, variants: Iterable[Variant]) -> dict[str, list[PlannedJob]]:
        """The inputs that bring a model the sounds to refuse, which no recording affects."""
        sounds = [
            self.plan.add("other_sounds", "", self._common(self.settings), salt=bank_digest())
        ]
        inputs = {OTHER_SOUNDS: sounds}
        for variant in variants:
            role = f"{OTHER_SOUNDS}:{family_key(variant.family, variant.frames)}"
            inputs[role] = self._extracted(variant, sounds, [(OTHER_SOUNDS, _OTHER_SOUNDS_WORDS)])
        return inputs

    def dataset(self, variants: Iterable[Variant] = ()) -> dict[str, list[PlannedJob]]:
        """The inputs that a ``Dataset`` with these tables is made from."""
        inputs = {"manifest": [self.manifest], "signals": self.signals}
        for variant in variants:
            inputs[signals_role(variant.augmentation)] = self.copies(variant.augmentation)
            inputs[variant.role] = self.features(variant)
        return inputs

    def table(self, family: Family) -> PlannedJob:
        return self.plan.add(
            "table",
            family.name,
            {"family": dump(family)},
            self.dataset([Variant(family)]),
            uses=[family],
            cost=self.cost(5000 * len(family.columns(self.rate)) * 16e-6),
        )

    def _extracted(
        self, variant: Variant, signals: list[PlannedJob], batches: list[tuple[str, int]]
    ) -> list[PlannedJob]:
        family, weights = variant.family, self.weights(variant.family)
        pace = _PRETRAINED_SECONDS_PER_WORD if weights else _SECONDS_PER_WORD
        spec = {"family": dump(family), "frames": variant.frames, "rate": self.rate}
        # A key with no signals in it, by which a job finds rows that it need not compute.
        spec["method"] = self.plan.key("features", str(spec), weights, [family])
        return [
            self.plan.add(
                "features",
                f"{family.name}.{name}",
                spec,
                {"signals": [batch], **weights},
                uses=[family],
                cost=Cost(400 + _weights_mb(family), words * pace),
            )
            for batch, (name, words) in zip(signals, batches, strict=True)
        ]

    def _altered(
        self, signals: list[PlannedJob], change: Augmentation, *, tested: bool
    ) -> list[PlannedJob]:
        spec = self._common(self.settings) | {"augmentation": dump(change), "tested": tested}
        sounds = sound_jobs(self.plan, change, self.rate, "conditions" if tested else "augment")
        return [
            self.plan.add("augment", job.name, spec, {"signals": [job], **sounds}, cost=job.cost)
            for job in signals
        ]

    def _common(self, settings: SignalSettings) -> dict[str, object]:
        return {"rate": self.rate, "settings": dump(settings) | {"rate": self.rate}}


def _batch_name(recordings: Sequence[Recording]) -> str:
    first, *others = sorted({item.speaker for item in recordings})
    name = re.sub(r"\W", "_", first[:20]) or "recordings"
    return f"{name}_and_{len(others)}_more" if others else name


def _weights_mb(family: Family) -> float:
    """A user's own encoder is held about three times over while it loads."""
    model = getattr(family, "model", None)
    if not isinstance(model, Description) or model.is_shipped:
        return 0
    file = as_path(model.file)
    return 3e-6 * file.stat().st_size if file.is_file() else _UNSEEN_ENCODER_MB
