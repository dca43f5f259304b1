import numpy as np
import pytest

from vocablo.training.dealing import inner_folds
from vocablo.training.protocols import (
    GivenSplit,
    NotMeasurable,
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
