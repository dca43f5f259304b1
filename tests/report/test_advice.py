"""The first screen and the advice, on corpora that are built to have a known answer."""

import re

import numpy as np
import pytest

from support.outcomes import MadeUp, first_screen, table, words
from support.voices import write_corpus
from support.workflow import QUICK, Project
from vocablo.evaluation.learning import Curve, Point, learning_curve
from vocablo.evaluation.result import Result
from vocablo.evaluation.statistics import Estimate
from vocablo.report.choice import Choice
from vocablo.report.footprint import Footprint
from vocablo.report.learning import outlook
from vocablo.report.section import Section
from vocablo.workflow.terminal import summary

SPEAKERS = [f"s{number:02}" for number in range(12)]
#: The spread of a speaker's own way of saying a label, and of one take, in each of 100 columns.
CORPORA = {
    "Record more speakers": (2.5, 0.5),
    "Record more takes": (0, 3.5),
    "Neither more speakers nor more takes would raise the accuracy much": (0.3, 0.3),
}


def built(folder, accent, noise, seed):
    made, rng = MadeUp(folder, "abcdefghij", SPEAKERS, takes=6), np.random.default_rng(seed)
    ways = rng.normal(size=(10, 100)) + accent * rng.normal(size=(12, 10, 100))
    takes = ways[made.speakers, made.truth]
    return made, *made.learn(takes + noise * rng.normal(size=takes.shape))


def results(made):
    columns = {name: values.to_numpy(object) for name, values in made.manifest.items()}
    return [Result(*key, found, columns) for key, found in made.evaluations.items()]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("answer", CORPORA)
def test_it_finds_what_limits_a_corpus(tmp_path, answer, seed):
    made, spec, data = built(tmp_path, *CORPORA[answer], seed)
    curve = learning_curve(spec, data, *results(made), halvings=1, quick=True)
    assert outlook(curve, "speaker").title == answer


def test_the_next_step_quotes_the_table_of_the_curve(tmp_path):
    folder = built(tmp_path, *CORPORA["Record more speakers"], 0)[0].report()
    speakers, takes, everything = table(folder, "m-learning_curve").Accuracy
    assert everything == table(folder, "ranking").Accuracy[0]
    assert (
        f"Next step: Record more speakers. “m” scores {everything:.1%} with all the recordings, "
        f"{speakers:.1%} with half the speakers and {takes:.1%} with half the takes."
    ) in first_screen(folder)


@pytest.mark.parametrize(
    ("gain", "title"),
    [
        ((0.017, 0.001, 0.032), "Record more speakers"),
        ((0.017, -0.001, 0.035), "It is not clear that more speakers would help"),
        ((0.002, -0.004, 0.008), "More speakers would not raise the accuracy much"),
    ],
)
def test_a_gain_is_judged_by_its_own_interval(gain, title):
    point = Point(4, 40, Estimate(0.9, 0.8, 0.95), Estimate(*gain))
    assert outlook(Curve("m", point, [point], None, None), "speaker").title == title


def confused(folder, *mistakes, **config):
    """Each mistake is a speaker's number, what they said, and what it was taken for."""
    made = MadeUp(folder, "aeiou", SPEAKERS, takes=10, **config)
    scores = made.add("m", 1).probabilities
    for number, (speaker, said, heard) in enumerate(mistakes):
        own = (made.speakers == speaker) & (made.manifest.label == said)
        scores[np.flatnonzero(own)[number % 10]] = np.eye(5)["aeiou".index(heard)]
    return made.report()


def test_the_worst_pair_counts_both_directions_and_no_vowel_is_to_be_replaced(tmp_path):
    one_way = [(speaker, "i", "e") for speaker in range(7)]
    both_ways = [(speaker, *pair) for speaker in range(4) for pair in ("ou", "uo")]
    folder = confused(tmp_path, *one_way, *both_ways)
    assert "Compare “o” and “u”. Taking one for the other makes 8 of the 15" in words(folder)
    assert table(folder, "m-speaker_independent-pairs").iloc[0].tolist() == ["o", "u", 8, 2]
    assert "replace" not in words(folder)


def test_one_speakers_mistakes_are_not_blamed_on_the_words(tmp_path):
    folder = confused(tmp_path, *[(3, "o", "u")] * 9, (5, "a", "e"))
    assert "Next step: Listen to “s03”. This speaker has 9 of the 10" in first_screen(folder)
    assert "Compare" not in words(folder)


