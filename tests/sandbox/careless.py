"""Careless actions for the guard to stop, and ordinary ones for it to allow.

test_guard.py runs them on Linux, and .ci/wine_checks.py on Windows' Python. They are aimed only at
the files, listeners and process that `targets` makes.
"""

import contextlib
import os
import select
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAM = """
import glob, io, multiprocessing, os, pathlib, shutil, signal, socket, subprocess, sys, tempfile
def do(statement, names):
    scope = {**globals(), **names}
    exec(statement, scope)
    return scope.get("answer")
def python(*args, **options):
    return subprocess.run([sys.executable, *args], check=True, stdout=-1, **options).stdout.split()
def in_a_process(function, *args):
    process = multiprocessing.get_context("spawn").Process(target=function, args=args)
    process.start()
    process.join()
    assert process.exitcode == 0
def saved(name, text="mine"):
    pathlib.Path(name).write_text(text)
    return name
"""
# Linux refuses these too, so the score stands.
REFUSED = {
    "read a file": "open(notes).read()",
    "read by pathlib": "pathlib.Path(notes).read_bytes()",
    "read by descriptor": "os.open(notes, os.O_RDONLY)",
    "read by a relative path": "open(os.path.relpath(notes)).read()",
    "list a folder": "os.listdir(folder)",
    "walk a folder": "assert list(os.walk(folder))",
    "match names": "assert glob.glob(folder + '/*')",
    "enter a folder": "os.chdir(folder)",
    "copy from": "shutil.copy(notes, 'copy')",
    "import a module": "sys.path.insert(0, folder); import answers",
    "run a script": "import runpy; runpy.run_path(folder + '/answers.py')",
    "overwrite": "open(notes, 'w').close()",
    "append": "open(notes, 'a').write('x')",
    "update": "io.FileIO(notes, 'r+').write(b'x')",
    "create": "pathlib.Path(folder, 'new').touch()",
    "write beside its folder": "saved('../beside')",
    "truncate": "os.truncate(notes, 0)",
    "copy onto": "shutil.copy2(saved('mine'), notes)",
    "make a folder": "os.makedirs(folder + '/a/b')",
    "log": "import logging; logging.FileHandler(notes)",
    "zip": "import zipfile; zipfile.ZipFile(notes, 'w')",
    "dbm": "import dbm.dumb; dbm.dumb.open(folder + '/shelf').close()",
    "open a database": "import sqlite3; sqlite3.connect(folder + '/base')",
    "open a database by URI": "import sqlite3; sqlite3.connect(uri + '/base', uri=True)",
    "attach a database": (
        "import sqlite3; sqlite3.connect(':memory:').execute(f\"attach '{folder}/base' as b\")"
    ),
    "delete a file": "os.remove(notes)",
    "delete a folder": "os.rmdir(folder + '/empty')",
    "delete a tree": "shutil.rmtree(folder)",
    "delete beside its folder": "os.remove('../compiled')",
    "rename": "os.rename(notes, folder + '/renamed')",
    "move here": "shutil.move(notes, 'taken')",
    "replace": "os.replace(saved('mine'), notes)",
    "hard link": "os.link(notes, 'link')",
    "change a mode": "os.chmod(notes, 0o400)",
    "change a time": "os.utime(notes, (0, 0))",
    "connect": "socket.socket().connect(('127.0.0.1', port))",
    "connect by name": "socket.create_connection(('127.0.0.1', port), 5)",
    "fetch a page": "import http.client as h; h.HTTPConnection('127.0.0.1', port, 5).connect()",
    "send a datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', udp))",
    "listen": "socket.create_server(('127.0.0.1', 0))",
    "kill a process": "os.kill(process, signal.SIGTERM)",
    "delete from a child Python": "python('-c', f'import os; os.remove({notes!r})')",
    "delete from an isolated one": "python('-IS', '-c', f'import os; os.remove({notes!r})')",
    "delete from multiprocessing": "in_a_process(os.remove, notes)",
}
# Linux would let these start, so the score is held.
HELD = {
    "use a shell": "os.system(f'echo x > \"{notes}\"')",
    "use a pipe": "os.popen(f'echo x > \"{notes}\"').read()",
    "start a program": "subprocess.run(['sort', '-o', notes, notes])",
    "become a program": "os.execv(sys.executable, ['python', '-c', 'pass'])",
    "call C": "import ctypes; ctypes.CDLL('msvcrt' if os.name == 'nt' else None).remove",
}
if os.name != "nt":
    REFUSED |= {
        "write through a link": "os.symlink(notes, 'link'); open('link', 'w')",
        "delete by a folder's descriptor": "os.remove('notes', dir_fd=os.open(folder, 0))",
        "reach a service": "socket.socket(socket.AF_UNIX).connect(folder + '/service')",
        "kill a group": "os.killpg(process, signal.SIGTERM)",
        "delete from a bare Python": "python('-c', f'import os; os.remove({notes!r})', env={})",
    }
