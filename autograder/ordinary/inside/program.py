"""The student's end of the witness: a process with their code, and no tests or answers."""

import builtins
import importlib
import marshal
import pickle
import sys
from types import FunctionType, MethodType
from typing import Any, NoReturn

from autograder.ordinary.inside import proxies
from autograder.ordinary.inside.importer import Importer
from autograder.ordinary.inside.peer import Peer
from autograder.ordinary.inside.streams import Streams
from autograder.ordinary.inside.surroundings import Patcher, SharedFolder, SharedRandom
from autograder.ordinary.inside.workspace import Workspace, hide_other_packages, use_this_python
from autograder.sandbox.inside.case import Case
from autograder.sandbox.inside.protocol import Ending

# A test may patch any built-in, and this module has to work meanwhile.
globals()["__builtins__"] = dict(vars(builtins))


def serve(case: Case, body: dict[str, Any]) -> NoReturn:
    """Do what the tests ask of the student's code, until the judge ends the process."""
    hide_other_packages(body["libraries"])
    workspace = Workspace(case.folder)
    workspace.fill(body["layout"])
    use_this_python()
    importer = Importer(workspace, body["program"])
    importer.install()
    peer = ProgramPeer(case, importer)
    case.send({"ending": Ending.RETURNED})
    peer.serve(case.channel.receive()["body"])
    case.leave()


class ProgramPeer(Peer):
    """Trusts the other end, which holds no student code."""

    def __init__(self, case: Any, importer: Importer) -> None:
        super().__init__(case, importer.workspace.base, "p")
        self._importer = importer
        self._streams = Streams()
        self._streams.connect()
        self._folder = SharedFolder(importer.workspace.source)
        self._patcher = Patcher()
        self._random = SharedRandom()
        self._classes: dict[int, Any] = {}  # by id of a proxy: the class that it passes for
        self._private: dict[int, dict[str, Any]] = {}  # by id of a proxy
        self.actions |= {"import": self._import, "reload": importlib.reload, "getattr": _getattr}

    def news(self) -> dict[str, Any]:
        news = {
            "stdout": self._streams.stdout.take(),
            "stderr": self._streams.stderr.take(),
            "files": tuple(self._folder.news().items()),
            "random": self._random.news(),
        }
        return {name: self.pack(value) for name, value in news.items() if value}

    def hear(self, news: dict[str, Any]) -> None:
        if "seconds" in news:
            self.seconds = news["seconds"]
            self.case.start(self.seconds)
        if "files" in news:
            self._folder.apply(dict(news["files"]))
        if "settings" in news:
            self._patcher.adopt(news["settings"])
        if "patches" in news:
            self._patcher.patch(news["patches"])
        if "random" in news:
            self._random.adopt(news["random"])

    def unpack(self, data: Any) -> Any:
        match data:
            case ["named", module, path]:
                found: Any = importlib.import_module(module)
                for name in path:
                    found = getattr(found, name)
                return found
            case ["function", key, digits]:
                function = FunctionType(marshal.loads(bytes.fromhex(digits)), {})
                self.remember(key, function)
                return function
            case ["pickled", digits]:
                return pickle.loads(bytes.fromhex(digits))
        return super().unpack(data)

    def introduce(self, item: Any) -> Any:
        return getattr(item, "__name__", None) if type(item) is MethodType else None

    def meet(self, proxy: Any, remark: Any) -> None:
        if remark:
            self._classes[id(proxy)] = self.unpack(remark)

    def class_of(self, proxy: Any) -> Any:
        return self._classes.get(id(proxy), type(proxy))

    def get_attribute(self, proxy: Any, name: str) -> Any:
        """Private attributes that student code sets on a test's object stay in this process."""
        private = self._private.get(id(proxy), {})
        if name in private:
            return private[name]
        if name == "__dict__" and type(proxy) is proxies.ProxyClass:
            return type.__getattribute__(proxy, name)
        if name == "__dict__":
            return Attributes(proxy, {**dict(self.ask("vars", proxy)), **private})
        return super().get_attribute(proxy, name)

    def set_attribute(self, proxy: Any, name: str, value: Any) -> None:
        if name.startswith("_"):
            self._private.setdefault(id(proxy), {})[name] = value
        else:
            super().set_attribute(proxy, name, value)

    def delete_attribute(self, proxy: Any, name: str) -> None:
        if name in self._private.get(id(proxy), {}):
            del self._private[id(proxy)][name]
        else:
            super().delete_attribute(proxy, name)

    def _import(self, name: str, is_whole: bool, is_repeat: bool) -> Any:
        self._importer.wants_whole_program = lambda: is_whole
        if is_repeat:
            sys.modules.pop(name, None)
        return importlib.import_module(name)


class Attributes(dict[str, Any]):
    """The __dict__ of a test's object. Setting an item sets the attribute."""

    def __init__(self, proxy: Any, values: dict[str, Any]) -> None:
        super().__init__(values)
        self._proxy = proxy

    def __setitem__(self, name: str, value: Any) -> None:
        setattr(self._proxy, name, value)
        super().__setitem__(name, value)

    def update(self, *args: Any, **keywords: Any) -> None:
        for name, value in dict(*args, **keywords).items():
            self[name] = value

    def __reduce__(self) -> Any:
        return dict, (dict(self),)


def _getattr(item: Any, name: str) -> Any:
    value = getattr(item, name)
    if name == "__dict__" and isinstance(item, type | type(sys)):
        return {key: each for key, each in value.items() if not key.startswith("__b")}
    return value
