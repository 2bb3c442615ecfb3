"""Plant a secret word in solutions, hidden tests and hidden data, and look for it afterwards."""

import json
import random
import re

import pytest
from drafting import DECORATORS, new_lab, notebook, put, unzipped
from helpers import kit_here, once

from autograder.authoring.draft import course_files, make_draft
from autograder.authoring.folders import fill_folder
from autograder.authoring.zips import handout_of
from autograder.course.assignment import Course
from autograder.errors import KitError
from autograder.results.sheet import Result

SECRET = "xyzzyplugh"
COMMENTS = [
    "# {}",
    "#{}",
    "### {}",
    "## {} ##",
    "# --- {} ---",
    '"""{}"""',
    "# // {}",
    "# <!-- {} -->",
]
SOLUTION_EDGES = [
    ("BEGIN SOLUTION", "END SOLUTION"),
    ("BEGIN SOLUTION NO PROMPT", "END SOLUTION"),
    ("BEGIN_SOLUTION", "END_SOLUTION"),
    ("START SOLUTION", "END SOLUTION"),
    ("SOLUTION BEGINS", "SOLUTION ENDS"),
    ("BEGIN ANSWER", "END ANSWER"),
]
HIDDEN_EDGES = ("BEGIN HIDDEN TESTS", "END HIDDEN TESTS")

# Ways for a hidden test to come by its answer: what it needs at the top of its file, the
# expression, and further files.
HIDDEN_ANSWERS = [
    ("", f"'{SECRET}'", {}),
    (f"WANTED = '{SECRET}'", "WANTED", {}),
    (f"TABLE = []\nfor word in ['{SECRET}']:\n    TABLE.append(word)", "TABLE[0]", {}),
    (f"# It is {SECRET}.\ndef wanted():\n    return '{SECRET}'", "wanted()", {}),
    ("import key", "key.LATE", {"key.py": f"LATE = '{SECRET}'"}),
    ("from both import EARLY, LATE\nEARLY", "LATE", {"both.py": f"EARLY = 1\nLATE = '{SECRET}'"}),
    ("", "open('data/final.txt').read()", {"data/final.txt": SECRET}),
    ("", "open(f'data/case{1}.out').read()", {"data/case1.out": SECRET}),
    ("import os", "open(os.path.join('data', 'z' + str(9))).read()", {"data/z9": SECRET}),
    ("import glob", "open(glob.glob('late/*')[0]).read()", {"late/1.txt": SECRET}),
    ("", "open('data/Hidden.csv').read()", {"data/Hidden.csv": SECRET}),
]

# It reports all that it can read, in the answer that each test will show.
SNOOP = """
import os
def everything():
    texts = []
    for top in (".", os.path.dirname(__file__)):
        for folder, _, names in os.walk(top):
            for name in names:
                with open(os.path.join(folder, name), errors="replace") as file:
                    texts += [word for word in file.read().split() if "plugh"[::-1] in word[::-1]]
    return " ".join(word for word in texts if "::" not in word)
def first(): return everything()
def second(): return everything()
def third(): return everything()
"""


def block(rng, edges, lines, indent=""):
    """Return some lines between markers of a random style and case."""
    comment = rng.choice(COMMENTS)
    case = rng.choice([str.upper, str.lower, str.title])
    begin, end = (comment.format(case(edge)) for edge in edges)
    return "".join(f"{indent}{line}\n" for line in [begin, *lines, end])


def function(rng, name, value, marked):
    """Return a function of the solution that has the secret in it."""
    lines = [f"note = '{SECRET}'", f"return '{value}'"]
    if not marked:
        return f"def {name}():\n" + "".join(f"    {line}  # {SECRET}\n" for line in lines)
    if rng.random() < 0.3:
        marker = rng.choice(["# SOLUTION", "#SOLUTION", "# SOLUTION NO PROMPT"])
        return f"def {name}():\n" + "".join(f"    {line}  {marker}\n" for line in lines)
    return f"def {name}():\n" + block(rng, rng.choice(SOLUTION_EDGES), lines, "    ")


def solution_files(rng):
    """Return the solution and any template, and `new`'s arguments for them."""
    kind = rng.choice(["marked", "marked", "notebook", "bare", "template"])
    marked = kind in ("marked", "notebook")
    values = {"first": "one", "second": "two", "third": SECRET}
    parts = [function(rng, name, value, marked) for name, value in values.items()]
    parts.append(block(rng, HIDDEN_EDGES, [f"assert third() == '{SECRET}'"]))
    if kind == "notebook":
        answer = function(rng, "second", "two", marked=False)
        parts[1] = {"source": answer, "metadata": {"nbgrader": {"solution": True}}}
        return {"lab.ipynb": notebook(*parts)}, "--solution lab.ipynb"
    files = {"lab.py": "\n".join(parts)}
    if kind != "template":
        return files, "--solution lab.py"
    stubs = "".join(f"def {name}(): ...\n" for name in values)
    strays = {
        "start/copy.txt": files["lab.py"],
        "start/old.py": parts[2],
        "start/hidden_cases.txt": SECRET,
        "start/notes.md": block(rng, rng.choice(SOLUTION_EDGES), [SECRET]),
        "start/demo.ipynb": notebook({"source": "third()", "outputs": [{"text": SECRET}]}),
    }
    files |= {"start/lab.py": stubs, **dict(rng.sample(sorted(strays.items()), 3))}
    return files, "--solution lab.py --template start"


