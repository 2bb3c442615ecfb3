"""Reading class downloads. No student code runs here."""

import base64
import io
import stat
import zipfile

import pytest
from helpers import assignment, reference

from autograder.classroom.downloads import layouts
from autograder.classroom.downloads.export import read_export
from autograder.classroom.downloads.roster import Person
from autograder.cli import make_parser
from autograder.errors import KitError

METADATA = f"""---
submission_1:
  :history:
  - :submitters: &1
    - :name: Zoë Example
      :sid: 00123
      :email: zoe@example.edu
    - !ruby/hash:ActiveSupport::HashWithIndifferentAccess
      name: !binary |-
        {base64.b64encode("José Sample".encode()).decode()}
      sid:
      email: ~
    :results: {{output: !binary "/w==", tests: [{{name: x}}]}}
  :submitters: *1
  :created_at: 2030-01-02 03:04:05.000000000 Z
submission_2:
  :submitters:
  - {{":name": 'No', ":sid": '7'}}
  :created_at: !ruby/object:ActiveSupport::TimeWithZone
    utc: 2030-01-02 03:04:05.000000000 Z
submission_3:
  :submitters:
  - :name: 'No'
submission_4:
  :submitters:
  - :name: Absent Example
"""


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def read(path, layout=None):
    return read_export(assignment("checkpoint-a"), path, path / "out", layout)


def found(export):
    return {e.label: e.submission.source() if e.submission else e.mistake for e in export.entries}


@pytest.fixture(params=["folder", "wrapped", "plain.zip", "wrapped.zip"])
def download(request, tmp_path, write):
    """The same files in each packaging, with litter."""

    def pack(files):
        top = "Export 1/" if "wrapped" in request.param else ""
        files = {top + name: content for name, content in files.items()}
        litter = {"__MACOSX/x/._racko.py": "", ".DS_Store": "", top + "Thumbs.db": ""}
        return write(tmp_path / request.param, files | litter)

    return pack


def test_gradescope(download):
    files = {f"submission_{n}/racko.py": f"x = {n}" for n in (1, 2, 3, 5)}
    export = read(download({**files, "submission_metadata.yml": METADATA}))
    assert found(export) == {
        "Absent Example": "Nothing uploaded",
        "No (submission_2)": "x = 2",
        "No (submission_3)": "x = 3",
        "submission_5": "x = 5",
        "Zoë Example & José Sample": "x = 1",
    }
    group = export.entries[-1]
    zoe = Person("Zoë Example", "00123", "zoe@example.edu")
    assert group.people == [zoe, Person("José Sample")]
    assert group.submitted.startswith("2030-01-02 03:04:05")
    assert [e.id for e in export.entries if e.remark] == ["submission_4", "submission_5"]
    assert not export.warnings


def test_canvas(download):
    files = {
        "exampleann_LATE_1001_5001_racko-1.py": "import my_cards",
        "exampleann_LATE_1001_5002_my_cards-2.py": "x = 0",
        "team_1_1002_9000_racko.py": "x = 'old'",
        "team_1_1002_10000_racko-1.py": "x = 'new'",
        "samplebo_1003_5005_work.zip": zipped({"lab/racko.py": "x = 3"}),
        "samplebo_1004_5006_racko.pdf": "%PDF",
        "samplecy_1005_text.html": "<p>Sorry</p>",
    }
    export = read(download(files))
    assert found(export) == {
        "exampleann": "import my_cards",
        "samplebo (samplebo_1003)": "x = 3",
        "samplebo (samplebo_1004)": "Wrong file",
        "samplecy": "Wrong file",
        "team_1": "x = 'new'",
    }
    assert [entry.late for entry in export.entries] == [True, False, False, False, False]
    assert export.entries[-1].people == [Person("team_1", "1002")]
    assert sorted(export.entries[0].submission.files) == ["my_cards.py", "racko.py"]
    assert not export.entries[0].submission.notes


