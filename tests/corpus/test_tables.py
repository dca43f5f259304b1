"""Nothing in a table that looks meant for us is dropped or misread in silence."""

import os

import openpyxl
import pytest

from support.corpusfiles import listed, parts, put, triples

HEADER = ("path", "speaker", "label")
ROWS = [("1.wav", "ana", "x"), ("2.wav", "ana", "y"), ("3.wav", "ben", "x"), ("4.wav", "ben", "y")]


@pytest.fixture
def folder(tmp_path):
    return put(tmp_path / "audio", [path for path, _, _ in ROWS])


def read(folder, text, name="m.csv", **corpus):
    return listed(put(folder, {name: text}), manifest=name, **corpus)


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def read_book(folder, book, **corpus):
    book.save(folder / "m.xlsx")
    return listed(folder, manifest="m.xlsx", **corpus)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("start,duration", "1.5,0.75"),
        ("start,end,duration", "1.5,2.25,9"),
        ("offset,duration", "1.5,0.75"),
        ("onset,offset", "1.5,2.25"),
        ("tmin,tmax", "1.5,2.25"),
        ("start_ms,end_ms", "1500,2250"),
        ("Start (s),Duration (ms)", "1.5,750"),
        ("Begin Time (s),End Time (s)", "1.5,2.25"),
        ("Begin Time (s),Delta Time (s)", "1.5,0.75"),
        ("Begin Time (s),End Time (s),File Offset (s)", "61.5,62.25,1.5"),
        ("Begin Time - hh:mm:ss.ms,End Time - hh:mm:ss.ms", "00:00:01.500,00:00:02.250"),
        ("Begin Time - ss.msec,Duration - ss.msec", "1.5,0.75"),
        ("Begin Time - msec,End Time - msec", "1500,2250"),
    ],
)
def test_times_under_the_headers_that_programs_write(folder, header, cells):
    assert parts(read(folder, f"path,label,{header}\n1.wav,x,{cells}\n")) == [("", "x", 1.5, 2.25)]


def test_times_under_the_users_own_headers(folder):
    listing = read(folder, "path,label,t0 (ms),end\n1.wav,x,500,2\n", columns={"start": "t0 (ms)"})
    assert parts(listing) == [("", "x", 0.5, 2)]


@pytest.mark.parametrize(("header", "cells"), [("duration", "0.5"), ("onset,duration", "pl,0.5")])
def test_columns_that_only_describe_a_recording_cut_nothing(folder, header, cells):
    (item,) = read(folder, f"path,label,{header}\n1.wav,x,{cells}\n").recordings
    assert (item.start, item.end, item.metadata["corpus_duration"]) == (None, None, "0.5")


@pytest.mark.parametrize("header", ["Speeker", "speaker code", "start_sample"])
def test_a_column_that_is_nearly_ours_is_named(folder, header):
    assert f"'{header}'" in read(folder, f"path,label,{header}\n1.wav,x,1\n").notes[0]


def test_every_sheet_is_read_or_named(folder):
    turned = [row[::-1] for row in (HEADER, *ROWS[2:])]
    people = [("speaker", "sex"), ("ana", "f"), ("ben", "m")]
    book = workbook(Train=[HEADER, *ROWS[:2]], Test=turned, People=people, Old=[HEADER])
    book["Old"].sheet_state = "hidden"
    listing = read_book(folder, book, speakers="m.xlsx")
    assert triples(listing) == ROWS
    assert listing.recordings[3].metadata == {"split": "test", "sex": "m"}
    assert "'People'" in listing.notes[1] and "'Old' of m.xlsx is not read" in listing.notes[2]


def test_a_merged_cell_holds_for_its_rows_alone(folder):
    book = workbook(All=[HEADER, *ROWS[:2], ("3.wav", None, "x"), ROWS[3]])
    book["All"].merge_cells("B2:B3")
    assert triples(read_book(folder, book)) == [*ROWS[:2], ROWS[3]]


@pytest.mark.parametrize("error", ["#N/A", "#REF!", "#DIV/0!", "#¡VALOR!"])
@pytest.mark.parametrize("column", range(1, 5))
def test_a_spreadsheets_error_is_no_value(folder, column, error):
    bad = ["3.wav", "ben", "x", "0", "1", ""]
    bad[column] = error
    rows = [(*HEADER, "start", "end", "age"), (*ROWS[0], "0", "1", error), bad]
    text = "\n".join(map(",".join, rows))
    for listing in (read_book(folder, workbook(All=rows)), read(folder, text)):
        assert [(item.path, item.metadata) for item in listing.recordings] == [
            ("1.wav", {"age": ""})
        ]
        assert [error in why for _, why in listing.rejected] == [True]


@pytest.mark.parametrize(
    ("cells", "texts"),
    [
        (['"Hola," dijo.', 'Dijo "no"'], ['"Hola," dijo.', 'Dijo "no"']),
        (['"Opened', 'and closed"'], ['"Opened', 'and closed"']),
        (['"Say ""no"""', '"a"'], ['Say "no"', "a"]),
        (['"Two\nlines"', '"a\ttab"'], ["Two\nlines", "a\ttab"]),
    ],
)
def test_quotation_marks_in_tsv(folder, cells, texts):
    text = "path\tlabel\tprompt\n1.wav\tx\t{}\n2.wav\ty\t{}\n".format(*cells)
    assert [item.metadata["prompt"] for item in read(folder, text, "m.tsv").recordings] == texts


def test_a_namesake_in_the_working_directory_is_named_and_can_be_chosen(folder, monkeypatch):
    monkeypatch.chdir(put(folder.parent, {"m.csv": "path,label\n1.wav,outer\n"}))
    listing = read(folder, "path,label\n1.wav,inner\n")
    assert (
        listing.recordings[0].label == "inner" and str(folder.parent / "m.csv") in listing.notes[0]
    )
    assert listed(folder, manifest="./m.csv").recordings[0].label == "outer"


def test_a_manifest_needs_only_the_folders_that_it_names(folder, monkeypatch):
    put(folder, ["Used/a.wav", "Used/b.wav", "private/c.wav"])
    looked_at = []
    for name in ("scandir", "listdir"):
        call = getattr(os, name)
        monkeypatch.setattr(os, name, lambda path, call=call: looked_at.append(path) or call(path))
    listing = read(folder, "path,label\nused/A.wav,x\n")
    assert (triples(listing), listing.unmatched) == ([("Used/a.wav", "", "x")], ["Used/b.wav"])
    assert looked_at == [folder, folder / "Used"] and "'Used/b.wav'" in listing.all_notes[0]
