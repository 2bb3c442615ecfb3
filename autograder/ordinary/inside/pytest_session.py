"""Start pytest, or use a session that was started before the fork.

Configuring pytest costs more than most files of tests do, and every submission needs it twice.
"""

import os
from pathlib import Path
from typing import Any

UNUSED_PLUGINS = (
    "cacheprovider debugging doctest faulthandler junitxml pastebin setuponly setupplan stepwise "
    "threadexception unraisableexception"
)
OPTIONS = ["--capture=no", "--disable-plugin-autoload"]
OPTIONS += [f"-pno:{name}" for name in UNUSED_PLUGINS.split()]

_prepared: list[Any] = []  # the session, in a process that has one


class Adjustments:
    """The plugin that makes pytest work without those that are left out."""

    def pytest_addoption(self, parser: Any) -> None:
        # The unittest plugin asks for these two of the debugging plugin's.
        parser.addoption("--pdb", dest="usepdb", action="store_true", default=False)
        parser.addoption("--trace", action="store_true", default=False)

    def pytest_sessionstart(self, session: Any) -> None:
        # Its dots would land among what the tests print.
        session.config.pluginmanager.unregister(name="terminalreporter")
        session.config.addinivalue_line("markers", "timeout: the kit has its own time limit")


def bare_config(*options: str) -> Any:
    """Return a configuration of pytest in which no file has a say."""
    import pytest

    return pytest.Config.fromdictargs({}, [*OPTIONS, "-c", os.devnull, "--noconftest", *options])


def prepare_session() -> None:
    """Start a session that knows no tests yet, for all the processes that this one will fork."""
    import pytest

    if _prepared:
        return
    config = bare_config("-pno:assertion", "-pno:terminal")  # only a conftest.py would miss them
    config.pluginmanager.register(Adjustments())
    config.hook.pytest_configure.call_historic(kwargs={"config": config})
    session = pytest.Session.from_config(config)
    config.hook.pytest_sessionstart(session=session)
    _prepared.append(session)


def run_pytest(plugin: Any, folder: str, body: dict[str, Any]) -> None:
    """Collect `body["tests"]` in `folder`, and come to the plugin's pytest_runtestloop."""
    if _prepared and not body["is_configured"]:
        _run_prepared(_prepared[0], plugin, folder, body["tests"])
        return
    import pytest

    settings = os.path.join(folder, "pytest.ini")
    if not os.path.isfile(settings):  # so that pytest looks for none further up
        settings = os.path.join(os.path.dirname(folder), "pytest.ini")
        open(settings, "w").close()
    options = ["-q", "--assert=plain", "-c", settings]
    options += [f"--rootdir={folder}", f"--confcutdir={folder}"]
    options += [f"-p{name}" for name in body["plugins"]]
    options += [os.path.join(folder, name) for name in body["tests"]]
    pytest.main([*OPTIONS, *options], [Adjustments(), plugin])


def _run_prepared(session: Any, plugin: Any, folder: str, tests: list[str]) -> None:
    import pytest

    config = session.config
    config.pluginmanager.register(plugin)
    items: list[Any] = []
    for name in tests:
        module = pytest.Module.from_parent(session, path=Path(folder, name), nodeid=name)
        items += session.genitems(module)
    config.hook.pytest_collection_modifyitems(session=session, config=config, items=items)
    session.items = items
    plugin.pytest_runtestloop(session)
