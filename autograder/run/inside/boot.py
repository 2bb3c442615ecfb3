"""The first thing that a new interpreter runs: import the rest as cheaply as can be."""

import gc
import sys


class Annotation(dict):  # type: ignore[type-arg]
    """Stands in for what `typing` offers to annotations, which only mypy reads.

    Importing the real module, and making its classes, is a fifth of an interpreter's start.
    """

    def __init_subclass__(cls, total: bool = True) -> None:
        pass


def main() -> None:
    gc.disable()  # nothing that starts up is garbage
    light = sys.modules["typing"] = type(sys)("typing")
    vars(light).update(Any=object, NoReturn=None, Protocol=object, TYPE_CHECKING=False)
    vars(light).update(Literal=Annotation, TypedDict=Annotation, __getattr__=_from_real_typing)
    from . import start
    from .tools import import_tools

    import_tools()
    __import__(f"{__package__}.{'server' if sys.argv[1] == 'null' else 'spawned'}")
    if sys.modules["typing"] is light:
        del sys.modules["typing"]
    start.main()


def _from_real_typing(name: str) -> object:
    if name.startswith("__"):
        raise AttributeError(name)
    sys.modules.pop("typing", None)
    return getattr(__import__("typing"), name)
