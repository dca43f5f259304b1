from collections import Counter

import numpy as np
import pytest

from vocablo.training.dealing import inner_folds
from vocablo.training.protocols import (
    GivenSplit,
    NotMeasurable,
    RandomFolds,
    SpeakerDependent,
    SpeakerIndependent,
)


def columns(speakers, labels="ab", takes=1):
    rows = [(s, label) for s in speakers for label in labels for _ in range(takes)]
    speaker, label = np.array(rows, object).T
    return {"speaker": speaker, "label": label}


def held_out(protocol, table):
    return [sorted(set(table["speaker"][fold.test])) for fold in protocol.split(table)]


def test_up_to_ten_speakers_each_has_a_fold_in_code_point_order():
    assert held_out(SpeakerIndependent(), columns(["b", "É", "10", "Z", "9"])) == [
        [name] for name in ("10", "9", "Z", "b", "É")
    ]


def test_more_speakers_are_dealt_to_five_folds():
    table = columns("abcdefghijk")
    assert ["".join(f) for f in held_out(SpeakerIndependent(), table)] == [
        "afk",
        "bg",
        "ch",
        "di",
        "ej",
    ]
    assert len(SpeakerIndependent(folds="each").split(table)) == 11
    assert len(SpeakerIndependent(folds=3).split(table)) == 3


def test_folds_can_follow_a_metadata_column():
    table = columns("abcd") | {"accent": np.repeat(["x", "y"], 4)}
    assert held_out(SpeakerIndependent(group_by="accent"), table) == [["a", "b"], ["c", "d"]]


@pytest.mark.parametrize("takes", [2, 5, 7])
def test_each_speakers_takes_are_spread_over_five_folds(takes):
    table = columns("xyz", takes=takes)
    folds = SpeakerDependent().split(table)
    assert len(folds) == 5
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(6 * takes))
    for fold in folds:
        pairs = table["speaker"][fold.test] + table["label"][fold.test]
        assert np.unique(pairs, return_counts=True)[1].max() <= -(-takes // 5)


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(("labels", "takes"), [("abcde", 1), ("abcdefghij", 1), ("abcde", 2)])
def test_folds_do_not_line_up_with_labels_when_few_takes_are_repeated(labels, takes, seed):
    table = columns("ghijklmnopqrstuvwxyz", labels, takes)
    table = {name: np.append(values, values[-1]) for name, values in table.items()}
    for fold in SpeakerDependent(seed=seed).split(table):
        tested = Counter(table["label"][fold.test])
        assert tested.keys() == set(labels) and max(tested.values()) <= 4 * takes + 1
        assert len(set(table["speaker"][fold.test] + table["label"][fold.test])) == len(fold.test)
        assert set(table["speaker"][fold.train]) == set(table["speaker"])


def test_inner_folds_do_not_line_up_with_labels():
    speakers, targets = np.divmod(np.arange(18), 3)
    folds = inner_folds(speakers, targets, np.arange(18), new_speakers=False)
    assert [np.bincount(targets[fold.test]).tolist() for fold in folds] == [[2, 2, 2]] * 3


@pytest.mark.parametrize("takes", [7, 10])
def test_takes_that_spread_evenly_are_dealt_in_order(takes):
    for number, fold in enumerate(SpeakerDependent().split(columns("vwxyz", "abcd", takes))):
        assert fold.test.tolist() == list(range(number, 20 * takes, 5))


def test_random_folds_do_not_ask_who_spoke():
    named, unnamed = columns("vwxyz"), columns([""] * 5)
    found, expected = ([f.test.tolist() for f in RandomFolds().split(t)] for t in (named, unnamed))
    assert found == expected


def test_what_cannot_be_measured_says_why():
    with pytest.raises(NotMeasurable, match="no speaker repeats"):
        SpeakerDependent().split(columns("xyz"))
    with pytest.raises(NotMeasurable, match="only one speaker"):
        SpeakerIndependent().split(columns("x", takes=3))


def test_a_given_split_trains_on_train_rows_alone():
    (fold,) = GivenSplit().split({"split": np.array(["train", "dev", "Test", "training", ""])})
    assert (fold.train.tolist(), fold.test.tolist()) == ([0, 3], [2])


def test_inner_folds_keep_speakers_apart():
    speakers, targets = np.repeat(np.arange(7), 4), np.tile([0, 1], 14)
    folds = inner_folds(speakers, targets, np.arange(28), new_speakers=True)
    assert len(folds) == 3
    assert not any(set(speakers[fold.train]) & set(speakers[fold.test]) for fold in folds)
    assert inner_folds(np.zeros(3, int), np.arange(3), np.arange(3), new_speakers=True) == []
