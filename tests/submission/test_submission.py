"""Whatever shape an upload has, the same program is found in it, or the student is told why not."""

import io
import json
import re
import stat
import zipfile
from pathlib import PurePosixPath

import pytest
from helpers import assignment, edited, failures, reference

from autograder.errors import Ungradable
from autograder.grading.grade import grade
from autograder.grading.scope import Scope
from autograder.submission.submission import find_submission
from autograder.submission.uploads import Upload

A = assignment("checkpoint-a")
CLEAN = "# Café, by Zoë\n" + reference("checkpoint-a")
CODE = CLEAN.encode()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def zip_link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def notebook(*cells):
    """A cell that starts with `# ` is text."""
    kinds = ["markdown" if cell.startswith("# ") else "code" for cell in cells]
    listed = [
        {"cell_type": kind, "source": cell.splitlines(True), "outputs": ["x" * 300_000]}
        for kind, cell in zip(kinds, cells, strict=True)
    ]
    return json.dumps({"cells": listed}).encode()


def upload(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


SAME_PROGRAM = {
    "crlf": {"racko.py": CODE.replace(b"\n", b"\r\n")},
    "cr": {"racko.py": CODE.replace(b"\n", b"\r")},
    "bom": {"racko.py": CLEAN.encode("utf-8-sig")},
    "utf-16": {"racko.py": CLEAN.replace("\n", "\r\n").encode("utf-16")},
    "utf-16-be without a mark": {"racko.py": CLEAN.encode("utf-16-be")},
    "windows-1252": {"racko.py": CLEAN.encode("cp1252")},
    "in a folder": {"my work/week 8/racko.py": CODE},
    "in a zip": {"work.zip": zipped({"work/racko.py": CODE, "__MACOSX/work/._racko.py": b"\0"})},
    "in a Windows zip": {"WORK.ZIP": zipped({"work\\racko.py": CODE})},
    "beside litter": {
        "racko.py": CODE,
        "._racko.py": b"\0\5",
        ".venv/lib/racko.py": b"1",
        "env/pyvenv.cfg": b"",
        "env/a/b/c/d/e/f/g/h/i/j/k/l.py": b"",
        "notes.pdf": b"%PDF" + b"0" * 600_000,
    },
    "beside files named like the grader's": {
        "racko.py": CODE,
        "conftest.py": b"1/0",
        "pytest.ini": b"[pytest]\naddopts = --bad",
        "json.py": b"1/0",
    },
    "beside the untouched template": {"racko.py": A.template.read_bytes(), "mine/racko.py": CODE},
    "renamed, beside the template": {"racko.py": A.template.read_bytes(), "racko (1).py": CODE},
    "beside a damaged zip": {"racko.py": CODE, "backup.zip": b"PK\3\4"},
    "beside a link in a zip": {"a.zip": zipped({"racko.py": CODE, zip_link("x.py"): "/x/y.py"})},
    "beside an older notebook": {"main.py": CODE, "old.ipynb": notebook("def check_racko(r): 1")},
    "twice": {"a/racko.py": CODE, "b/racko.py": CODE},
}


@pytest.mark.parametrize("case", SAME_PROGRAM)
def test_the_clean_program_is_found(case, tmp_path):
    assert find_submission(A, upload(tmp_path, SAME_PROGRAM[case])).files == {"racko.py": CODE}


@pytest.mark.parametrize("name", ["Racko.py", "racko (1).py", "racko.py.txt", "main.py", "racko"])
def test_one_plausible_file_is_graded_and_named(name, tmp_path):
    others = {"check.py": b"print(1)", "test_mine.py": b"", "scratch.py": b"x = 1", "a.txt": b"hi"}
    submission = find_submission(A, upload(tmp_path, {name: CODE, **others}))
    assert submission.files == {"racko.py": CODE}
    assert submission.notes == [f"Graded {name}. The file should be named racko.py."]


REFUSED = {
    "nothing": ({}, "Expected the Python file racko.py, but nothing arrived"),
    "empty": ({"racko.py": b" \n"}, "racko.py is empty"),
    "pdf": ({"racko.pdf": b"%PDF-1.4"}, "what arrived is racko.pdf (a PDF)"),
    "renamed pdf": ({"racko.py": b"%PDF-1.4"}, "racko.py is a PDF"),
    "word": ({"racko.docx": zipped({"word/document.xml": ""})}, "racko.docx (a Word file)"),
    "rich text": ({"racko.py": rb"{\rtf1\ansi def"}, "rich text"),
    "notebook": ({"racko.ipynb": b'{\n "cells": []}'}, "racko.ipynb is a notebook with no code"),
    "many cells": (
        {"racko.ipynb": json.dumps({"cells": [{"cell_type": "raw"}] * 1001}).encode()},
        "limit of 1,000 cells",
    ),
    "damaged notebook": ({"racko.ipynb": b'{"cells": [7]}'}, "racko.ipynb is a damaged notebook"),
    "a thousand candidates": (
        {"a.zip": zipped({f"v{n}.py": b"#" * 40_000 for n in range(1000)})},
        "limit of 20,000,000 bytes",
    ),
    "binary": ({"racko.py": b"\x7fELF\0\1\2\3" * 9}, "racko.py is not text"),
    "several": (
        {"racko (1).py": CODE, "racko (2).py": CODE + b"#"},
        "Several files could be your racko.py: racko (1).py, racko (2).py",
    ),
    "two versions": ({"v1/racko.py": CODE, "v2/racko.py": b"1"}, "v1/racko.py, v2/racko.py"),
    "too large": ({"racko.py": b"#" * 600_000}, "limit of 500 kB"),
    "zip bomb": ({"a.zip": zipped({"racko.py": b"#" * 20_000_000})}, "limit of 500 kB"),
    "too many": ({"a.zip": zipped({f"{n}.txt": "" for n in range(1001)})}, "limit of 1,000 files"),
    "too deep": ({"a/" * 11 + "racko.py": CODE}, "limit of 10"),
    "zips in zips": ({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({})})})}, "2 levels"),
    "entry outside": ({"a.zip": zipped({"../racko.py": CODE})}, "points outside"),
    "absolute entry": ({"a.zip": zipped({"/racko.py": CODE})}, "points outside"),
    "link in a zip": ({"a.zip": zipped({zip_link("racko.py"): "/x/racko.py"})}, "points outside"),
    "damaged zip": ({"a.zip": zipped({"racko.py": CODE})[:500]}, "damaged"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_an_ungradable_upload_gets_one_message_and_every_test(case, tmp_path):
    files, message = REFUSED[case]
    sheet = grade(A, upload(tmp_path, files))
    assert message in sheet.problem
    assert (sheet.score, sheet.max_score) == (0, 100)


def test_a_link_to_the_reference_is_refused(tmp_path):
    (tmp_path / "racko.py").symlink_to(A.reference)
    with pytest.raises(Ungradable, match="points outside"):
        find_submission(A, tmp_path)


@pytest.mark.parametrize(
    "code", ["x = " + "(" * 500, "x = 1" + " + 1" * 100_000, "-" * 99_999 + "1"], ids=len
)
def test_code_nested_past_pythons_limit_does_not_topple_the_grader(code, tmp_path):
    assert (
        "nested past Python's limit"
        in grade(A, upload(tmp_path, {"racko.py": code.encode()})).problem
    )


def test_tabs_and_an_encoding_comment_cost_nothing(tmp_path):
    source = "# -*- coding: cp1252 -*-\n" + CLEAN.replace("    ", "\t")
    assert grade(A, upload(tmp_path, {"racko.py": source.encode("cp1252")})).score == 100


@pytest.mark.parametrize("path", [".", "racko.py"])
def test_helper_modules_and_data_come_along(path, tmp_path):
    source = edited(CLEAN, "return pile[-1]", "return top(pile)")
    files = {
        "racko.py": edited(source, "import sys", "import sys\nfrom piles import top").encode(),
        "piles.py": "from tools.ends import END\r\ndef top(p): return p[END]".encode("utf-16"),
        "tools/__init__.py": b"",
        "tools/ends.py": b"END = int(open('end.txt').read())",
        "end.txt": b"-1",
        "random.py": b"1/0",
    }
    assert grade(A, upload(tmp_path, files) / path).score == 100


def test_a_fault_in_a_helper_module_is_shown_with_its_line(tmp_path):
    files = {"racko.py": b"import piles\n" + CODE, "piles.py": b"x = 1\nprint 'top'\n"}
    assert "piles.py, line 2" in grade(A, upload(tmp_path, files)).problem


def test_an_unrelated_link_costs_nothing_and_is_never_read(tmp_path):
    upload(tmp_path, {"racko.py": CODE + b"NAME = 'notes.txt'"})
    for name in ("notes.txt", "old.py", "old.zip"):
        (tmp_path / name).symlink_to(A.reference)
    assert list(find_submission(A, tmp_path).files) == ["racko.py"]
    upload(tmp_path, {"racko.py": b"import old\n" + CODE})
    with pytest.raises(Ungradable, match="link old.py points outside"):
        find_submission(A, tmp_path)


@pytest.mark.parametrize(
    ("first_lines", "encoding", "word"),
    [
        ("# -*- coding: shift_jis -*-", "shift_jis", "表"),
        ("#!/usr/bin/python\n# vim: set fileencoding=koi8-r", "koi8-r", "да"),
        ("# coding: gbk\n# coding: utf-8", "gbk", "汉"),
        ("x = 1\n# coding: koi8-r", "utf-8", "да"),
        ("# coding: latin-1", "utf-8-sig", "é"),
        ("# coding: latin-1", "utf-16", "é"),
        ("# coding: utf-16", "utf-8", "é"),
        ("# coding: utf-8", "cp1252", "é"),
        ("# coding: zlib", "utf-8", "é"),
        ("# coding: no-such", "utf-8", "é"),
    ],
)
def test_an_encoding_comment_is_heeded_unless_it_is_plainly_wrong(
    first_lines, encoding, word, tmp_path
):
    source, names = f"{first_lines}\nWORD = '{word}'\n".encode(encoding), {}
    exec(find_submission(A, upload(tmp_path, {"racko.py": source})).files["racko.py"], names)
    assert names["WORD"] == word


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("print('да')".encode("cp1251"), True),
        ("print('é')".encode("cp1252"), True),
        ("# coding: cp1251\nprint('да')".encode("cp1251"), False),
        ("print('да')".encode("utf-16"), False),
        ("print('да')".encode(), False),
    ],
)
def test_the_student_is_told_when_an_encoding_is_assumed(source, told, tmp_path):
    found = find_submission(A, upload(tmp_path, {"racko.py": b"import aid", "aid.py": source}))
    assert ["aid.py isn't saved as UTF-8" in note for note in found.notes] == [True] * told


