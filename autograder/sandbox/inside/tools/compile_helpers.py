"""Compile helper modules without running them, so that the judge may safely parse them."""

from typing import Any


def serve(case: Any, body: dict[str, Any]) -> None:
    done: list[str] = []

    def compile_each() -> None:
        for name in body["files"]:
            with open(name, "rb") as file:
                try:
                    compile(file.read(), name, "exec", dont_inherit=True)
                except SyntaxError:
                    continue
            done.append(name)

    case.send({**case.prepare(compile_each), "seen": {"compiled": done}})