def test_a_folder_file_or_zip_for_each_student(download):
    files = {
        "Ann Example/src/racko.py": "x = 1",
        "bo.py": "import cy",
        "cy.py": "x = 3",
        "cy.zip": zipped({"racko.py": "x = 4"}),
        "Dee\u0301.ipynb": '{"cells": []}',
        "roster.csv": "",
    }
    export = read(download(files))
    assert found(export) == {
        "Ann Example": "x = 1",
        "bo": "import cy",
        "cy (cy.py)": "x = 3",
        "cy (cy.zip)": "x = 4",
        "Deé": "Wrong file",
    }
    assert list(export.entries[1].submission.files) == ["racko.py"], "cy.py is somebody else's"
    assert export.warnings == ["Not taken for any student's work: roster.csv."]


@pytest.mark.parametrize(
    "name",
    [
        "exampleann_1001_5001_racko.py",
        "Ann Example_4821_assignsubmission_file/src/racko.py",
        "Lab_1_aex_attempt_2030-10-05-14-03-22_racko.py",
        "101-900 - Ann Example - Oct 5, 2030 203 PM/main.py",
    ],
)
def test_a_systems_download_of_one(download, name):
    export = read(download({name: "x = 1"}))
    assert export.layout != "plain"
    assert list(found(export).values()) == ["x = 1"]


def test_anonymous_canvas(download):
    files = {
        "anon_aB3xZ_99001_racko.py": "import cards",
        "anon_aB3xZ_99002_cards.py": "",
        "LATE_anon_12345_99003_racko-1.py": "x = 2",
        "anon_Ab3Xz_99004_racko.py": "x = 3",
    }
    export = read(download(files))
    assert found(export) == {
        "anon_12345": "x = 2",
        "anon_aB3xZ": "import cards",
        "anon_Ab3Xz": "x = 3",
    }
    assert [(entry.late, entry.returned_as) for entry in export.entries[::2]] == [
        (True, "anon_12345_99003"),
        (False, "anon_aB3xZ_99001"),
    ]


def test_moodle_without_folders(download):
    files = {
        "Participant_1_assignsubmission_file_racko.py": "import my_cards",
        "Participant_1_assignsubmission_file_my_cards.py": "",
        "Participant_1_assignsubmission_onlinetext_onlinetext.html": "",
        "Participant_2_assignsubmission_onlinetext_onlinetext.html": "",
    }
    export = read(download(files))
    assert list(found(export).values()) == ["import my_cards", "Wrong file"]
    assert sorted(export.entries[0].submission.files) == ["my_cards.py", "racko.py"]


def test_blackboards_receipt_knows_a_mangled_name(download):
    start = "Lab_1_a_ex_attempt_2030-10-05-14-03-22"
    receipt = "Name: Ann (Annie) Example (a_ex)\r\nComments:\r\nName: Bo (bo)\r\n\r\nFiles:\r\n"
    receipt += f"\tOriginal filename: racko.py\r\n\tFilename: {start}_ra2ko.py\r\n"
    receipt += "\tOriginal filename: cards.py\r\n\tFilename: a81f.py\r\n"
    files = {f"{start}.txt": receipt, f"{start}_ra2ko.py": "import cards", "a81f.py": ""}
    files["Lab_1_bo_attempt_2030-10-05-14-03-22_racko.py"] = "x = 2"
    files["Lab_1_cy_attempt_2030-10-05-14-03-22.txt"] = "Name: Cy Sample (cy)\n"
    export = read(download(files))
    assert [(entry.people, entry.mistake) for entry in export.entries] == [
        ([Person("Ann (Annie) Example", "a_ex")], ""),
        ([Person("bo", "bo")], ""),
        ([Person("Cy Sample", "cy")], "Nothing uploaded"),
    ]
    assert sorted(export.entries[0].submission.files) == ["cards.py", "racko.py"]
    assert not export.warnings


def test_brightspace_goes_by_the_time_and_not_the_alphabet(download):
    files = {
        "1-9 - Ann Example-Sample - Oct 9, 2030 959 AM - racko.py": "x = 'old'",
        "1-9 - Ann Example-Sample - Oct 10, 2030 1205 AM - racko.py": "x = 'older'",
        "1-9 - Ann Example-Sample - Oct 10, 2030 1205 PM - racko.py": "x = 'new'",
        "1-9 - Ann Example-Sample - 11 October 2030 1405 - notes - final.pdf": "%PDF",
    }
    [entry] = read(download(files)).entries
    assert (entry.submission.source(), entry.submitted) == ("x = 'new'", "2030-10-10 12:05")
    assert entry.remark == "Of 4 attempts, the last that holds a program is graded."


