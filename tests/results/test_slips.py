"""Each slip is charged once."""

from hypothesis import given
from hypothesis import strategies as st

from autograder.results.explanation import Explanation
from autograder.results.sheet import Result, Slip
from autograder.results.slips import charge_slips


@given(
    st.lists(st.tuples(st.integers(0, 4), st.booleans(), st.sets(st.integers(1, 6))), max_size=9)
)
def test_no_slip_costs_more_than_its_allowance(tests):
    results = [
        Result(str(n), "", "", points, score=points * passed, passed=passed)
        for n, (points, passed, _) in enumerate(tests)
    ]
    for result, (*_, keys) in zip(results, tests, strict=True):
        result.slips = [Slip(str(key), 2, "", Explanation(f"slip {key}")) for key in sorted(keys)]
    before, met = sum(r.score for r in results), {key for *_, keys in tests for key in keys}
    charge_slips(results, most=5)
    assert 0 <= before - sum(result.score for result in results) <= min(5, 2 * len(met))
    told = "\n".join(text for result in results for text in [result.message, *result.notes])
    assert all(f"slip {key}" in told for key in met)
    assert all(result.score >= 0 for result in results)
