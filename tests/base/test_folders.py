import sys

import platformdirs
import pytest
from platformdirs.macos import MacOS
from platformdirs.unix import Unix
from rulewright.base.folders import cache_folder
from rulewright.session.autosave import saves_folder

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It moves the home by HOME.")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("RULEWRIGHT_SAVES", "XDG_DATA_HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "system, data", [(Unix, ".local/share"), (MacOS, "Library/Application Support")]
)
def test_saves_are_where_release_1_put_them(tmp_path, monkeypatch, system, data):
    monkeypatch.setattr(platformdirs, "PlatformDirs", system)
    assert saves_folder() == tmp_path / data / "rulewright" / "saves"
    for name in ("LOCALAPPDATA", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))
        assert saves_folder() == tmp_path / name / "rulewright" / "saves"
    monkeypatch.setenv("RULEWRIGHT_SAVES", str(tmp_path / "mine"))
    assert saves_folder() == tmp_path / "mine"


def test_the_cache_never_depends_on_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "PlatformDirs", Unix)
    monkeypatch.setenv("XDG_CACHE_HOME", "relative")
    assert cache_folder() == tmp_path / ".cache" / "rulewright"
