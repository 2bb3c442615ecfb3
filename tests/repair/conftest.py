"""The lab that most tests of the search share."""

import pytest
from repair.labs import (
    course_in,
)


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    return course_in(tmp_path_factory.mktemp("course"))
