"""Feature kernels, hmm and dtw against their peers, on one thread, in processor time.

    VOCABLO_CORPORA=... python -m benchmarks.kernels [KERNEL ...]

A ratio is the fastest peer's time over vocablo's. Both give each recording's frames.
"""

import functools
import sys
import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import soundfile
from threadpoolctl import threadpool_limits

from benchmarks import corpora
from benchmarks import kernel_peers as peers
from vocablo.audio.prepare import SignalSettings, prepare
from vocablo.classifiers.base import Classifier
from vocablo.classifiers.dtw import Dtw
from vocablo.classifiers.hmm import Hmm
from vocablo.core.arrays import Array, Ragged
from vocablo.corpus.listing import Recording
from vocablo.features.energy import Energy
from vocablo.features.lpc import Lpc
from vocablo.features.mfcc import Mfcc
from vocablo.features.phase_space import PhaseSpace
from vocablo.features.pitch import Pitch
from vocablo.features.wavelet import Wavelet
from vocablo.features.zcr import ZeroCrossings

Peer = Callable[[Array, int], Array]
Fold = tuple[Ragged, Array, Ragged]
WORDS = 200
SOURCES = {8000: "fsdd", 16000: "arabic-digits", 44100: "spanish-vowels"}


@dataclass(frozen=True)
class Kernel:
    ours: Callable[[Ragged, int], Any]
    peers: dict[str, Peer]
    #: A peer that must give the same numbers, and to within how much.
    reference: Peer | None = None
    tolerance: float = 0.0


KERNELS = {
    "mfcc": Kernel(
        Mfcc(deltas=0).frames,
        {
            "audioflux": peers.audioflux_mfcc,
            "librosa": peers.librosa_mfcc,
            "kaldi-native-fbank": peers.kaldi_mfcc,
            "python_speech_features": peers.speech_features_mfcc,
        },
        peers.librosa_mfcc,
        0.01,
    ),
    "pitch": Kernel(Pitch().frames, {"Praat": peers.praat_pitch, "yin": peers.librosa_yin}),
    "lpc": Kernel(
        Lpc().frames,
        {"librosa": peers.librosa_lpc},
        functools.partial(peers.librosa_lpc, dtype=float),
        0.01,
    ),
    "phase_space": Kernel(
        PhaseSpace(working_rate=None).extract,
        {"histogram2d": peers.numpy_densities},
        peers.numpy_densities,
        0.002,
    ),
    "energy": Kernel(
        Energy(log=False).frames, {"librosa": peers.librosa_energy}, peers.librosa_energy, 1e-5
    ),
    "zcr": Kernel(ZeroCrossings().frames, {"librosa": peers.librosa_zcr}, peers.librosa_zcr, 1e-6),
    "wavelet": Kernel(
        Wavelet().frames, {"PyWavelets": peers.pywt_discrete}, peers.pywt_discrete, 0.05
    ),
    "continuous": Kernel(
        Wavelet(kind="continuous").frames,
        {"PyWavelets": peers.pywt_continuous},
        lambda signal, rate: peers.pywt_continuous(signal.astype(float), rate),
        0.05,
    ),
}
#: For each classifier: its peer, and how to run that.
CLASSIFIERS = {
    "hmm": (Hmm(), "hmmlearn", peers.hmmlearn_labels),
    "dtw": (Dtw(), "dtaidistance", peers.dtaidistance_labels),
}


def signals_of(recordings: Iterable[Recording], rate: int) -> Ragged:
    folder = corpora.folder(SOURCES[rate])
    sounds = (soundfile.read(folder / item.path, dtype="float32") for item in recordings)
    signals = (prepare(*sound, rate, SignalSettings()) for sound in sounds)
    # The noise floor of a 16-bit recording: with none, resampled audio has no one best predictor.
    random = np.random.default_rng(0)
    return Ragged.of(signal + random.normal(0, 2**-15, len(signal)) for signal in signals)


