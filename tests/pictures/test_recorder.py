"""turtle works in the sandbox with no display and no tkinter, and at once."""

import pytest
from drafting import new_lab
from helpers import failure_of, student_of

from autograder.api import Line, NewTurtle
from autograder.grading.grade import grade
from autograder.pictures.picture import read_picture
from autograder.submission.submission import submission_of

SOURCE = """
import sys
import turtle

def far(t):
    t.speed(1)
    t.forward(100_000_000)
    turtle.ontimer(sys.exit, 0)
    turtle.onkey(sys.exit, "q")
    turtle.listen()
    turtle.setup(400, 300)
    turtle.exitonclick()
    turtle.done()
    return turtle.window_width(), "tkinter" in sys.modules

def step(colour):
    turtle.color(colour)
    turtle.forward(50)
    turtle.left(90)
"""


def test_nothing_waits_and_tkinter_is_never_imported():
    with student_of(SOURCE) as student:
        assert student.call("far", NewTurtle()).returned == (400, False)


def test_each_call_starts_at_home_on_a_blank_page():
    with student_of(SOURCE) as student:
        student.call("step", "red").expect_drawing(Line([(0, 0), (50, 0)], "red"))
        call = student.call("step", "Sea Green3")
        call.expect_drawing(Line([(50, 0), (0, 0)], "#43cd80"))
        assert failure_of(call.expect_drawing, Line([(0, 0), (50, 0)])).mistake == "Wrong colour"
        assert student.call("step", "bleu").outcome.error == "TurtleGraphicsError"


@pytest.mark.parametrize("radius", [12, 100, 150])
def test_a_circle_may_be_walked_in_small_steps(radius):
    walked = f"def walk():\n    for _ in range(360): turtle.fd({radius} / 57.3); turtle.lt(1)"
    with student_of(f"{SOURCE}circle = turtle.circle\n{walked}") as student:
        expected = read_picture(student.call("circle", radius).outcome.picture)
        student.call("walk").expect_picture(expected)


def test_a_pen_is_as_the_file_set_it_up_and_not_as_a_trial_left_it():
    trials = "turtle.pensize(5)\nturtle.dot(30)\nstep('red')\nturtle.pensize(9)\nturtle.penup()\n"
    with student_of(f"{SOURCE}{trials}def plain():\n    turtle.forward(50)") as student:
        student.call("plain").expect_drawing(Line([(0, 0), (50, 0)], "black", 5))


@pytest.mark.once
def test_an_ordinary_test_can_use_turtle(tmp_path):
    solution = "import turtle\n\ndef walk(t):\n    t.forward(40)\n    turtle.done()\n"
    test = (
        "import turtle\nfrom walk import walk\n\n"
        "def test_walk():\n    t = turtle.Turtle()\n    walk(t)\n    assert t.xcor() == 40\n"
    )
    files = {"walk.py": solution, "test_walk.py": test}
    lab = new_lab(tmp_path, files, "--solution walk.py --tests test_walk.py")
    assert grade(lab, submission_of(lab, solution.replace("40", "30"))).score == 0
