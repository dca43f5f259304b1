"""Folds for labels that belong to speakers, for repeats, and for a transfer between groups."""

import numpy as np
import pytest
from sklearn.model_selection import StratifiedGroupKFold

from vocablo.corpus.kinship import SAME_SPEAKER, SAME_TAKE
from vocablo.corpus.target import labels_belong_to_speakers
from vocablo.errors import VocabloError
from vocablo.training.dealing import inner_folds
from vocablo.training.protocols import (
    NotMeasurable,
    Protocol,
    SpeakerDependent,
    SpeakerIndependent,
    Transfer,
)


def table(**columns):
    return {name: np.array(list(values), object) for name, values in columns.items()}


def study(people, every, takes=2):
    numbers = np.repeat(np.arange(people), takes)
    labels = np.where(numbers % every, "control", "patient").tolist()
    return table(speaker=(f"p{number:02}" for number in numbers), label=labels)


def sides(protocol, columns):
    return [
        tuple("".join(sorted(set(columns["speaker"][rows]))) for rows in (fold.train, fold.test))
        for fold in protocol.split(columns)
    ]


@pytest.mark.parametrize(
    ("speakers", "labels", "belong"),
    [
        ("aabbcc", "xxxxyy", True),
        ("abcdefghijj", "xxxxxyyyyxy", True),
        ("aabbcc", "xyxyxy", False),
        ("abc", "xxx", False),
        ("abc", "xyz", False),
        ([""] * 4, "xxyy", False),
    ],
)
def test_which_labels_belong_to_speakers(speakers, labels, belong):
    assert labels_belong_to_speakers(speakers, labels) is belong


@pytest.mark.parametrize("seed", [0, 1])
def test_every_fifth_participant_is_spread_as_scikit_learn_spreads_them(seed):
    columns = study(50, 5)
    labels, speakers = columns["label"], columns["speaker"]
    ours = SpeakerIndependent(seed=seed).split(columns)
    theirs = StratifiedGroupKFold(5).split(labels, labels, speakers)
    assert [sorted(labels[fold.test]) for fold in ours] == [sorted(labels[t]) for _, t in theirs]
    assert not any(set(speakers[fold.train]) & set(speakers[fold.test]) for fold in ours)


def test_a_small_study_has_both_labels_in_every_fold():
    columns = study(9, 3)
    folds = SpeakerIndependent().split(columns)
    assert [list(columns["label"][fold.test]).count("patient") for fold in folds] == [2, 2, 2]


def test_inner_folds_are_balanced_too():
    speakers = np.repeat(np.arange(18), 2)
    targets = (speakers % 3 == 0).astype(int)
    folds = inner_folds(speakers, targets, np.arange(36), new_speakers=True)
    assert [np.bincount(targets[fold.test]).tolist() for fold in folds] == [[8, 4]] * 3
    assert not any(set(speakers[fold.train]) & set(speakers[fold.test]) for fold in folds)


@pytest.mark.parametrize("kind", [SpeakerIndependent, SpeakerDependent])
def test_each_repeat_is_the_run_with_its_seed_and_keeps_copies_together(kind):
    columns = study(20, 4, takes=6)
    columns[SAME_TAKE] = np.array(["000" if row == 50 else f"{row:03}" for row in range(120)])
    folds = kind(repeats=4).split(columns)
    assert len({fold.test.tobytes() for fold in folds}) == len(folds) > 12
    for seed in range(4):
        tests = [fold.test.tolist() for fold in folds if fold.repeat == seed]
        assert tests == [fold.test.tolist() for fold in kind(seed=seed).split(columns)]
        assert sorted(np.concatenate(tests)) == list(range(120))
        assert all((0 in test) == (50 in test) for test in tests)


def test_folds_that_cannot_differ_are_not_repeated():
    assert len(SpeakerIndependent(repeats=5).split(table(speaker="aabbcc", label="xy" * 3))) == 3


def test_a_transfer_trains_on_one_group_and_tests_on_another():
    columns = table(speaker="abcde", label="xxxxx", age=["old", "young", "mid", "", "young"])
    assert sides(Transfer(column="age", test=("young",), train=("old",)), columns) == [("a", "be")]
    assert sides(Transfer(column="age", test=("young",)), columns) == [("ac", "be")]


def test_a_transfer_never_trains_on_a_tested_speaker():
    columns = table(speaker="abcABd", label="xxxxxx", microphone="111222")
    columns[SAME_SPEAKER] = np.array(list("abcabd"), object)
    transfer = Transfer(column="microphone", test=("2",))
    assert sides(transfer, columns) == [("bc", "A"), ("ac", "B"), ("abc", "d")]
    with pytest.raises(NotMeasurable, match="nothing is left to train on"):
        transfer.split(table(speaker="aa", label="xx", microphone="12"))


def test_with_no_speakers_a_transfer_still_leaves_copies_out():
    columns = table(speaker=[""] * 4, label="xxxx", room="1122", **{SAME_TAKE: "abbc"})
    (fold,) = Transfer(column="room", test=("2",)).split(columns)
    assert (fold.train.tolist(), fold.test.tolist()) == ([0], [2, 3])


@pytest.mark.parametrize("name", ["a.b", "../up", "Big", "given_split", "saved_model", "all", ""])
def test_a_transfers_name_is_safe_as_a_file_and_a_key(name):
    with pytest.raises(VocabloError, match=r"transfer\.name"):
        Protocol.from_config({"transfer": {"name": name, "column": "c", "test": "x"}}, "protocols")
