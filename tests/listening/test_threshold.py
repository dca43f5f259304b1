import numpy as np
import pytest

from vocablo.evaluation.listening.conditions import CONDITIONS
from vocablo.evaluation.listening.figures import false_alarms, hit_rates
from vocablo.evaluation.listening.threshold import decide
from vocablo.evaluation.listening.trials import BACKGROUND, OTHER_SPEECH, SYNTHETIC, TUNING, Trials


def trials(alarms=(), hours=0.25, mistaken=0, score=0.4, speakers=5):
    """A hundred takes of two words. Each alarm is a sound, a code and a score."""
    codes, shape = np.arange(100) % 2, (100, len(CONDITIONS), 2)
    heard = np.broadcast_to((codes ^ (np.arange(100) < mistaken))[:, None, None], shape)
    sounds, alarm_codes, scores = np.reshape(alarms, (-1, 3)).T
    peaks = sounds, alarm_codes.astype(int), scores
    who = np.arange(100) % speakers
    return Trials(codes, who, heard, np.full(shape, score), *peaks, np.full((1, 4), hours))


def thresholds(*arguments, rate=2, **keywords):
    return decide(trials(*arguments, **keywords), 2, rate).thresholds


def test_fewer_false_alarms_need_a_higher_threshold_that_words_can_still_reach():
    strict, usual, lenient = (thresholds(rate=rate)[0] for rate in (0.01, 2, 50))
    assert 0.4 >= strict > usual > lenient > 0


def test_it_follows_new_speakers_scores_but_not_those_of_the_only_speaker():
    assert thresholds(score=0.46) / thresholds(score=0.4) == pytest.approx(1.15)
    untested = decide(None, 2, 2).thresholds
    assert np.array_equal(thresholds(score=0.9, speakers=1), untested)
    assert (untested < thresholds(score=0.9, speakers=2)).all()


def test_more_words_need_a_higher_threshold():
    one, ten, hundred = (decide(None, words, 2).thresholds[0] for words in (1, 10, 100))
    assert one < ten < hundred < 2.5 * one


def test_speech_that_resembles_a_word_raises_only_its_threshold():
    first, second = thresholds([(OTHER_SPEECH, 1, 0.15)] * 2)
    assert first == thresholds()[0] < 0.15 < second


def test_the_word_itself_in_the_bank_or_the_background_does_not_silence_it():
    assert np.array_equal(thresholds([(OTHER_SPEECH, 1, 0.5)]), thresholds())
    assert thresholds([(TUNING, 1, 0.5)] * 9)[1] < 0.3


@pytest.mark.parametrize(("hours", "let_through"), [(0.25, 0), (1, 2)])
def test_the_background_keeps_to_the_rate(hours, let_through):
    scores = np.array([0.2, 0.18, 0.15, 0.12])
    chosen = thresholds([(TUNING, 0, score) for score in scores], hours=hours)
    assert np.sum(scores > chosen[0]) == let_through


def test_sound_that_is_reported_on_never_sets_the_threshold():
    alarms = [(SYNTHETIC, 0, 0.2), (BACKGROUND, 1, 0.2)] * 3
    assert np.array_equal(thresholds(alarms), thresholds())


def test_false_alarms_have_the_exact_poisson_interval():
    synthetic, background = false_alarms(
        trials([(BACKGROUND, 0, 2)] * 3 + [(SYNTHETIC, 0, 0.5)], 0.5)
    )
    # Garwood's limits for counts of 0 and 3.
    assert [synthetic[key] for key in ("count", "low", "high")] == pytest.approx(
        [0, 0, 7.378], abs=1e-3
    )
    assert [background[key] for key in ("per_hour", "low", "high")] == pytest.approx(
        [6, 1.237, 17.535], abs=1e-3
    )


def test_a_wrong_label_is_no_hit_and_lowers_the_confidence():
    tried = trials(mistaken=20)
    decision = decide(tried, 2, 2)
    assert hit_rates(tried.over(decision.thresholds))["quiet"].value == 0.8
    odds = (0.4 / decision.thresholds[0] / decision.even_margin) ** 2
    assert odds / (1 + odds) == pytest.approx(0.8, abs=0.01)
