import numpy as np
import pandas as pd
import pytest

import vocablo
from support.voices import write_corpus
from support.workflow import Project
from vocablo.errors import VocabloError
from vocablo.features.base import Family


def table(path, **settings):
    return Family.from_config({"table": {"path": str(path), **settings}}, "features")


OWN = pd.DataFrame(
    {
        "id": ["007", "NA", "ñ"],
        "label": [1, 2, 3],
        "note": list("abc"),
        "x": [0.5, 1.5, 2.5],
        "y": 4,
    }
)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("numbered.csv", lambda path: OWN.to_csv(path)),
        ("excel.csv", lambda path: OWN.to_csv(path, sep=";", decimal=",", encoding="utf-8-sig")),
        ("points.csv", lambda path: OWN.to_csv(path, sep=";")),
        ("tabs.tsv", lambda path: OWN.to_csv(path, sep="\t", index=False)),
        ("plain.parquet", lambda path: OWN.to_parquet(path)),
        ("indexed.parquet", lambda path: OWN.set_index("id").to_parquet(path)),
    ],
)
def test_rows_are_found_by_id_without_labels_or_row_numbers(tmp_path, name, write):
    write(tmp_path / name)
    family = table(tmp_path / name)
    assert family.columns(8000) == ["x", "y"]
    assert family.rows(["ñ", "007", "NA"]).tolist() == [[2.5, 4], [0.5, 4], [1.5, 4]]
    assert table(tmp_path / name, use=["y"]).rows(["NA"]).tolist() == [[4]]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (b"", "cannot be read"),
        (b"id,x\n\xf1,1", "UTF-8"),
        (b"ID,x\na,1", "no column 'id'. Did you mean 'ID'"),
        (b"id,x\na,1\na,2\nb,3", "several rows with the id 'a'"),
        (b"id,x\na,1", "no row with the id 'b'"),
        (b"id,x\na,1\nb,1e99", "infinite value for 'b' in the column 'x'"),
        (b"id,label\na,1\nb,2", "no columns of numbers"),
    ],
)
def test_a_table_that_cannot_serve_is_explained(tmp_path, text, told):
    (tmp_path / "own.csv").write_bytes(text)
    with pytest.raises(VocabloError, match=told):
        table(tmp_path / "own.csv").rows(["a", "b"])


def test_text_among_numbers_is_undefined(tmp_path):
    (tmp_path / "own.csv").write_text("id;x\na;1,5\nb;--undefined--\nc;\nd;NA")
    rows = table(tmp_path / "own.csv").rows(list("abcd"))
    np.testing.assert_equal(rows[:, 0], [1.5, np.nan, np.nan, np.nan])


def test_a_model_is_evaluated_on_the_table_as_it_now_is(tmp_path):
    corpus, path = write_corpus(tmp_path / "corpus"), tmp_path / "own.csv"
    manifest = Project(tmp_path, corpus, models=[], extract=["duration"]).compute()
    own = manifest.table("corpus/manifest.parquet")[["id", "label"]].sample(frac=1, random_state=0)
    model = {"name": "own", "features": [{"table": {"path": str(path)}}], "classifier": "lda"}
    project = Project(tmp_path, corpus, models=[model])
    noise = np.random.default_rng(0).normal(0, 0.01, len(own))
    own.assign(x=pd.factorize(own.label)[0] + noise).to_csv(path)
    assert project.compute().accuracy("own") == 1
    own.assign(x=noise).to_csv(path)
    assert project.compute().accuracy("own") < 0.6
    with pytest.raises(VocabloError, match="evaluated, but not saved"):
        vocablo.load(project.results / "models" / "own")


def test_the_target_cannot_be_among_the_features(tmp_path):
    corpus = write_corpus(tmp_path / "corpus", takes=2) | {"pattern": "{speaker}/{label}_{ill}.wav"}
    OWN.assign(Ill=[0, 1, 0]).to_csv(tmp_path / "own.csv")
    settings = {"path": str(tmp_path / "own.csv")}
    model = {"name": "own", "features": [{"table": settings}], "classifier": "lda"}
    project = Project(tmp_path, corpus, models=[model], target="ill")
    with pytest.raises(VocabloError, match=r"'Ill' of .* is the target"):
        project.plan()
    settings["use"] = ["x"]
    assert "models/own" in project.plan().places