def test_a_data_file_with_an_accent_comes_out_of_a_zip_from_macos(tmp_path):
    data = zipped({"racko.py": "open('café.txt')", "caf__.txt": "1"})
    files = {"a.zip": data.replace(b"caf__", "café".encode())}
    assert find_submission(A, upload(tmp_path, files)).files["café.txt"] == b"1"


def test_each_of_many_helpers_is_read_once():
    texts = {f"h{n}.py": f"import h{n + 1}\n" for n in range(999)} | {"racko.py": "import h0"}
    opened = []

    def opener(name):
        return lambda: opened.append(name) or io.BytesIO(texts[name].encode())

    found = find_submission(A, [Upload(PurePosixPath(name), opener(name)) for name in texts])
    assert len(found.files) == 1000
    assert len(opened) < 2010  # its first bytes, then all of it


def test_what_arrived_and_was_not_used_is_listed(tmp_path):
    files = {"w/racko.py": b"import helpers", "w/Helpers.py": b"", "w/a/b.py": b"", "c.py": b""}
    unused = find_submission(A, upload(tmp_path, files)).unused
    assert sorted(unused) == ["../c.py", "Helpers.py", "a/b.py"]


@pytest.mark.parametrize("name", ["racko.ipynb", "Copy of Lab 8.ipynb", "racko.py"])
def test_a_notebooks_lines_are_named_by_their_cells(name, tmp_path):
    cells = ["# My work", "!pip install x \\\n  y", "\n%%time\nA = (7\n  % 4)"]
    found = find_submission(A, upload(tmp_path, {name: notebook(*cells)}))
    line = found.source().split("\n").index("  % 4)") + 1
    assert found.where("racko.py", line) == f"{name}, cell 3, line 4"
    assert f"line {found.line('racko.py', line)}" == "line 4 of cell 3"
    assert found.line_labels("racko.py")[line] == "3:4"
    assert found.where("other.py", 4) == "other.py, line 4"


