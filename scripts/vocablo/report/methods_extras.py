"""The methods text's paragraphs on what a run may add to its models and their tests."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from vocablo.core.settings import parse
from vocablo.features import FAMILIES
from vocablo.features.formants import Formants
from vocablo.report.methods_models import described, family_text, used_families
from vocablo.report.wording import listed, quoted
from vocablo.training.conditions import read_conditions
from vocablo.training.grid import as_text
from vocablo.training.listening.settings import FOLDS
from vocablo.training.spec import ModelSpec

if TYPE_CHECKING:
    from vocablo.report.room import Heard

Settings = Mapping[str, Any]


def extras(record: Settings, recordings: int) -> Iterator[str]:
    config, rate = record["config"], record["rate"]
    families = {name: parse(FAMILIES[name], own) for name, own in config["features"].items()}
    if tables := [family_text(families[n], rate) for n in config["extract"] if n in families]:
        yield f"Tables were made of {'; and of '.join(tables)}."
    if "vowels" in config["report"]["analyses"] and "formants" in families:
        measured = replace(cast(Formants, families["formants"]), count=3)
        yield (
            f"The vowel study measured {described(measured, rate)}. Each value is the median of "
            "three frames, at every tenth of the duration. F0 was measured at the same instants. "
            "Formants were also normalised within each speaker, by Lobanov’s method and by "
            "Nearey’s. Doubtful measurements were left out of the charts and means."
        )
    if config["grid"]:
        yield f"{_grid(config['grid'])} {_grid_parts(record, recordings)}"
    if conditions := read_conditions(config["conditions"]):
        changes = "; ".join(condition.change.description for condition in conditions)
        yield (
            f"Each fold’s model was also tested, unchanged, on altered copies of its test "
            f"recordings: {changes}. Each condition was compared with the unaltered recordings, "
            "with p corrected within each model (Holm, 1979)."
        )
    if config["papers"]:
        yield _papers(config["papers"])


def _papers(papers: Settings) -> str:
    vowels = ", and those on vowels on a second corpus" * bool(papers["vowels"])
    return (
        "Experiments on words with phase-space networks (Brito, Rodríguez and Narciso) and with "
        "morphological memories (Gélvez and Maldonado, 2012) were repeated on this corpus"
        f"{vowels}. "
        "Where a corpus allowed, known speakers were tested by five-fold cross-validation over "
        "takes, and unseen speakers by holding out whole speakers. Their 95% intervals are score "
        "intervals (Wilson, 1927), over speakers if there were several."
    )


def _grid(grid: Settings) -> str:
    varied = (f"{path} ({', '.join(map(as_text, own))})" for path, own in grid["vary"].items())
    shared = f", starting from {as_text(grid['model'])}" * bool(grid["model"])
    return (
        f"A grid tested every combination of {listed(varied)}{shared}. Each was compared with a "
        "baseline on the same folds, with p corrected for their number (Holm, 1979). The accuracy "
        "of picking the best was measured by picking within each fold, on inner folds of its "
        "training recordings."
    )


def _grid_parts(record: Settings, recordings: int) -> str:
    """Each kind of part once, since the grid's own sentence lists the values that were varied."""
    families: dict[str, str] = {}
    classifiers: dict[str, str] = {}
    specs = (parse(ModelSpec, spec) for spec in record["grid_models"].values())
    for member in (candidates[0] for spec in specs for candidates in spec.members):
        texts = used_families(member, record["rate"])
        for family, text in zip(member.features, texts, strict=True):
            families.setdefault(family.name, text)
        most = recordings * (1 + len(member.augment))
        methods = dict.fromkeys(described(member.classifier, rows) for rows in (1, most))
        classifiers.setdefault(member.classifier.name, ", or in large folds ".join(methods))
    return (
        f"Its parts are described here with their first settings, at {record['rate']:,} Hz. "
        f"The features were {'; and '.join(families.values())}. "
        f"They were classified by {'; and by '.join(classifiers.values())}."
    )


def refusal(config: Settings) -> str:
    share, others = config["refusal"]["share"], config["refusal"]["other_labels"]
    rule = "refuses only silence"
    if share:
        sounds = "synthetic other sounds"
        if others:
            sounds += f", from the recordings labelled {listed(map(quoted, others))}"
        rule = (
            f"refuses a recording that is too little like any word. Its threshold was set from "
            f"{sounds} and from the words themselves, and aims to refuse {100 * share:g}% of them"
        )
    return f"A saved model {rule}. Accuracies were measured with no refusal."


def listener(config: Settings, heard: Heard) -> str:
    settings = config["listening"]
    background = " and with recordings of the background" * bool(settings["background"])
    return (
        f"A listener for {listed(map(quoted, heard.models))} finds the words in a stream, with a "
        "network over the encoder’s frames. It learned from scenes that mixed the recordings with "
        f"synthetic talk, music, noise and rooms{background}. Its threshold aims at "
        f"{settings['false_alarms_per_hour']:g} false alarms an hour. It was tested in {FOLDS} "
        f"folds, in synthetic conditions, on words from {heard.audience}."
    )
