"""The tests' end of the witness's connection. It trusts nothing that the other end says."""

import builtins
import io
import marshal
import os
import pickle
import random
import sys
from types import ModuleType, TracebackType
from typing import Any, NoReturn

from autograder.ordinary.inside import access, proxies
from autograder.ordinary.inside.operators import Claims, operate_on_contents
from autograder.ordinary.inside.peer import DATA_TYPES, TEST_LIBRARIES, Peer, Refused
from autograder.ordinary.inside.streams import Streams
from autograder.ordinary.inside.surroundings import PatchWatcher, SharedFolder, SharedRandom
from autograder.ordinary.inside.workspace import Workspace

# A test may patch any built-in, and this module has to work meanwhile.
globals()["__builtins__"] = dict(vars(builtins))

OPERATORS = "=="  # the privilege of comparing an object with plain data by its own operators
IMPORTABLE = (".py", ".pyc", ".pyw", ".pyd", ".so", ".pth")
PYTESTS_NAMES = ("_", "test", "Test", "pytest", "setUp", "tearDown", "setup_", "teardown_")


class TestsPeer(Peer):
    """`about` has the tests' `own_files`, which of them are `withheld` from the other end, and the
    names that the template `asks_for`.

    In each test, student code has only the *privileges* that the reference used there: OPERATORS,
    and the name of each data file that the test gave it.
    """

    def __init__(self, case: Any, workspace: Workspace, streams: Streams, about: Any) -> None:
        super().__init__(case, workspace.base, "t")
        self.words: set[str] = set(about["words"])  # all that occur in the tests
        self.asked_for: set[str] = set(about["asks_for"])
        self.refusal = ""  # why this test can't be confirmed
        self.used: set[str] = set()  # privileges
        self.is_cut_short = False
        self.random = SharedRandom()
        self._is_new_test = True
        self._workspace = workspace
        self._streams = streams
        self._watcher = PatchWatcher(self.words)
        self._folder = SharedFolder(workspace.source)
        self._claims = Claims(super().operate)
        self._fixed = {name.casefold() for name in about["own_files"]}
        self._withheld: set[str] = set(about["withheld"])
        self._shared_modules: list[str] = about["shared_modules"]
        self._test_code: list[str] = about["test_code"]
        self._data = set(about["own_files"]).difference(self._test_code)
        self._callbacks = 0  # that are under way
        self._to_hand_over: list[str] = []
        self._lent: set[int] = set()  # ids
        self._method_names: dict[int, str] = {}  # by id of a bound method's proxy
        self._methods: dict[tuple[int, str], Any] = {}  # by id of their object, and name
        self.actions["vars"] = _public_attributes

    def begin_test(self, seconds: float, privileges: list[str] | None) -> None:
        """Start on a test. `privileges` is None for the reference, which has them all."""
        self.seconds = seconds
        self.refusal = ""
        self.used = set()
        self._trusts_operators = privileges is None or OPERATORS in privileges
        self._nameable = self._data if privileges is None else self._data.intersection(privileges)
        self._methods.clear()
        self._is_new_test = True

    def check_claims(self) -> None:
        """Refuse the test that has just ended if an object in it says yes to anything."""
        if self._claims.has_void_claim():
            self.refusal = self.refusal or "an object in it says yes to any comparison"

    def watch(self, owner: Any, name: str) -> None:
        """Note that a test is about to patch an attribute."""
        if isinstance(owner, type | ModuleType) and self._library_name(owner):
            self._watcher.watch(owner, name)

    def holds(self, path: str | None) -> bool:
        """Return whether a file is among the tests' or the student's."""
        return bool(path and self._workspace.name_of(path))

    def refuse(self, reason: str) -> NoReturn:
        """Stop the test, which then counts as unconfirmed even if it catches this."""
        self.refusal = self.refusal or reason
        raise Refused(reason)

    def ask(self, action: str, *args: Any) -> Any:
        if self.is_cut_short:
            raise TimeoutError("this test was stopped")
        if self._is_new_test:
            self.forget_containers()
        return super().ask(action, *args)

    def perform(self, action: str, args: tuple[Any, ...]) -> Any:
        item = args[0]
        name = args[1] if len(args) > 1 else None
        rule = "dir" if action == "vars" else action
        if id(item) not in self._lent or not access.permits(rule, item, name):
            raise AttributeError(f"{type(item).__name__!r} object has no attribute {name!r}")
        self._callbacks += 1
        try:
            return super().perform(action, args)
        finally:
            self._callbacks -= 1

    def guard_file(self, path: Any, flags: int) -> None:
        """Keep student code from the tests' files, though a fake `open` passes its request on."""
        if self._callbacks and type(path) is not int:
            name = self._workspace.name_of(os.fsdecode(path))
            is_kept = name in self._withheld or name in self._test_code
            if is_kept or (flags & (os.O_WRONLY | os.O_RDWR) and not self._may_change(name)):
                raise PermissionError(13, "Permission denied", name)

    def operate(self, proxy: Any, name: str, args: Any, keywords: dict[str, Any]) -> Any:
        if name not in proxies.BINARY or not args:
            return super().operate(proxy, name, args, keywords)
        other = args[0]
        if not proxies.is_proxy(other):
            if _top_module(type(other)) in TEST_LIBRARIES:
                return NotImplemented  # approx and ANY compare for themselves
            if not (self._trusts_operators or self._only_it_knows(proxy, name)):
                return operate_on_contents(proxy, name, args)
            self.used.add(OPERATORS)
        answer = super().operate(proxy, name, args, keywords)
        self._claims.note(proxy, name, other, answer)
        return answer

    def get_attribute(self, proxy: Any, name: str) -> Any:
        """A method is fetched once in a test, which halves the messages of most tests."""
        if (id(proxy), name) in self._methods:
            return self._methods[id(proxy), name]
        value = super().get_attribute(proxy, name)
        if self._method_names.get(id(value)) == name:
            self._methods[id(proxy), name] = value
        return value

    def set_attribute(self, proxy: Any, name: str, value: Any) -> None:
        self._methods.clear()
        super().set_attribute(proxy, name, value)

    def meet(self, proxy: Any, remark: Any) -> None:
        if remark:
            self._method_names[id(proxy)] = remark

    def news(self) -> dict[str, Any]:
        files = self._folder.news()
        while self._to_hand_over:
            name = self._to_hand_over.pop()
            with io.FileIO(os.path.join(self._workspace.source, name)) as file:
                files[name] = file.readall().decode("latin-1")
        news = {
            "files": tuple(files.items()) or None,
            "settings": self._watcher.settings(),
            "patches": self._watcher.patches(),
            "random": self.random.news(),
        }
        if self._is_new_test:
            self._is_new_test = False
            news |= {"is_new_test": True, "seconds": self.seconds}
        return {name: self.pack(value) for name, value in news.items() if value is not None}

    def hear(self, news: dict[str, Any]) -> None:
        if "files" in news:
            changes = {name: data for name, data in news["files"] if self._may_change(name)}
            self._folder.apply(changes)
        if "random" in news and self.random.is_shared:
            self.random.adopt(news["random"])
        self._streams.stdout.is_relaying = True
        for name in ("stdout", "stderr"):
            if type(news.get(name)) is str:
                getattr(sys, name).write(news[name])
        self._streams.stdout.is_relaying = False

    def pack(self, item: Any) -> Any:
        if type(item) is RemoteModule:
            item = RemoteModule.remote_of(item)
        return None if type(item) is TracebackType else super().pack(item)

    def pack_text(self, text: str) -> str:
        """A data file that a test names to student code is theirs to read and to change."""
        if self._nameable and len(text) < 300 and "\0" not in text:
            name = self._workspace.name_of(text)
            named = {each for each in self._nameable if f"{each}/".startswith(f"{name}/")}
            if name in named:
                self._fixed.discard(name.casefold())
            self.used |= named
            self._to_hand_over += named & self._withheld
            self._withheld -= named
        return super().pack_text(text)

    def pack_copy(self, item: Any) -> list[Any] | None:
        is_class = issubclass(type(item), type)
        if is_class and (item in DATA_TYPES or issubclass(item, BaseException)):
            return super().pack_copy(item)
        name = self._library_name(item)
        if name:
            return name
        if access.is_self_contained(item):  # a sort may call its key a million times
            return ["function", self.new_key(item), marshal.dumps(item.__code__).hex()]
        if is_class and not access.is_sealed(item):
            self._lent.add(id(item))
        return super().pack_copy(item) or self._pickled(item)

    def error_arguments(self, error: BaseException) -> Any:
        """A failed assertion in a callback would tell what it expected."""
        return () if isinstance(error, AssertionError) else super().error_arguments(error)

    def introduce(self, item: Any) -> Any:
        self._lent.add(id(item))
        kind = item.__class__  # a mock's spec, if it has one
        if proxies.is_proxy(kind):
            return self.pack(kind)
        if self._is_tests_own(type(item)) and not access.is_sealed(item):
            self._lent.add(id(type(item)))
        is_shared = kind.__module__ in self._shared_modules and "<" not in kind.__qualname__
        if is_shared:  # the student has a copy of the file that defines it
            return ["named", kind.__module__, kind.__qualname__.split(".")]
        return None if access.is_sealed(kind) else self._library_name(kind)

    def _only_it_knows(self, proxy: Any, name: str) -> bool:
        """Return whether this is `in`, on a class of the template's that can't be looped over."""
        kind = type(proxy)
        is_asked_for = name == "__contains__" and kind.__name__ in self.asked_for
        return is_asked_for and not _is_iterable(proxy)

    def _may_change(self, name: str) -> bool:
        """Student code can't rewrite what the tests compare it with, or write what they import."""
        plain = name.casefold().rstrip(". ")
        return plain not in self._fixed and not plain.endswith(IMPORTABLE)

    def _is_tests_own(self, item: Any) -> bool:
        module = item if isinstance(item, ModuleType) else sys.modules.get(item.__module__)
        path = vars(module).get("__file__") if isinstance(module, ModuleType) else None
        return module is None or self.holds(path)

    def _library_name(self, item: Any) -> list[Any] | None:
        """Return the name by which the other end finds a library's module, class or function."""
        kind = type(item)
        if kind is ModuleType:
            module, path = item.__name__, []
        elif proxies.is_proxy(item) or not callable(item) or _top_module(kind) in TEST_LIBRARIES:
            return None
        else:
            module = getattr(getattr(item, "__objclass__", item), "__module__", None)
            path = str(getattr(item, "__qualname__", "")).split(".")
        found: Any = sys.modules.get(module) if type(module) is str else None
        if type(found) is not ModuleType or self._is_tests_own(found):
            return None
        for name in path:
            found = getattr(found, name, None)
        if found is not item or module.partition(".")[0] in TEST_LIBRARIES:
            return None
        return ["named", module, path]

    def _pickled(self, item: Any) -> list[Any] | None:
        """Return a copy of a library's value, such as a table. Only that end ever unpickles."""
        kind = type(item)
        has_state = hasattr(kind, "__next__") or issubclass(kind, io.IOBase | random.Random)
        if has_state or callable(item) or kind is object or not self._library_name(kind):
            return None
        is_tests_own = self._is_tests_own

        class LibraryPickler(pickle.Pickler):
            def persistent_id(self, part: Any) -> None:
                owner = part if callable(part) and hasattr(part, "__module__") else type(part)
                is_foreign = proxies.is_proxy(part) or _top_module(type(part)) in TEST_LIBRARIES
                if is_foreign or (owner.__module__ and is_tests_own(owner)):
                    raise pickle.PicklingError

        data = io.BytesIO()
        try:
            LibraryPickler(data).dump(item)
        except Exception:
            return None
        return ["pickled", data.getvalue().hex()]


