from support.workflow import ROOT
from vocablo.cli.reference import reference


def test_the_config_reference_is_current():
    assert (ROOT / "config" / "README.md").read_text("utf-8") == reference(), (
        "Run `make reference`."
    )


def test_the_reference_lists_the_values_that_a_setting_takes():
    assert "The kernel. One of `rbf`, `linear`." in reference()
    assert "Any of `learning_curve`, `speaker_gap`, `vowels`." in reference()