def test_brightspace_may_leave_out_the_space_after_the_name(download):
    files = {
        "1-9 - Ann Lee- Oct 5, 2030 203 PM - racko.py": "x = 'new'",
        "1-9 - Ann Lee- Oct 5, 2030 1103 AM - racko.py": "x = 'old'",
        "2-9 - Bo Jones-Smith- Oct 4, 2030 203 PM/racko.py": "x = 2",
    }
    export = read(download(files))
    assert found(export) == {"Ann Lee": "x = 'new'", "Bo Jones-Smith": "x = 2"}
    assert export.entries[0].submitted == "2030-10-05 14:03"


@pytest.mark.parametrize("separator", ["/", "_/", "_"])
def test_moodles_default_group_has_no_number(download, separator):
    owners = {"Default group": "x = 1", "Team 1_77": "x = 2"}
    files = {f"{who}_assignsubmission_file{separator}racko.py": x for who, x in owners.items()}
    export = read(download(files))
    assert found(export) == {"Default group": "x = 1", "Team 1": "x = 2"}
    assert [entry.id for entry in export.entries] == list(owners)
    assert not export.warnings


def test_a_new_layout_is_one_line(download, request):
    hub = layouts.Layout("hub", r"(?P<name>.+) #(?P<user>[0-9]+) - (?P<file>.+)")
    layouts.LAYOUTS.insert(0, hub)
    request.addfinalizer(lambda: layouts.LAYOUTS.remove(hub))
    export = read(download({"Ann #7 - racko.py": "import cards", "Ann #7 - cards.py": ""}))
    [entry] = export.entries
    assert (export.layout, entry.people) == ("hub", [Person("Ann", "7")])
    assert sorted(entry.submission.files) == ["cards.py", "racko.py"]
    options = make_parser(["class"]).parse_args(["class", "a", "b", "--out=c", "--layout=hub"])
    assert options.layout == "hub"


def test_names_that_only_look_like_canvas(download):
    names = ["CS_115_01_alice", "CS_115_01_bob", "CS_115_02_carol"]
    path = download({f"{name}.py": "x = 1" for name in names})
    export = read(path)
    assert list(found(export)) == names
    assert "--layout canvas" in export.warnings[0]
    assert (len(read(path, "canvas").entries), read(path, "plain").warnings) == (1, [])


@pytest.mark.parametrize(
    "names",
    [
        ["cs_115_1_alice.py", "cs_115_2_bob.py"],
        ["ann_2030_10_racko.py", "bo_2030_10_racko.py"],
        ["lab_1_2_ann.py", "bo.py", "cy.py"],
        ["a_1001_5001_racko.py", "Bo_4821_assignsubmission_file/racko.py"],
    ],
)
def test_a_doubtful_layout_asks_for_the_flag(tmp_path, write, names):
    write(tmp_path, dict.fromkeys(names, "x = 1"))
    with pytest.raises(KitError, match="in doubt.*--layout plain"):
        read(tmp_path)
    assert len(read(tmp_path, "plain").entries) == len(names)


def test_a_class_of_one(download):
    assert found(read(download({"ann/racko.py": "x = 1"}))) == {"ann": "x = 1"}


def test_bad_zip_entries_cost_only_their_owner(tmp_path, write):
    link = zipfile.ZipInfo("top/link/racko.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    files = {
        "top/good/racko.py": "x = 1",
        "top/climbs/../../../escaped.py": "x = 2",
        link: "../good/racko.py",
        "top/huge/racko.py": "#" * 5_000_000,
        "top/damaged.zip": "PK",
        "top/empty/": "",
        "../nobody.py": "",
    }
    export = read(write(tmp_path / "class.zip", files))
    assert found(export) == {
        "climbs": "Upload past a limit",
        "damaged": "Wrong file",
        "empty": "Nothing uploaded",
        "good": "x = 1",
        "huge": "Upload past a limit",
        "link": "Upload past a limit",
    }
    assert "../nobody.py" in export.warnings[0]
    assert [path.name for path in tmp_path.iterdir()] == ["class.zip"]


def test_links_are_not_followed_and_results_are_nobody(tmp_path, write):
    write(tmp_path, {"good/racko.py": "x = 1", "inner/a.txt": "", "out/grades.csv": ""})
    (tmp_path / "inner/racko.py").symlink_to(tmp_path / "good/racko.py")
    (tmp_path / "file.py").symlink_to(tmp_path / "good/racko.py")
    (tmp_path / "folder").symlink_to(tmp_path / "good")
    assert found(read(tmp_path)) == {
        "file": "Wrong file",
        "folder": "Wrong file",
        "good": "x = 1",
        "inner": "Upload past a limit",
    }


def test_accents_in_a_zip_that_does_not_declare_utf8(tmp_path):
    data = zipped({"Zo__/racko.py": "x = 1"}).replace(b"Zo__", "Zoë".encode())
    (tmp_path / "class.zip").write_bytes(data)
    assert found(read(tmp_path / "class.zip")) == {"Zoë": "x = 1"}


@pytest.mark.parametrize(
    ("files", "target", "said"),
    [
        ({}, "missing", "There is no file or folder"),
        ({"a.zip": "PK"}, "a.zip", "not a folder or a complete zip"),
        ({"a.py": "x = 1"}, "a.py", "not a folder or a complete zip"),
        ({}, "", "Found no student's racko.py"),
        ({"a/b.pdf": "%PDF", "c.txt": ""}, "", "Found no student's racko.py"),
        ({"racko.py": "x = 1", "cards.py": "x = 2"}, "", "looks like one submission"),
        ({"submission_metadata.yml": "a:\n  b: [\n"}, "", "damaged at line 3"),
        ({"submission_metadata.yml": "- a"}, "", "damaged"),
    ],
)
def test_a_wrong_export_is_explained(tmp_path, write, files, target, said):
    with pytest.raises(KitError, match=said):
        read(write(tmp_path, files) / target)


def test_numbers_in_a_files_name_are_not_canvas_ids(tmp_path, write):
    names = ["ada_812_45678_20301234", "bo_7_45679_lab_2030_1005", "team_1_9000_45680"]
    names += ["cy_9001_45681", "di_9002_45682"]
    export = read(write(tmp_path, {f"{name}_racko.py": "x = 1" for name in names}))
    ids = {entry.label: entry.people[0].id for entry in export.entries}
    assert ids == {"ada": "812", "bo": "7", "team_1": "9000", "cy": "9001", "di": "9002"}


def test_a_year_in_a_groups_name_is_not_brightspaces_date(tmp_path, write):
    name = "4-9 - Lab 2 - Class of 2030 - Ann Lee - Oct 5, 2030 101 PM/racko.py"
    [entry] = read(write(tmp_path, {name: "x = 1"})).entries
    assert (entry.label, entry.submitted) == ("Lab 2 - Class of 2030 - Ann Lee", "2030-10-05 13:01")


def test_a_helper_handed_in_afterwards_is_not_the_program(tmp_path, write):
    start, program = "4-9 - Ann Lee - Oct 5, 2030", reference("checkpoint-a")
    files = {f"{start} 101 PM/mine.py": program, f"{start} 102 PM/tools.py": "def aid(): pass"}
    [entry] = read(write(tmp_path, files)).entries
    assert (entry.submission.source(), entry.submitted) == (program, "2030-10-05 13:01")


@pytest.mark.parametrize("name", ["section 1", "section 1.zip"])
def test_a_download_inside_the_folder_is_not_a_student(tmp_path, write, name):
    write(tmp_path, {"ann/lab_1_2_racko.py": "x = 1", "ann/lab_2_3_notes.txt": ""})
    assert len(read(write(tmp_path, {"bo.py": "x = 1"})).entries) == 2
    write(tmp_path / name, {"cy_1001_5001_racko.py": "x = 1", "di_1002_5002_racko.py": "x = 1"})
    with pytest.raises(KitError, match=f"{name} looks like a whole download"):
        read(tmp_path)
    assert len(read(tmp_path, "plain").entries) == 3