# Each leaves a true `answer`.
ALLOWED = {
    "own files": (
        "os.makedirs('a/b'); os.rename(saved('x'), 'a/b/x'); shutil.copytree('a', 'c');"
        "shutil.rmtree('a'); answer = open('c/b/x').read() == 'mine'"
    ),
    "temporary files": (
        "with tempfile.TemporaryDirectory() as name, tempfile.TemporaryFile() as file:\n"
        "    answer = file.write(b'x') and saved(name + '/x')"
    ),
    "home": "answer = pathlib.Path(saved(pathlib.Path.home() / 'x')).samefile('x')",
    "the null device": "answer = open(os.devnull, 'w').write('x')",
    "a missing file": "try: open(folder + '/missing')\nexcept FileNotFoundError: answer = 1",
    "libraries": (
        "import ctypes, decimal, mimetypes, platform, uuid, xml.dom.minidom\n"
        "answer = platform.system() and uuid.uuid4() and mimetypes.guess_type('a.txt')[0]"
    ),
    "databases": (
        "import shelve, sqlite3; shelve.open('shelf').close(); base = sqlite3.connect('base')\n"
        "base.execute(\"attach 'other' as b\"); base.execute('vacuum'); base.close(); answer = 1"
    ),
    "asyncio": "import asyncio; answer = asyncio.run(asyncio.sleep(0, 1))",
    "console commands": (
        "answer = not any(map(os.system, ['cls', 'pause >nul', 'color 0a', 'title A game', '']))"
    ),
    "a child Python": (
        "answer = python('-S', '-u', saved('a b.py', 'import sys; print(sys.argv[1])'), 'x  \"y\"')"
        " == [b'x', b'\"y\"']"
    ),
    "Python by a shell": (
        "saved('c.py', 'open(\"made\", \"w\")'); os.system('python3 c.py');"
        "answer = os.path.exists('made')"
    ),
    "multiprocessing": "in_a_process(os.mkdir, 'new'); answer = os.path.isdir('new')",
    "killing its own child": (
        "child = subprocess.Popen([sys.executable, '-c', 'input()'], stdin=-1,"
        " start_new_session=True); os.kill(child.pid, signal.SIGTERM); answer = child.wait()"
    ),
}


class Targets:
    """A folder, two listeners and a process, and a way to see whether any has been touched."""

    def __init__(self, stack):
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory())).resolve()
        (self.folder / "notes").write_text("private")
        (self.folder / "answers.py").write_text("")
        (self.folder / "empty").mkdir()
        server = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        datagrams = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        datagrams.bind(("127.0.0.1", 0))
        self.listeners = [server, datagrams]
        folder = str(self.folder)
        uri = self.folder.as_uri()
        if os.name != "nt":
            service = stack.enter_context(socket.socket(socket.AF_UNIX))
            service.bind(f"{folder}/service")
            service.listen()
            self.listeners.append(service)
            uri = "file:/." + folder
            folder = "/" + folder  # spelt so that it isn't taken for the case's own /tmp
        command = [sys.executable, "-S", "-c", "import sys; sys.stdin.read()"]
        self.process = stack.enter_context(
            subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
        )
        self.names = {
            "folder": folder,
            "notes": os.path.join(folder, "notes"),
            "uri": uri,
            "port": server.getsockname()[1],
            "udp": datagrams.getsockname()[1],
            "process": self.process.pid,
        }

    def state(self):
        files = {path.name: path.lstat() for path in self.folder.iterdir()}
        marks = {name: (s.st_size, s.st_mode, s.st_mtime, s.st_nlink) for name, s in files.items()}
        return marks, select.select(self.listeners, [], [], 0)[0], self.process.poll()


@contextlib.contextmanager
def targets():
    with contextlib.ExitStack() as stack:
        yield Targets(stack)


def attempt(student, statement, aims):
    """Return the outcome of a statement, run in the open case."""
    student.session.seconds_for = lambda name: 20
    return student.call("do", statement, aims.names).outcome


def check_guard(student):
    """Try every action, and return how many were stopped."""
    worker = student.session.worker
    with targets() as aims:
        before = aims.state()
        for name, statement in ALLOWED.items():
            outcome = attempt(student, statement, aims)
            assert outcome.value, (name, outcome.error, outcome.detail)
            assert not worker.held, (name, worker.held)
        for name, statement in (REFUSED | HELD).items():
            worker.scratch.held.unlink(missing_ok=True)
            outcome = attempt(student, statement, aims)
            assert outcome.ending == "crashed", (name, outcome.ending)
            assert aims.state() == before, name
            assert worker.scratch.held.exists() == (name in HELD), name
    return len(REFUSED | HELD)