def test_a_notebook_is_graded_and_not_the_copy_beside_it(tmp_path):
    files = {"racko.ipynb": notebook("A = 1"), "racko-Copy1.ipynb": notebook("A = 2")}
    assert "A = 1" in find_submission(A, upload(tmp_path, files)).source()


def test_a_notebook_may_start_with_any_of_its_keys(tmp_path):
    text = b'{"nbformat_minor": 5, ' + notebook("A = 1")[1:]
    assert find_submission(A, upload(tmp_path, {"racko.ipynb": text})).notebooks


def test_every_line_that_a_message_names_in_a_notebook_has_its_cell(tmp_path):
    cells = [
        "import random",
        "def check_racko(rack):\n    len = 0\n    return len(rack)",
        "def show_top_card():\n    return 1",
        "def get_top_card(deck):\n    return deck.sort()[-1]",
        "def add_card_to_discard(card, pile):\n    show_top_card(pile)",
        "input()",
    ]
    path = upload(
        tmp_path, {"racko.py": A.template.read_bytes(), "Untitled.ipynb": notebook(*cells)}
    )
    names = ("check_racko", "show_top_card", "get_top_card", "add_card_to_discard")
    sheet = grade(A, path, Scope(only=names, search=False))
    said = "\n".join([*sheet.notes, failures(sheet)])
    for words in (
        "Line 2 of cell 2 uses the name len",
        "than the tests give it (line 1 of cell 3)",
        "Line 2 of cell 4 uses a result",
        "which is on line 1 of cell 3",
    ):
        assert words in said
    assert not re.search(r"(?i)(?<!cell \d, )line \d+\b(?! of cell)", said)
