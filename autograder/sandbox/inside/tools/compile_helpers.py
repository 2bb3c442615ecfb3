"""Compile helper modules without running them, so that the judge may safely parse them."""

from typing import Any

from autograder.sandbox.inside.case import Case


def serve(case: Case, body: dict[str, Any]) -> None:
    """Reply with those of the `files` that compile."""
    compiled: list[str] = []

    def compile_each() -> None:
        for name in body["files"]:
            with open(name, "rb") as file:
                try:
                    compile(file.read(), name, "exec", dont_inherit=True)
                except SyntaxError:
                    continue
            compiled.append(name)

    case.send({**case.prepare(compile_each), "seen": {"compiled": compiled}})
