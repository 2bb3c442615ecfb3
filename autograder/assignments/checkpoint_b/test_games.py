"""The visible transcripts in sample_io/checkpoint-b. They share the points."""

from gradescope_utils.autograder_utils.decorators import weight


@weight(16)
def test_game(student, transcript):
    """Whole game"""
    student.replay(transcript)
