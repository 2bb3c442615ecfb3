"""The case's part in finding out whether an object says yes to anything: see live/claims.py."""

import gc
import types
from typing import Any

from autograder.ordinary.inside._live_actions import member
from autograder.ordinary.inside._live_mirrors import OPERATORS, is_mirror

MOST_PARTS = 200
NOT_DATA = (type, types.ModuleType, types.FunctionType, types.MethodType)


def twins(item: Any) -> tuple[Any, ...]:
    """Two more of its class, with something meaningless in every attribute."""
    names = list(getattr(item, "__dict__", ()))
    for name, value in [each for base in type(item).__mro__ for each in vars(base).items()]:
        is_data = type(value) is types.MemberDescriptorType or not hasattr(value, "__get__")
        names += [name] * (is_data and not name.startswith("__"))
    pair = object.__new__(type(item)), object.__new__(type(item))
    for twin, filler in zip(pair, (object(), None), strict=True):
        for name in names:
            object.__setattr__(twin, name, filler)
    return pair if names else ()


def is_blind(name: str, *compared: Any) -> bool:
    """Whether that method of one of them, or the == of a part, answers without looking."""
    parts = [item for item in compared if not is_mirror(item)]
    if any(_ignores_both(item, name) for item in parts):
        return True
    for part in parts:  # which grows
        if _ignores_both(part, "__eq__"):
            return True
        held = gc.get_referents(part)[: max(MOST_PARTS - len(parts), 0)]
        parts += [
            each for each in held if not (is_mirror(each) or issubclass(type(each), NOT_DATA))
        ]
    return False


def _ignores_both(item: Any, name: str) -> bool:
    """A fallback looks at the other value first, and a joker looks at itself."""
    looks: list[str] = []

    def look(probe: Any, *args: Any, **keywords: Any) -> Any:
        looks.append(name)
        raise TypeError

    def equal(probe: Any, other: Any) -> Any:
        return probe is other or look(probe)  # `self.n == self.n` learns nothing

    def attribute(probe: Any, wanted: str) -> Any:
        if probe is not me:
            look(probe)
        return held.setdefault(wanted, kind())

    def get(probe: Any, wanted: str) -> Any:
        return kind if wanted == "__class__" else attribute(probe, wanted)

    body = {**dict.fromkeys(OPERATORS, look), "__eq__": equal, "__getattribute__": get}
    kind = type("Probe", (), body)
    me, held = kind(), dict[str, Any]()
    try:
        answers = [member(each, type(item), name)(kind()) for each in (item, me)]
        return (
            all(a is not NotImplemented and (name == "__sub__" or a) for a in answers) and not looks
        )
    except Exception:
        return False
