"""The score above which each word is reported.

Minutes of synthetic sound cannot show a rate of two an hour, and real talk scores higher. So the
threshold is a share of what the words themselves score, and other sound can only raise it.
"""

from __future__ import annotations

import numpy as np

from vocablo.core.arrays import Array
from vocablo.evaluation.listening.trials import OTHER_SPEECH, TUNING, Trials
from vocablo.training.listening.graphs import Decision
from vocablo.training.listening.settings import USUAL_WORDS

#: The constants hold this many false alarms an hour, which fall as the square of the threshold.
_USUAL_RATE, _EXPONENT = 2.0, 1 / 2
_SHARE_OF_TYPICAL = 0.27
#: Bounds on the median score of new speakers' words, since a few speakers give it roughly.
_TYPICAL = (0.38, 0.48)
#: Each further word is one more for talk to resemble.
_WORDS_EXPONENT = 0.15
#: A threshold is this far over the second highest score that other speech got as that word. The
#: highest may be the word itself, which the bank can hold by chance.
_OVER_OTHER_SPEECH = 2.0
#: No sound raises a threshold past this share of the typical score, or the word is never heard.
_HIGHEST_SHARE = 0.6


def word_scores(trials: Trials | None) -> Array:
    """Percentiles 0 to 100 of held-out words' scores in quiet."""
    scores = np.array([0, 2 * _TYPICAL[0]]) if trials is None else trials.right[:, 0]
    return np.percentile(scores, range(101))


def decide(trials: Trials | None, words: int, false_alarms_per_hour: float) -> Decision:
    # One speaker's other takes score far higher than a new speaker will.
    several = trials is not None and len(set(trials.speakers)) > 1
    typical = np.clip(word_scores(trials)[50] if several else 0, *_TYPICAL)
    scale = (_USUAL_RATE / false_alarms_per_hour) ** _EXPONENT
    share = _SHARE_OF_TYPICAL * (words / USUAL_WORDS) ** _WORDS_EXPONENT
    thresholds = np.full(words, scale * share * typical)
    if trials is None:
        return Decision(thresholds.clip(max=typical), 0.5)
    raised = np.zeros(words)
    for code in range(words):
        own = trials.alarms[(trials.sounds == OTHER_SPEECH) & (trials.alarm_codes == code)]
        raised[code] = scale * _OVER_OTHER_SPEECH * np.sort([0, 0, *own])[-2]
    (tuning,) = np.nonzero(trials.sounds == TUNING)
    allowed = int(false_alarms_per_hour * trials.hours[:, TUNING].sum())
    barred = tuning[np.argsort(-trials.alarms[tuning])[allowed:]]
    np.maximum.at(raised, trials.alarm_codes[barred], trials.alarms[barred])
    raised = raised.clip(max=max(scale, 1) * _HIGHEST_SHARE * typical)
    thresholds = np.maximum(thresholds, raised).clip(max=typical)
    return Decision(thresholds, _even_margin(trials.over(thresholds)))


def _even_margin(trials: Trials) -> float:
    """Makes the mean confidence of reported words equal the share of them that were right."""
    right, wrong = (margins[margins > 1] for margins in (trials.right, trials.wrong))
    reported = np.concatenate([right, wrong, [1]])
    candidates = np.geomspace(10, 0.01, 100)
    claimed = (1 / (1 + (candidates[:, None] / reported) ** 2)).mean(axis=1)
    return float(np.interp((len(right) + 1) / (len(reported) + 1), claimed, candidates))
