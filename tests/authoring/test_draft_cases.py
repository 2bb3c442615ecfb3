"""`new` records the transcripts that a written test takes."""

import pytest
from drafting import new_lab, run_new

FILES = {
    "double.py": 'print("Twice:", 2 * int(input("Number: ")))\n',
    "test_double.py": "def test_program(student, transcript):\n    student.replay(transcript)\n",
    "seven.in": "7\n",
}
COMMAND = "--solution double.py --tests test_double.py"


@pytest.mark.parametrize("more", ["seven.in", "--examples seven.in"])
def test_a_file_of_typed_input_becomes_a_transcript(more, tmp_path):
    lab = new_lab(tmp_path, FILES, f"{COMMAND} {more}")
    assert [transcript.name for transcript in lab.transcripts] == ["seven"]
    assert (lab.sample_io / "seven.out").read_text() == "Number: Twice: 14\n"


@pytest.mark.parametrize(
    ("more", "words"), [("", "sample.in"), ("seven.in seven.out", "not what the solution prints")]
)
def test_a_missing_or_wrong_transcript_is_named(more, words, tmp_path):
    done = run_new(tmp_path, {**FILES, "seven.out": "15"}, f"{COMMAND} {more}")
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr
