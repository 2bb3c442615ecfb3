"""Keep the bytecode of packages.zip, which Python would otherwise compile afresh on every run.

The zip can't carry it, since each version of Python has its own.
"""

import contextlib
import marshal
import os
import sys
import zipimport
from importlib.util import MAGIC_NUMBER
from types import CodeType


class Importer(zipimport.zipimporter):
    def get_filename(self, fullname: str) -> str:
        """The original compiles the module to find this out."""
        path = os.path.join(self.archive, self.prefix + fullname.rpartition(".")[2])
        return os.path.join(path, "__init__.py") if self.is_package(fullname) else path + ".py"

    def get_code(self, fullname: str) -> CodeType:
        folder = os.path.join(os.path.dirname(self.archive), "__pycache__")
        path = os.path.join(folder, f"{fullname}.{sys.implementation.cache_tag}.zipped")
        status = os.stat(self.archive)
        stamp = MAGIC_NUMBER + ascii((self.archive, status.st_size, status.st_mtime_ns)).encode()
        with (
            contextlib.suppress(OSError, EOFError, ValueError, TypeError),
            open(path, "rb") as file,
        ):
            if file.read(len(stamp)) == stamp:
                kept: CodeType = marshal.loads(file.read())
                return kept
        name = self.get_filename(fullname)
        code: CodeType = compile(self.get_data(name), name, "exec", dont_inherit=True)
        if not sys.dont_write_bytecode:
            with contextlib.suppress(OSError):  # a folder that can't be written only costs time
                os.makedirs(folder, exist_ok=True)
                with open(draft := f"{path}.{os.getpid()}", "wb") as out:
                    out.write(stamp + marshal.dumps(code))
                os.replace(draft, path)
        return code


def install(archive: str) -> None:
    def importer_for(path: str) -> Importer:
        if not path.startswith(archive):
            raise ImportError(path)
        return Importer(path)

    sys.path_hooks.insert(0, importer_for)
    sys.path_importer_cache.pop(archive, None)
