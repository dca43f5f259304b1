import re
from dataclasses import dataclass
from types import SimpleNamespace

import pytest

from support.outcomes import MadeUp, words
from vocablo.classifiers import CLASSIFIERS
from vocablo.classifiers.base import Classifier
from vocablo.core.settings import setting
from vocablo.evaluation.result import Result
from vocablo.features import FAMILIES
from vocablo.report.literature import REFERENCES
from vocablo.report.methods import add_methods
from vocablo.report.methods_models import described
from vocablo.report.section import Section


def methods(folder, *models, protocol="speaker_independent", facts=None, extra=None, **config):
    """On 24 recordings in three folds. The result's ``facts`` go to every model."""
    named = [{"name": f"m{number}", **model} for number, model in enumerate(models)]
    made = MadeUp(folder, "xy", "abcdef", models=named, **config)
    for model in named:
        made.add(model["name"], 0.8, protocol, **facts or {})
    made.inputs()
    columns = {name: column.to_numpy() for name, column in made.manifest.items()}
    results = [Result(*key, found, columns) for key, found in made.evaluations.items()]
    section = Section(folder, "Methods")
    add_methods(section, made.record, "24 recordings", results[:1], results=results, **extra or {})
    return " ".join(block.get("text", "") for block in section.blocks)


def svm(**settings):
    return {"features": ["mfcc"], "classifier": {"svm": settings}}


def test_the_text_follows_the_config_and_cites_what_was_used_once(tmp_path):
    frames = {"features": ["mfcc"], "pca": 12, "classifier": "hmm"}
    frames["augment"] = [{"speed": 1.1}, {"noise_db": 20}]
    config = {"signals": {"trim": False}, "features": {"mfcc": {"n_mfcc": 17}}}
    text = methods(tmp_path, svm(C=3) | {"pca": 0.9}, frames, **config)
    for phrase in ("17 mel", "90% of the variance", "C = 3", "12 principal", "1.1 times", "20 dB"):
        assert phrase in text
    assert "trimmed" not in text and "\u2068" not in text
    assert text.count("pooled over") == text.count("(Davis and Mermelstein, 1980)") == 1
    cited = re.findall(r"\\cite\{(.*?)\}", (tmp_path / "methods.tex").read_text())
    assert cited == ["davis1980", "cortes1995", "wilson1927", "holm1979"]
    assert re.findall(r"@\w+\{(.*),", (tmp_path / "methods.bib").read_text()) == sorted(cited)


@pytest.mark.parametrize("name", [*FAMILIES, *CLASSIFIERS])
def test_each_part_describes_itself_and_has_its_reference(name):
    kind = (FAMILIES if name in list(FAMILIES) else CLASSIFIERS)[name]
    part = kind(path="own.thing") if name in ("table", "function", "sklearn") else kind()
    text = part.describe(8000)
    assert not re.search("[{}]|None", text)
    assert set(re.findall(r"\(([A-Z].*?)\)", text)) <= set(REFERENCES)


def test_a_part_with_no_description_goes_by_its_settings():
    @dataclass(kw_only=True)
    class Own(Classifier):
        depth: int = setting(3, "")
        learn = scores = None

    assert described(Own(), 10) == "Own (depth = 3)"


def test_each_member_is_described_as_its_folds_chose_it(tmp_path):
    member = svm() | {"search": {"svm.C": [1, 10, 100]}}
    choices = [[f"classifier.svm.C = {c}.0" for c in fold] for fold in ((100, 1), (100, 10)) * 2]
    facts = {"choices": choices[1:]}
    text = methods(tmp_path, {"fuse": [member, member]}, facts=facts)
    first, second = text.split("Member")[1:]
    assert "C = 100." in first and "chosen in 3 of 3 folds" in first
    assert "C = 10. " in second and "chosen in 2 of 3 folds" in second
    assert "svm.C = 1.0 (1 of 3)" in second


@pytest.mark.parametrize(
    ("model", "machine", "ridge"),
    [
        (svm(exact_rows=24), True, False),
        (svm(exact_rows=16), True, True),
        (svm(exact_rows=15), False, True),
        (svm(exact_rows=24) | {"augment": [{"speed": 1.1}]}, False, True),
    ],
)
def test_kernel_ridge_is_named_where_it_took_over(tmp_path, model, machine, ridge):
    text = methods(tmp_path, model)
    assert ("support vector machine" in text, "kernel ridge" in text) == (machine, ridge)
    assert ("From 24 training rows, in the final model" in text) == (machine and ridge)


def test_formants_are_described_as_the_rate_allowed():
    assert "order 8, a ceiling of 4,000 Hz" in FAMILIES["formants"](ceiling=5000).describe(8000)
    assert "from 4,500 to 7,500 Hz" in FAMILIES["formants"]().describe(16000)


def test_a_grid_conditions_refusal_and_the_listener_are_described_if_they_ran(tmp_path):
    heard = SimpleNamespace(models=["m0"], audience="new speakers")
    phrases = ("svm.C (1, 10)", "noise at 5 dB", "refuse 2% of", "7 false alarms")
    text = methods(
        tmp_path,
        svm(),
        grid={"model": svm(), "vary": {"svm.C": [1, 10]}},
        conditions=[{"noise_db": [20, 5]}],
        refusal={"share": 0.02},
        listening={"false_alarms_per_hour": 7},
        extra={"refuses": True, "heard": heard},
    )
    assert [phrase for phrase in phrases if phrase not in text] == []
    assert not re.search("grid|altered|refus|listener", methods(tmp_path, svm()))


def test_unconfirmed_groups_are_never_called_speakers(tmp_path):
    text = methods(
        tmp_path,
        svm() | {"normalise_by_speaker": True},
        protocol="held_out_groups",
        facts={"new_speakers": False, "unconfirmed_speakers": True},
        corpus={"path": ".", "pattern": "{speaker}/{label}.wav", "unconfirmed_speakers": True},
        extra={"refuses": True},
    )
    assert "not known to be different people" in text
    assert "speaker" not in text.replace("+speaker_normalised", "")


def test_the_report_has_the_text_and_its_files(tmp_path):
    made = MadeUp(tmp_path, "xy", "abc")
    made.add("m", 0.8)
    folder = made.report()
    sentence = "leaving out one speaker at a time (speaker-independent)"
    assert sentence in words(folder) and sentence in (folder / "methods.tex").read_text()


def test_each_member_names_the_layers_that_it_took(tmp_path):
    early, last = methods(tmp_path, {"preset": "default"}).split("Member")[1:3]
    assert "layers 1 and 2 " in early and "layer 6 " in last


def test_a_vowel_study_gives_its_formant_settings(tmp_path):
    config = {"report": {"analyses": ["vowels"]}, "features": {"formants": {"ceiling": 3500}}}
    assert "ceiling of 3,500 Hz" in methods(tmp_path, svm(), **config)


def test_the_paper_study_cites_both_papers(tmp_path):
    text = methods(tmp_path, svm(), papers={})
    assert "were repeated on this corpus." in text
    cited = re.findall(r"\\cite\{(.*?)\}", (tmp_path / "methods.tex").read_text())
    assert {"brito", "gelvez2012"} <= set(cited)