class RemoteModule(ModuleType):
    """What importing one of the student's files gives a test."""

    @staticmethod
    def connect(module: ModuleType, remote: Any, peer: TestsPeer) -> None:
        """Turn an empty module into one that stands for `remote`."""
        _own_attributes(module).update(__remote__=remote, __peer__=peer)
        ModuleType.__setattr__(module, "__class__", RemoteModule)

    @staticmethod
    def remote_of(module: ModuleType) -> Any:
        """Return the proxy for the real module."""
        return _own_attributes(module)["__remote__"]

    def __getattribute__(self, name: str) -> Any:
        own = _own_attributes(self)
        if name == "__all__":
            return _starred_names(own["__remote__"], own["__peer__"], sys._getframe(1).f_globals)
        if name == "__dict__" and not _is_test_code(sys._getframe(1).f_globals, own["__peer__"]):
            return own  # libraries look through all of sys.modules
        if proxies.is_remote_name(name) and name != "__name__":
            return getattr(own["__remote__"], name)
        return super().__getattribute__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if proxies.is_remote_name(name) and name != "__name__":
            setattr(RemoteModule.remote_of(self), name, value)
        else:
            super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        delattr(RemoteModule.remote_of(self), name)

    def __dir__(self) -> list[str]:
        return dir(RemoteModule.remote_of(self))


