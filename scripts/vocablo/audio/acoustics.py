"""What lies between a mouth and a file: a room, other sound, and a microphone."""

from __future__ import annotations

import numpy as np

from vocablo.core.arrays import Array

_OCTAVES_HZ = 60 * 2 ** np.arange(8)
#: A room's response is made in these bands, since high frequencies die away sooner.
_ROOM_EDGES_HZ = (400, 1500, 4000)
_ROOM_DECAYS = (1.2, 1.0, 0.8, 0.55)
_EARLY_ECHOES = 8
_FILTER_ORDER = 6


def rms(signal: Array) -> float:
    return float(np.sqrt(np.vecdot(signal, signal) / len(signal))) + 1e-12


def at_level(signal: Array, level: float, db: float = 0) -> Array:
    """Scaled to an RMS of ``db`` above ``level``."""
    return np.asarray(signal * float(level * 10 ** (db / 20) / rms(signal)), np.float32)


def with_noise(signal: Array, noise: Array, ratio_db: float, level: float | None = None) -> Array:
    """``noise`` is put ``ratio_db`` under ``level``, which by default is the signal's RMS."""
    return signal + at_level(np.resize(noise, len(signal)), level or rms(signal), -ratio_db)


def at_speed(signal: Array, speed: float) -> Array:
    """Played faster or slower, which moves pitch and formants as another vocal tract would."""
    import soxr

    return soxr.resample(signal, speed, 1, "MQ")


def coloured_noise(length: int, rate: int, rng: np.random.Generator) -> Array:
    """Of unit power: between white and brown, with a random gain in each octave."""
    size = 1 << length.bit_length()
    octaves = np.arange(len(_OCTAVES_HZ))
    gains_db = rng.normal(-rng.uniform(0, 6) * octaves, 4)
    gains = np.interp(np.fft.rfftfreq(size, 1 / rate), _OCTAVES_HZ, 10 ** (gains_db / 20))
    spectrum = rng.standard_normal(2 * len(gains)).view(complex) * gains
    noise = np.fft.irfft(spectrum)[:length]
    return noise / np.sqrt(np.mean(noise**2))


def room_response(seconds: float, direct_db: float, rate: int, rng: np.random.Generator) -> Array:
    """A synthetic room of unit energy, whose echo falls by 60 dB in ``seconds`` at 1 kHz.

    ``direct_db`` is the direct sound over the echo: about 10 at arm's length, -5 across a hall.
    """
    times = np.arange(round(seconds * rate)) / rate
    band = np.searchsorted(_ROOM_EDGES_HZ, np.fft.rfftfreq(len(times), 1 / rate))
    noise = rng.standard_normal(len(times))
    noise[rng.integers(min(len(times), rate // 25), size=_EARLY_ECHOES)] *= 8
    spectrum = np.fft.rfft(noise)
    echo = np.zeros(len(times))
    for number, decay in enumerate(_ROOM_DECAYS):
        part = np.fft.irfft(spectrum * (band == number), len(times))
        echo += part * 10 ** (-3 * times / (seconds * decay))
    echo[: round(rng.uniform(0.002, 0.012) * rate)] = 0
    echo *= 10 ** (-direct_db / 20) / np.linalg.norm(echo)
    echo[0] = 1
    return (echo / np.linalg.norm(echo)).astype(np.float32)


def random_room(rate: int, rng: np.random.Generator) -> Array:
    """From a furnished study to a hall, and from near to far."""
    return room_response(rng.uniform(0.15, 1.1), rng.uniform(-14, 6), rate, rng)


def in_room(signal: Array, response: Array) -> Array:
    """With the echo that follows it, so the result is longer."""
    length = len(signal) + len(response) - 1
    size = _quick_size(length)
    spectrum = _spectrum(signal, size) * _spectrum(response, size)
    return np.fft.irfft(spectrum, size)[:length].astype(np.float32)


def equalised(signal: Array, rate: int, hz: Array, gains_db: Array) -> Array:
    """Through the filter that has these gains, and no delay."""
    size = _quick_size(len(signal) + rate // 50)
    gains = np.interp(np.fft.rfftfreq(size, 1 / rate), hz, 10 ** (gains_db / 20))
    spectrum = _spectrum(signal, size) * gains.astype(np.float32)
    return np.fft.irfft(spectrum, size)[: len(signal)].astype(np.float32)


def band_limited(signal: Array, rate: int, low_hz: float, high_hz: float) -> Array:
    hz = np.geomspace(10, rate / 2, 200)
    loss = (1 + (low_hz / hz) ** _FILTER_ORDER) * (1 + (hz / high_hz) ** (4 * _FILTER_ORDER))
    return equalised(signal, rate, hz, -10 * np.log10(loss))


def telephone(signal: Array, rate: int) -> Array:
    return band_limited(signal, rate, 300, 3400)


def coloured(signal: Array, rate: int, rng: np.random.Generator, spread_db: float = 4) -> Array:
    """As another microphone would hear it: a random tilt, and a random gain in each octave."""
    tilt = rng.normal(0, spread_db / 3) * (np.arange(len(_OCTAVES_HZ)) - 3.5)
    return equalised(signal, rate, _OCTAVES_HZ, rng.normal(tilt, spread_db))


def cheap_microphone(signal: Array, rate: int, rng: np.random.Generator) -> Array:
    """A narrow band, and half of the time overdriven."""
    signal = band_limited(signal, rate, rng.uniform(100, 450), rng.uniform(3000, 5500))
    limit = np.abs(signal).max() * min(1, rng.uniform(0.15, 1.85))
    return np.clip(signal, -limit, limit)


def _spectrum(signal: Array, size: int) -> Array:
    # NumPy stays in single precision only when it scales the transform.
    return np.fft.rfft(signal, size, norm="forward") * size


def _quick_size(length: int) -> int:
    """The least length of 4, 5, 6 or 8 times a power of two, at which transforms are quick."""
    unit = 1 << max(0, length.bit_length() - 3)
    return next(unit * factor for factor in (4, 5, 6, 8) if unit * factor >= length)
