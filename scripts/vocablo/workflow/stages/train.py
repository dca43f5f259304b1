"""Train one model on all recordings, and save it."""

import shutil
from typing import Any

import numpy as np

from vocablo.audio.prepare import SignalSettings
from vocablo.audio.store import SignalStore
from vocablo.core.arrays import Ragged
from vocablo.core.settings import parse
from vocablo.core.versions import versions
from vocablo.evaluation.predictions import Predictions
from vocablo.features.base import Pretrained, weights_role
from vocablo.features.store import read_features
from vocablo.recognition.refusal import RefusalSettings
from vocablo.recognition.saving import SavedModel, save_model
from vocablo.training.dataset import Dataset
from vocablo.training.front_end import fold_folder
from vocablo.training.provenance import Digests
from vocablo.training.refusal import OtherSounds, fit_refusal
from vocablo.training.spec import OTHER_SOUNDS, ModelSpec
from vocablo.training.trainer import HeldOut, train
from vocablo.workflow.stages.job import Job


def run(job: Job) -> None:
    data, spec = Dataset(job.inputs), parse(ModelSpec, job.spec["model"])
    predictions = Predictions.load(job.input("evaluation"))
    refusal = parse(RefusalSettings, job.spec["refusal"])
    rows = np.arange(len(data))
    model, choices = train(
        spec,
        data,
        rows,
        cached={role: fold_folder(job.input(role), 0) for role in spec.reduced_roles},
        # A search's folds chose their own settings, so their scores may not fit the final choice.
        held_out=None if spec.searches else _held_out(predictions, data),
    )
    for member in model.members:
        for family in member.families:
            if isinstance(family, Pretrained):
                family.assets = job.input(weights_role(family))
    signals = parse(SignalSettings, job.spec["signals"] | {"rate": data.rate})
    if OTHER_SOUNDS in job.inputs:
        sounds = _other_sounds(job)
        model.refusal = fit_refusal(model, spec, data, rows, sounds, refusal.other_labels)
    about = {
        "name": job.spec["name"],
        "settings": job.spec["model"],
        "choices": choices,
        "corpus": _corpus(data) | {"synthetic": job.spec["synthetic"]},
        "accuracy": _accuracy(predictions, data) | {"protocol": job.spec["protocol"]},
        "versions": versions(),
    }
    for folder in job.inputs.get("listener", ()):
        shutil.copytree(folder, job.output / "listener", ignore=shutil.ignore_patterns(".*", "_*"))
    Digests.of(data).save(job.output)
    save_model(job.output, SavedModel(model, data.labels, signals, refusal, about))


def _other_sounds(job: Job) -> OtherSounds:
    store, prefix = SignalStore(job.input(OTHER_SOUNDS)), f"{OTHER_SOUNDS}:"
    roles = (role for role in job.inputs if role.startswith(prefix))
    features = {role.removeprefix(prefix): read_features(job.input(role)) for role in roles}
    signals = Ragged.of(signal for chunk in store.chunks() for signal in chunk)
    return OtherSounds(signals, store.rate, features)


def _held_out(predictions: Predictions, data: Dataset) -> HeldOut | None:
    """Without labels that lie in one fold alone, since that fold never trained on them."""
    targets = data.targets[predictions.rows]
    label_of_pair = np.unique(np.stack([targets, predictions.folds]), axis=1)[0]
    targets = targets[predictions.scored]
    kept = np.bincount(label_of_pair, minlength=len(data.labels))[targets] > 1
    return HeldOut(targets[kept], predictions.scores[kept]) if kept.any() else None


def _corpus(data: Dataset) -> dict[str, Any]:
    return {
        "recordings": len(data),
        "speakers": len(set(data.speakers)) if data.knows_speakers else 0,
        "unconfirmed_groups": len(set(data.speakers)) if data.unconfirmed_speakers else 0,
        "per_label": dict(zip(data.labels, np.bincount(data.targets).tolist(), strict=True)),
        "fingerprint": data.fingerprint,
    }


def _accuracy(predictions: Predictions, data: Dataset) -> dict[str, Any]:
    right = predictions.predicted == data.targets[predictions.rows]
    return {
        "n": len(right),
        "accuracy": float(right.mean()) if len(right) else None,
        "note": predictions.not_measurable or " ".join(predictions.notes),
    }
