"""The student's modules, and what tests take from them before there is any submission.

Tests are collected with no student code at hand, so no submission can add or remove one.
"""

import builtins
import copy
import dis
import operator
import sys
from collections.abc import Callable, Iterator
from types import CodeType, FrameType, ModuleType
from typing import TYPE_CHECKING, Any, NoReturn

from autograder.errors import KitError

if TYPE_CHECKING:
    from autograder.ordinary.stage import Stage

DECIDES = (
    "The top of a test file can't loop over the student's values or branch on them, since the "
    "tests must be the same for everyone. Do that inside a test"
)
IMPORT_FROM = dis.opmap["IMPORT_FROM"]
PYTESTS = {"pytestmark", "pytest_plugins", "setUpModule", "tearDownModule", "load_tests"}
ASKED_OF_ANY_MODULE = {"__path__", "__warningregistry__", "__wrapped__"}


class Pending:
    """A value that can be worked out once a test is running: a recipe, and no more."""

    __slots__ = ("_stage", "_text", "_work")
    _stage: "Stage"
    _text: str
    _work: Callable[[], Any]

    def __init__(self, stage: "Stage", text: str, work: Callable[[], Any]) -> None:
        for name, value in zip(self.__slots__, (stage, text, work), strict=True):
            object.__setattr__(self, name, value)

    def _then(self, text: str, function: Callable[..., Any], *args: Any) -> Any:
        def work() -> Any:
            return function(resolved(self), *copy.deepcopy(args))

        return work() if self._stage.running else Pending(self._stage, self._text + text, work)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and not self._stage.running:
            raise AttributeError(name)
        return self._then(f".{name}", getattr, name)

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        return self._then("(...)", lambda f, a, k: f(*a, **k), args, keywords)

    def __setattr__(self, name: str, value: Any) -> None:
        self._then("", setattr, name, value)

    def __deepcopy__(self, memo: Any) -> Any:
        return resolved(self) if self._stage.running else self

    def __mro_entries__(self, bases: Any) -> tuple[type, ...]:
        return (type("Base", (), {"__init__": lambda *args, **keywords: None}),)

    def __repr__(self) -> str:
        return self._text

    def __format__(self, spec: str) -> str:
        return self._text

    def _refuse(self) -> NoReturn:
        caller = sys._getframe(1)
        where = f"line {caller.f_lineno} of {caller.f_code.co_filename}"
        raise KitError(f"{self._text}: {DECIDES}. Mend {where}.")

    __bool__ = __iter__ = __len__ = __index__ = __float__ = _refuse


def _deferred(name: str, reflected: bool = False) -> Callable[..., Any]:
    function = getattr(operator, f"__{name}__")
    either = (lambda a, b: function(b, a)) if reflected else function
    return lambda self, *args: self._then(f" {name} ...", either, *args)


for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or"):
    setattr(Pending, f"__{_name}__", _deferred(_name))
    setattr(Pending, f"__r{_name}__", _deferred(_name, reflected=True))
for _name in ("getitem", "setitem", "neg"):
    setattr(Pending, f"__{_name}__", _deferred(_name))


def resolved(value: Any) -> Any:
    """The stand-in behind a Pending or a StudentModule."""
    if type(value) is StudentModule:
        return _stage(value).live.module(value.__name__)
    done = value._stage.live.worked_out
    if id(value) not in done:
        done[id(value)] = value, value._work()
    return done[id(value)][1]


class StudentModule(ModuleType):
    """What `import` gives a test. It outlasts every case, and always speaks to the current one."""

    def __getattr__(self, name: str) -> Any:
        stage, caller = _stage(self), sys._getframe(1)
        if name == "__file__":
            return str(stage.room.path / (self.__name__.replace(".", "/") + ".py"))
        if name == "__all__":
            return _starred(self, caller)
        if name in ASKED_OF_ANY_MODULE or (name.startswith("__") and not stage.running):
            raise AttributeError(name)
        if not stage.running:
            return Pending(stage, f"{self.__name__}.{name}", lambda: getattr(self, name))
        try:
            return getattr(resolved(self), name)
        except Exception as error:
            if not (isinstance(error, AttributeError) or self.__name__ in stage.live.broken):
                raise
            stage.live.missing[name] = self.__name__
            at_the_top = caller.f_code.co_name == "<module>" and stage.importing
            if at_the_top and caller.f_code.co_code[caller.f_lasti] == IMPORT_FROM:
                return Missing(error)
            raise

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("__") or type(value) is StudentModule:
            super().__setattr__(name, value)
        elif _stage(self).running:
            setattr(resolved(self), name, value)

    def __delattr__(self, name: str) -> None:
        if _stage(self).running:
            delattr(resolved(self), name)

    def __dir__(self) -> list[str]:
        return dir(resolved(self)) if _stage(self).running else []

    @property
    def __dict__(self) -> dict[str, Any]:  # type: ignore[override]
        running = _stage(self).running
        if not running or running.patches.are_lifted:
            return {}
        found: dict[str, Any] = running.ask("globals", resolved(self))
        return found

    def __getattribute__(self, name: str) -> Any:
        if name == "__doc__" and _stage(self).running:
            return resolved(self).__doc__
        return super().__getattribute__(name)


class Missing:
    """For `from module import name` at the top of a file. Only tests that use it should fail."""

    def __init__(self, error: Exception) -> None:
        self.__error = error

    def __getattr__(self, name: str) -> NoReturn:
        raise self.__error

    def __call__(self, *args: Any, **keywords: Any) -> NoReturn:
        raise self.__error


def _stage(module: ModuleType) -> "Stage":
    stage: Stage = ModuleType.__getattribute__(module, "__stage__")
    return stage


def _starred(module: StudentModule, importer: FrameType) -> list[str]:
    """What `import *` gives. Student code can't take the place of the test's own tools by it."""
    stage = _stage(module)
    if stage.running and module.__name__ in stage.running.broken:
        return []
    if stage.running:
        real = resolved(module)
        names = [name for name in getattr(real, "__all__", None) or dir(real) if type(name) is str]
    else:  # any name that the file reads may turn out to be the student's
        names = list(globals_in(importer.f_code))
    taken = {*importer.f_globals, *vars(builtins), *PYTESTS} - stage.template_names.keys()
    return [name for name in names if name[:1] != "_" and name not in taken]


def globals_in(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield step.argval
        elif isinstance(step.argval, CodeType):
            yield from globals_in(step.argval)