def _own_attributes(module: ModuleType) -> dict[str, Any]:
    found: dict[str, Any] = ModuleType.__getattribute__(module, "__dict__")
    return found


def _is_test_code(namespace: dict[str, Any], peer: TestsPeer) -> bool:
    is_patching = namespace.get("__name__") in ("unittest.mock", "_pytest.monkeypatch")
    return is_patching or peer.holds(namespace.get("__file__"))


def _starred_names(remote: Any, peer: TestsPeer, importer: dict[str, Any]) -> list[str]:
    """Return what `import *` gives. Student code can't replace the tests' own tools by it."""
    names = getattr(remote, "__all__", None) or dir(remote)
    taken = {*importer, *vars(builtins)}
    wanted = []
    for name in peer.words.intersection(names):
        if name in peer.asked_for or not (name in taken or name.startswith(PYTESTS_NAMES)):
            wanted.append(name)
    return sorted(wanted)


def _is_iterable(item: Any) -> bool:
    try:
        iter(item)
    except TypeError:
        return False
    return True


def _public_attributes(item: Any) -> tuple[Any, ...]:
    return tuple(pair for pair in vars(item).items() if access.permits("getattr", item, pair[0]))


def _top_module(kind: type) -> str:
    return str(kind.__module__).partition(".")[0]