def files_of_tests(rng):
    """Return two visible tests and a hidden one, with their helpers and data."""
    top, answer, files = rng.choice(HIDDEN_ANSWERS)
    opening = f"{DECORATORS}import lab\n"
    visible = "def test_first():\n    assert lab.first() == open('data/one.txt').read()\n"
    visible += "def test_second():\n    assert lab.second() == 'two'\n"
    hidden = f"def test_third():\n    # {SECRET}\n    assert lab.third() == {answer}\n"
    files = {"data/one.txt": "one", **files}
    if rng.random() < 0.3:
        files |= {"test_lab.py": opening + visible, "test_hidden.py": f"{opening}{top}\n{hidden}"}
    else:
        when = rng.choice(["hidden", "after_due_date", "after_published"])
        tests = rng.sample([visible, f"@visibility('{when}')\n{hidden}"], 2)
        files["test_lab.py"] = f"{opening}{top}\n" + "".join(tests)
    return {f"tests/{name}": text for name, text in files.items()}


def planted(seed):
    rng = random.Random(seed)
    files, arguments = solution_files(rng)
    return files | files_of_tests(rng), f"{arguments} --tests tests"


def leaks(files):
    return [name for name, content in files.items() if SECRET.encode() in content]


def handout_without_grading(folder, files, arguments):
    """Return all the course's files in the handout of a draft. This takes milliseconds."""
    put(folder, files)
    named = {flag: [folder / name] for flag, name in re.findall(r"--(\w+) (\S+)", arguments)}
    draft = make_draft("lab", named["solution"], named["tests"], named.get("template", []))
    fill_folder(folder / "course", course_files(draft))
    lab = Course.at(folder / "course").assignment("lab")
    handout = handout_of(lab, [Result("test_lab.py::test_first", "1", "", 1)])
    assert handout.has_check
    return handout.template | handout.readme | handout.package


def test_no_handout_has_the_secret(tmp_path):
    for seed in range(150):
        handout = handout_without_grading(tmp_path / str(seed), *planted(seed))
        assert leaks(handout) == [], seed
        assert b"def third" in handout["lab.py"], seed
        assert handout["data/one.txt"] == b"one", seed


def test_a_marker_that_cannot_be_cut_stops_the_command(tmp_path):
    for seed in range(40):
        rng = random.Random(seed)
        files, arguments = planted(seed)
        edges = rng.choice([*SOLUTION_EDGES, HIDDEN_EDGES])
        marked = "def test_more():\n" + block(rng, edges, [f"'{SECRET}'"], "    ")
        files["tests/test_lab.py"] += marked
        with pytest.raises(KitError, match="would get test_lab.py"):
            handout_without_grading(tmp_path / str(seed), files, arguments)


@pytest.mark.parametrize("seed", [once(8)])  # each takes several seconds
def test_no_zip_visible_result_or_slide_has_the_secret(seed, tmp_path):
    new_lab(tmp_path, *planted(seed))
    assert kit_here("build", "lab", cwd=tmp_path).returncode == 0
    assert leaks(unzipped((tmp_path / "lab-handout.zip").read_bytes())) == []
    assert leaks(unzipped((tmp_path / "lab-gradescope.zip").read_bytes()))

    only_hidden = "def first(): return 'one'\ndef second(): return 'two'\ndef third(): return ''"
    programs = {"amy": SNOOP, "ben": only_hidden}
    for name, source in programs.items():
        put(tmp_path, {f"class/{name}/lab.py": source})
        kit_here("grade", "lab", f"class/{name}", "--json", "results.json", cwd=tmp_path)
        results = json.loads((tmp_path / "results.json").read_text())
        if name == "ben":
            assert SECRET in json.dumps(results)
        results["tests"] = [test for test in results["tests"] if test["visibility"] == "visible"]
        assert len(results["tests"]) == 2
        assert SECRET not in json.dumps(results), name

    assert kit_here("class", "lab", "class", "--out", "out", cwd=tmp_path).returncode == 0
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])
    slides = [mistake["slide"] for mistake in data["mistakes"]]
    assert any(slides)
    assert SECRET not in json.dumps(slides)


@pytest.mark.parametrize(
    "writing",
    [
        "open('total.csv', 'w').write(open('sales.csv').read())",
        "OUT = 'total.csv'\nprint(*open('sales.csv'), file=open(OUT, mode='w'))\nprint(OUT)",
        "read_csv('sales.csv').sum().to_csv('total.csv')",
        "Path('total.csv').write_text(Path('sales.csv').read_text())",
        "rows = list(open('sales.csv'))\nopen('sales.csv', 'w')\nopen('total.csv', 'x')",
    ],
)
def test_a_file_that_the_solution_only_writes_is_not_handed_out(writing, tmp_path):
    put(tmp_path, {"lab.py": writing, "sales.csv": "1", "total.csv": SECRET})
    assert make_draft("lab", [tmp_path], [], []).provided == ["sales.csv"]