def workloads() -> dict[str, tuple[Ragged, int]]:
    """Words at each rate. Those at 44.1 kHz are resampled."""
    loads = {}
    for rate, corpus in SOURCES.items():
        items = corpora.recordings(corpus)
        words = signals_of(items[:: len(items) // WORDS][:WORDS], rate)
        loads[f"Words, {rate / 1000:g} kHz"] = words, rate
    return loads


def best_time(work: Callable[[], Any]) -> tuple[float, Any]:
    """The least processor time of up to 15 runs, stopping after 1 s, and the result."""
    times: list[float] = []
    while len(times) < 15 and sum(times) < 1:
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


def _each(peer: Peer, signals: Ragged, rate: int) -> list[Array]:
    return [peer(signal, rate) for signal in signals]


def compare(kernel: Kernel, signals: Ragged, rate: int) -> tuple[float, str]:
    """The ratio to the fastest peer, and its name."""
    # Imports, compiling and tables are left out of the times, on both sides.
    for peer in kernel.peers.values():
        peer(signals[0], rate)
    answers = kernel.ours(signals, rate)
    if kernel.reference:
        for answer, expected in zip(answers, _each(kernel.reference, signals, rate), strict=True):
            # librosa can give one frame fewer when a frame's length is odd.
            np.testing.assert_allclose(answer[: len(expected)], expected, 1e-3, kernel.tolerance)
    times = {
        name: best_time(functools.partial(_each, peer, signals, rate))[0]
        for name, peer in kernel.peers.items()
    }
    fastest = min(times, key=times.__getitem__)
    return times[fastest] / best_time(lambda: kernel.ours(signals, rate))[0], fastest


def feature_table(names: Collection[str]) -> None:
    loads = workloads()
    print(f"| Kernel | Fastest peer | {' | '.join(loads)} |")
    print("|---|---|" + "--:|" * len(loads))
    for name in names:
        kernel = KERNELS[name]
        ratios, fastest = zip(*(compare(kernel, *load) for load in loads.values()), strict=True)
        cells = " | ".join(f"{ratio:.1f}×" for ratio in ratios)
        print(f"| {name} | {', '.join(sorted(set(fastest)))} | {cells} |")


def digit_folds(rate: int) -> tuple[list[Fold], Array]:
    """A third of a digit corpus as MFCC frames in three speaker folds, and the test labels."""
    items = corpora.recordings(SOURCES[rate])[::3]
    targets = np.unique([item.label for item in items], return_inverse=True)[1]
    speakers = np.unique([item.speaker for item in items], return_inverse=True)[1]
    frames = Mfcc().frames(signals_of(items, rate), rate)
    folds = []
    for fold in range(3):
        train, test = np.flatnonzero(speakers % 3 != fold), np.flatnonzero(speakers % 3 == fold)
        seen = frames.take(train).values
        standard = Ragged((frames.values - seen.mean(axis=0)) / seen.std(axis=0), frames.offsets)
        folds.append((standard.take(train), targets[train], standard.take(test)))
    return folds, targets[np.argsort(speakers % 3, kind="stable")]


def _labels(classifier: Classifier, train: Ragged, targets: Array, test: Ragged) -> Array:
    return classifier.scores(classifier.learn(train, targets), test).argmax(axis=1)


def _cross_validate(run: Callable[..., Array], classifier: Classifier, folds: list[Fold]) -> Array:
    return np.concatenate([run(classifier, *fold) for fold in folds])


def classifier_table(names: Collection[str]) -> None:
    print("| Training and testing | Corpus | Peer | Ratio | Accuracy, % | Peer's, % |")
    print("|---|---|---|--:|--:|--:|")
    for rate in (8000, 16000):
        folds, truth = digit_folds(rate)
        for name in names:
            classifier, peer, run = CLASSIFIERS[name]
            fast, ours = best_time(functools.partial(_cross_validate, _labels, classifier, folds))
            slow, theirs = best_time(functools.partial(_cross_validate, run, classifier, folds))
            scores = " | ".join(f"{100 * np.mean(found == truth):.1f}" for found in (ours, theirs))
            print(f"| {name} | {SOURCES[rate]} | {peer} | {slow / fast:.1f}× | {scores} |")


def main(names: Collection[str] = ()) -> None:
    if unknown := set(names) - {*KERNELS, *CLASSIFIERS}:
        sys.exit(f"No kernel {min(unknown)}. Choose from {', '.join([*KERNELS, *CLASSIFIERS])}.")
    with threadpool_limits(1):
        for table, known in ((feature_table, KERNELS), (classifier_table, CLASSIFIERS)):
            if chosen := [name for name in known if name in names or not names]:
                table(chosen)
                print()


if __name__ == "__main__":
    main(sys.argv[1:])
