"""Keep the bytecode of packages.zip, which Python would otherwise compile afresh on every run.

The zip can't carry it, since each version of Python has its own. From the second run on, this
halves the CPU time of Checkpoint A's check.py.
"""

import contextlib
import marshal
import os
import sys
import zipimport
from importlib.util import MAGIC_NUMBER
from types import CodeType


class CachingImporter(zipimport.zipimporter):
    """Imports from a zip, with a __pycache__ folder beside it."""

    def get_filename(self, fullname: str) -> str:
        """Return a module's path. The original would compile the module to find this out."""
        path = os.path.join(self.archive, self.prefix + fullname.rpartition(".")[2])
        return os.path.join(path, "__init__.py") if self.is_package(fullname) else path + ".py"

    def get_code(self, fullname: str) -> CodeType:
        """Return a module's bytecode, from the cache if that was made from this very zip."""
        folder = os.path.join(os.path.dirname(self.archive), "__pycache__")
        cache = os.path.join(folder, f"{fullname}.{sys.implementation.cache_tag}.zipped")
        status = os.stat(self.archive)
        stamp = MAGIC_NUMBER + ascii((self.archive, status.st_size, status.st_mtime_ns)).encode()
        code = _read_cache(cache, stamp)
        if code is None:
            name = self.get_filename(fullname)
            code = compile(self.get_data(name), name, "exec", dont_inherit=True)
            if not sys.dont_write_bytecode:
                _write_cache(cache, stamp + marshal.dumps(code))
        return code


def _read_cache(path: str, stamp: bytes) -> CodeType | None:
    with contextlib.suppress(OSError, EOFError, ValueError, TypeError), open(path, "rb") as file:
        if file.read(len(stamp)) == stamp:
            code: CodeType = marshal.loads(file.read())
            return code
    return None


def _write_cache(path: str, content: bytes) -> None:
    partial = f"{path}.{os.getpid()}"
    with contextlib.suppress(OSError):  # a folder that can't be written only costs time
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(partial, "wb") as file:
            file.write(content)
        os.replace(partial, path)


def install(archive: str) -> None:
    """Have Python use the cache for whatever it imports from this zip."""

    def importer_for(path: str) -> CachingImporter:
        if not path.startswith(archive):
            raise ImportError(path)
        return CachingImporter(path)

    sys.path_hooks.insert(0, importer_for)
    sys.path_importer_cache.pop(archive, None)
