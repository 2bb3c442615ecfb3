"""`racko-kit init`"""

from drafting import put
from helpers import ROOT, kit, kit_here, run


def test_init_makes_a_course_with_its_own_secrets(tmp_path):
    assert kit_here("init", "mine", cwd=tmp_path).returncode == 0
    secret = "autograder/assignments/checkpoint_c/secret.txt"
    assert (tmp_path / "mine" / secret).read_text() != (ROOT / secret).read_text()
    assert (
        f"From the course in {tmp_path / 'mine'}"
        in kit("list", cwd=tmp_path / "mine/reference").stdout
    )


def test_git_gets_the_course_and_no_zips_names_or_grades(tmp_path):
    assert run("git", "init", tmp_path).returncode == 0
    assert kit_here("init", tmp_path, "--empty").returncode == 0
    material = ["template/a/grades.csv", "sample_io/a/b.in", "autograder/assignments/a/b.zip"]
    others = [
        "a-gradescope.zip",
        "submissions.zip",
        "week1/grades.csv",
        "amy/racko.py",
        "marks.csv",
    ]
    put(tmp_path, dict.fromkeys([*material, *others, "reference/a/__pycache__/b.pyc"], ""))
    listed = run("git", "-C", tmp_path, "ls-files", "--others", "--exclude-standard").stdout.split()
    kept = [name for name in listed if not name.endswith(".gitkeep")]
    assert sorted(kept) == sorted([*material, ".gitignore", ".racko-kit/written.json", "README.md"])
