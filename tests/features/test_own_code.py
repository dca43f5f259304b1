"""The user's own function or classifier, when it misbehaves."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest

from vocablo.classifiers.external import External
from vocablo.core.arrays import Ragged
from vocablo.errors import VocabloError
from vocablo.features.function import Function


@pytest.fixture
def extract(monkeypatch):
    def run(function):
        monkeypatch.setitem(sys.modules, "own", SimpleNamespace(f=function))
        return Function(path="own.f").extract(Ragged.of([np.ones(2), np.ones(3)]), 8000)

    return run


def test_values_are_placed_by_name_in_whatever_order_they_come(extract):
    rows = extract(lambda signal, rate: {"b": 2, "a": 1} if len(signal) == 3 else {"a": 1, "b": 2})
    assert rows.tolist() == [[1, 2], [1, 2]]


@pytest.mark.parametrize(
    ("function", "told"),
    [
        (lambda signal, rate: None, "real numbers, but gave None"),
        (lambda signal, rate: ["loud"], "real numbers"),
        (lambda signal, rate: [1, [2, 3]], "real numbers"),
        (lambda signal, rate: {"a": 1j}, "real numbers"),
        (lambda signal, rate: {len(signal): 1}, "the same names"),
        (lambda signal, rate: [1e99], "finite numbers"),
    ],
)
def test_what_is_no_row_of_numbers_is_explained(extract, function, told):
    with pytest.raises(VocabloError, match=told):
        extract(function)


def test_a_parameter_that_the_classifier_refuses_is_named():
    classifier = External(path="sklearn.svm.SVC", parameters={"C": "-1"})
    with pytest.raises(VocabloError, match="SVC could not be trained: The 'C' parameter"):
        classifier.learn(np.eye(2), np.arange(2))