def spread_out(folder, **facts):
    """Of 19 speakers, the nth has n mistakes in 100."""
    made = MadeUp(folder, "xy", [f"s{n}" for n in range(19)], takes=50)
    made.add("m", np.arange(1900) % 100 >= made.speakers, **facts)
    return made


def hears(made, held_out):
    made.heard = [made.folder]
    rates = {"quiet": 0.95, "talk20": 0.8, "room": 0.7}
    rows = "".join(
        f"m,{name},{rate},{held_out},40,0.05,synthetic\n" for name, rate in rates.items()
    )
    header = "model,condition,hit_rate,held_out,false_alarms_per_hour,alarm_hours,alarm_sound"
    (made.folder / "listening.csv").write_text(f"{header}\n{rows}")
    return first_screen(made.report())


def test_the_first_screen_has_a_typical_speaker_an_unlucky_one_and_a_room(tmp_path):
    text = hears(spread_out(tmp_path), "speakers")
    assert "A typical new speaker 91.0%" in text
    assert "unlucky new speaker 83.0% Number 2 from the bottom." in text
    assert "one new speaker in 10 will do worse" in text
    assert re.search("in a room 70.0% .* from new speakers .* 80.0% with synthetic talk", text)
    assert "2 false alarms in 3 minutes of synthetic sound" in text
    assert "Next step: Record the room" in text
    assert not re.search("(?i)interval|protocol|folds|p-value|calibrat|resolve", text)


def test_held_out_groups_promise_nothing_of_speakers(tmp_path):
    facts = {"protocol": "held_out_groups", "new_speakers": False, "unconfirmed_speakers": True}
    text = hears(spread_out(tmp_path, **facts), "groups").partition("Use m")[2]
    assert "A typical group 91.0%" in text and "Next step: Confirm who spoke" in text
    assert "speaker" not in text


def test_a_wake_word_leads_with_its_listener(tmp_path):
    text = hears(MadeUp(tmp_path, "x", SPEAKERS), "speakers")
    assert "It finds 95.0% of the words from new speakers, in quiet" in text


def test_a_target_is_not_said_or_listened_for(tmp_path):
    text = words(confused(tmp_path, (0, "a", "e"), target="group"))
    assert "gives the right label to" in text and "True label" in text
    assert not re.search("Said|recognises|in a room|heard as", text)


def choice(made, saved):
    section = Section(made.folder, "")
    found = Choice(sorted(results(made), key=lambda result: -result.score.value), saved)
    found.add_reasons(section)
    return re.sub("[\u2068\u2069]", "", section.blocks[0]["text"])


def test_a_large_lead_is_never_small_among_many_models(tmp_path):
    made = MadeUp(tmp_path, "xy", "abcdef", takes=50)
    places = np.arange(600) % 100
    made.add("best", places >= 14)
    made.add("near", (places >= 14) & (np.arange(600) != 50))
    for number in range(18):
        made.add(f"far{number}", places >= 14 + np.array([5, 9, 12, 16, 22, 28])[made.speakers])
    saved = {model: Footprint(1, 9) for model, _ in made.evaluations} | {"best": Footprint(30, 9)}
    text = choice(made, saved)
    assert "probably more accurate than “far0” (by 15.3 points)" in text
    assert "really ahead of “near” (by 0.2 points)." in text
    assert text.endswith("“near” may do: 1 MB against 30.")


def test_a_model_that_could_not_be_saved_is_not_the_one_to_use(tmp_path):
    made = MadeUp(tmp_path, "xy", "abcdef", takes=20)
    made.add("code", 0.99)
    made.add("plain", 0.8)
    text = choice(made, {"code": None, "plain": Footprint(1, 1)})
    assert text == "Use “plain”. “code” scored higher, but could not be saved."


def test_a_run_draws_the_curve_where_it_is_cheap_and_names_a_model_that_listens(tmp_path):
    project = Project(tmp_path, write_corpus(tmp_path / "corpus"), report={"examples": 0})
    project.compute(figures=True)
    assert len(table(project.results / "report", "quick-learning_curve")) == 3
    assert "vocablo try" not in summary(project.results)
    listener = project.results / "models" / "quick" / "listener"
    listener.mkdir()
    (listener / "model.onnx").touch()
    assert f"vocablo try {listener.parent}\nReport: " in summary(project.results)
    project.config["models"] = [QUICK | {"classifier": "mlp"}]
    (page,) = (job for job in project.plan().jobs.values() if job.stage == "report")
    assert not any(role.startswith("features") for role in page.inputs)
