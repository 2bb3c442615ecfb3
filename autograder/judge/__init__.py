"""Step 3: decide what student code has earned. These names are all that a graded test needs."""

from autograder.course.transcripts import Dialogue, Transcript
from autograder.judge.attempts import Call, Conversation, Run
from autograder.judge.failure import Failure
from autograder.judge.hints import hint
from autograder.judge.student import Student

__all__ = ["Call", "Conversation", "Dialogue", "Failure", "Run", "Student", "Transcript", "hint"]
