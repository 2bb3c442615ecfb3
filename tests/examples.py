"""Build whole programs from the small examples in submissions/racko."""

import re
from collections import defaultdict

from helpers import ROOT, reference

EXAMPLES = sorted(path.stem for path in (ROOT / "tests/submissions/racko").glob("*.py"))
GUARD = 'if __name__ == "__main__":\n    main()\n'


def example(name):
    """Returns what its comment lines expect, its assignment, and the whole program."""
    text = (ROOT / f"tests/submissions/racko/{name}.py").read_text(encoding="utf-8")
    expected = defaultdict(list)
    for key, value in re.findall(r"^# ([a-z ]+): (.*)", text, re.M):
        expected[key].append(value)
    [assignment] = expected["assignment"] or ["checkpoint-a"]
    code = re.sub(r"\A(# .*\n)+", "", text)
    if expected["whole file"]:
        return expected, assignment, code
    program = reference(assignment).removesuffix(GUARD)
    for function in expected["without"] + re.findall(r"^def (\w+)", code, re.M):
        program = re.sub(rf"^def {function}\(.*\n([ )].*\n|\n)*", "", program, flags=re.M)
    return expected, assignment, f"{program}{code}\n\n{'' if expected['guard'] else GUARD}"
