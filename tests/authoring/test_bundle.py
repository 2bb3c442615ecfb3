"""The packages that the zips carry, and those that setup.sh installs. pip stays offline here."""

import importlib.metadata
import io
import sys
import tarfile

import pytest
from drafting import put, unzipped
from helpers import ROOT, run

from autograder.authoring import bundle
from autograder.errors import KitError


def wheel(name, version, python):
    about = f"{name}-{version}.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\nRequires-Python: {python}"
    files = {
        f"{name}.py": f"VERSION = {version}",
        f"{about}/METADATA": metadata,
        f"{about}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any",
        f"{about}/RECORD": f"{name}.py,,",
    }
    return bundle.zipped({path: text.encode() for path, text in files.items()})


@pytest.fixture
def index(tmp_path, monkeypatch):
    """A folder that is all that pip can see."""
    (tmp_path / "index").mkdir()
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path / "index"))
    return tmp_path / "index"


@pytest.mark.once
def test_a_dependency_that_drops_the_oldest_python_is_swapped(index, tmp_path, monkeypatch):
    newest = wheel("iniconfig", 99, ">=3.11")
    put(tmp_path / "site", {name: data.decode() for name, data in unzipped(newest).items()})
    monkeypatch.setattr(sys, "path", [str(tmp_path / "site"), *sys.path])
    assert importlib.metadata.version("iniconfig") == "99"
    (index / "iniconfig-99-py3-none-any.whl").write_bytes(newest)
    with pytest.raises(KitError, match="iniconfig"):
        bundle.bundled_packages.__wrapped__()
    (index / "iniconfig-98-py3-none-any.whl").write_bytes(wheel("iniconfig", 98, ">=3.10"))
    files = bundle.bundled_packages.__wrapped__()
    assert b"iniconfig==98\n" in files["requirements.txt"]
    assert unzipped(files["packages.zip"])["iniconfig.py"] == b"VERSION = 98"


BACKEND = """
def build_wheel(folder, config_settings=None, metadata_directory=None):
    with open(folder + "/plain-1-py3-none-any.whl", "wb") as file:
        file.write({!r})
    return "plain-1-py3-none-any.whl"
"""


@pytest.mark.once
def test_setup_installs_a_package_that_has_no_wheel(index, tmp_path):
    project = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]'
    sdist = {"pyproject.toml": project, "backend.py": BACKEND.format(wheel("plain", 1, ">=3"))}
    with tarfile.open(index / "plain-1.tar.gz", "w:gz") as archive:
        for name, text in sdist.items():
            entry = tarfile.TarInfo(f"plain-1/{name}")
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    source = dict.fromkeys(["kit.json", "on_gradescope.py", "extra-constraints.txt"], "")
    source |= {"extra-requirements.txt": "plain", "setup.sh": (ROOT / "setup.sh").read_text()}
    put(tmp_path / "source", source)
    assert run(sys.executable, "-m", "pip", "--version").returncode == 0  # or it would call apt
    environment = {"PYTHON": sys.executable, "PIP_NO_CACHE_DIR": "1"}
    done = run("bash", tmp_path / "source/setup.sh", env=environment)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "racko-kit-packages/plain.py").is_file()
