"""The graded test file that runs an assignment's generated cases."""

from autograder.course.generated import Generated

NAME = "test_generated.py"
VISIBLE_SHARE = 0.2
VISIBLE_TEST = '''\
"""Runs the cases in generated.toml. The cases of each test share its weight."""

from gradescope_utils.autograder_utils.decorators import visibility, weight

from autograder.api import check_case


@weight({points:g})
def test_visible_cases(student, generated_case):
    """Case"""
    check_case(student, generated_case)
'''
HIDDEN_TEST = '''

@weight({points:g})
@visibility("hidden")
def test_further_cases(student, generated_case):
    """Further case"""
    check_case(student, generated_case)
'''


def source(generated: Generated, points: float, text: str = "") -> str:
    """Return the file's text. If it has some `text` already, only a missing test is added."""
    has_hidden = any(not case.visible for case in generated.graded)
    visible_points = round(points * VISIBLE_SHARE, 2) if has_hidden else points
    text = text or VISIBLE_TEST.format(points=visible_points)
    if has_hidden and "@visibility" not in text:
        text += HIDDEN_TEST.format(points=points - visible_points)
    return text
