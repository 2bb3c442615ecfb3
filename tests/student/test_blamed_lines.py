"""Wrong output is traced to the line that made it."""

from helpers import failure_of, student_of

from autograder.tracing.annotate import add_evidence


def test_wrong_output_is_traced_to_the_line_that_printed_or_wrote_it():
    source = """\
import csv, pathlib
if __name__ == "__main__":
    input("bad ")
    print("Count:", 3)
    print("bad")
    print("Avrage:", 2.5)
    print("end")
    with open("a.txt", "a", newline="") as out:
        out.write("Ada ")
        print(12, file=out)
        csv.writer(out).writerows([["x", 1], ["y", 2]])
        out.writelines(["end"])
    for n in "12":
        open("b.txt", "w").write(n)
    pathlib.Path("c.txt").write_text("c")
    open("d.txt", "w")
"""
    with student_of(source) as student:
        student.give({"a.txt": "old\n"})
        for check, *wanted, line in [
            ("expect_not_printed", "bad", 5),
            ("expect_printed", "Count", 4, 4),
            ("expect_printed", "Average:", 6),
            ("expect_printed", "Goodbye", 7),
            ("expect_file", "a.txt", "old\nBo 12\n", 9),
            ("expect_file", "a.txt", "old\nAda 13\n", 10),
            ("expect_file", "a.txt", "old\nAda 12\nx,1\ny,3\n", 11),
            ("expect_file", "a.txt", "old\nAda 12\nx,1\ny,2\nend\nmore\n", 12),
            ("expect_file", "b.txt", "12", 14),
            ("expect_file", "c.txt", "C", 15),
            ("expect_file", "d.txt", "d", 16),
        ]:
            failure = failure_of(getattr(student.run(typed=["1"]), check), *wanted)
            add_evidence(failure)
            assert [place.line for place in failure.places] == [line], failure.message
