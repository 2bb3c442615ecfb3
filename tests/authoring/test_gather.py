"""Which role and which name each of an instructor's files gets."""

import pytest
from drafting import DOUBLE, TEST, put

from autograder.authoring.draft import make_draft

RUNS = "def test_it():\n    os.system('python3 twice.py')\n"


@pytest.mark.parametrize(
    ("solution", "test", "template", "renamed", "provided"),
    [
        ("solution.py", TEST, {}, ["solution.py"], []),
        ("solution.py", RUNS, {}, ["solution.py"], []),
        ("solution.py", "def test_it(student): ...", {"twice.py": "..."}, ["solution.py"], []),
        ("solution.py", TEST, {"start.py": "..."}, ["solution.py", "start.py"], []),
        ("twice.py", TEST, {"start.py": "..."}, ["start.py"], []),
        ("twice.py", TEST, {"main.py": "import twice"}, [], ["main.py"]),
        ("twice.py", "import tools\n" + TEST, {"tools.py": "..."}, [], ["tools.py"]),
        ("twice.py", "def test_it(student): ...", {"units.py": "..."}, [], ["units.py"]),
    ],
)
def test_a_solution_and_its_template_take_the_name_that_the_tests_use(
    solution, test, template, renamed, provided, tmp_path
):
    solved = DOUBLE + "import units" if "units.py" in template else DOUBLE
    paths = put(tmp_path, {solution: solved, "t.py": test, **template})
    draft = make_draft("lab", paths[:1], paths[1:2], paths[2:])
    assert (draft.files, draft.provided) == (["twice.py"], provided)
    paths = [*draft.sources.solution.items(), *draft.sources.template.items()]
    assert [path.name for name, path in paths if name != path.name] == renamed
    assert bool(draft.stubs) == (list(template) == provided)


def test_tests_in_a_package_keep_it(tmp_path):
    paths = put(tmp_path, {"twice.py": DOUBLE, "tests/__init__.py": "", "tests/test_a.py": TEST})
    for tests in ([tmp_path / "tests"], paths[1:]):
        assert make_draft("lab", paths[:1], tests, []).tests == ["tests/test_a.py"]


def test_where_folders_overlap_a_file_belongs_to_the_nearest(tmp_path):
    files = ["tests/conftest.py", "tests/tools.py", "tests/a.txt", "start/twice.py", "start/b.csv"]
    put(tmp_path, {"twice.py": DOUBLE, "tests/t.py": TEST, **dict.fromkeys(files, "1")})
    put(tmp_path, dict.fromkeys(["env/pyvenv.cfg", "env/a.py", "start/Thumbs.db"], "1"))
    draft = make_draft("lab", [tmp_path], [tmp_path / "tests"], [tmp_path / "start"])
    assert (draft.files, draft.provided) == (["twice.py"], ["b.csv"])
    assert sorted(draft.package) == sorted([*files[:3], "tests/t.py"])
    draft = make_draft("lab", [tmp_path / "twice.py"], [tmp_path / "tests"], [tmp_path])
    assert draft.template["twice.py"] != DOUBLE.encode()


def test_a_file_stays_in_the_folder_that_the_tests_import_it_from(tmp_path):
    solution, test = put(tmp_path, {"src/twice.py": DOUBLE, "t.py": ""})
    for start, file in [("src.twice", "src/twice.py"), ("twice", "twice.py"), ("src", "src.py")]:
        test.write_text(TEST.replace("twice", start))
        assert make_draft("lab", [solution], [test], []).files == [file]


def test_hidden_data_in_the_templates_folder_is_not_handed_out(tmp_path):
    start = {"twice.py": "def double(n): ...", "tests/t.py": TEST, "tests/hidden_cases.txt": "8642"}
    put(tmp_path / "start", start)
    solution = put(tmp_path, {"twice.py": DOUBLE})
    draft = make_draft("lab", solution, [tmp_path / "start" / "tests"], [tmp_path / "start"])
    assert list(draft.template) == ["twice.py"]
    assert draft.package["tests/hidden_cases.txt"] == b"8642"


def test_a_package_may_be_named_only_in_a_string(tmp_path):
    test = "def test_it():\n    importlib.import_module('src.twice')"
    put(tmp_path, {"src/twice.py": DOUBLE, "t.py": test})
    assert make_draft("lab", [tmp_path / "src"], [tmp_path / "t.py"], []).files == ["src/twice.py"]


@pytest.mark.parametrize(
    ("folder", "opens", "name"),
    [
        ("tests", "'data/a.txt'", "t.py"),
        ("tests", "os.path.join('data', name)", "t.py"),
        ("tests", "'tests/data/a.txt'", "tests/t.py"),
        ("tests", "Path(__file__).parent / 'data' / 'a.txt'", "tests/t.py"),
        ("hidden", "'data/a.txt'", "hidden/t.py"),
    ],
)
def test_tests_run_from_where_they_name_their_data(folder, opens, name, tmp_path):
    put(tmp_path / folder, {"t.py": f"{TEST}    open({opens})", "data/a.txt": ""})
    solution = put(tmp_path, {"twice.py": DOUBLE})
    assert make_draft("lab", solution, [tmp_path / folder], []).tests == [name]
