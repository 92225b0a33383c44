"""The cache of compiled code may make a run quicker, and must never make it different."""

import os
import shutil
import subprocess
import sys

import pytest

from support.ansible import ROOT

pytestmark = pytest.mark.compat

PLUGINS = "ansible_collections.fleetward.openshift.plugins"
SCRIPT = f"""
import sys
from ansible.plugins.loader import init_plugin_loader

init_plugin_loader()
compiled = []
sys.addaudithook(lambda event, args: event == "compile" and compiled.append(str(args[1])))
import {PLUGINS}.action
from {PLUGINS}.module_utils import _sample

print(_sample.VALUE, "compiled" if _sample.__file__ in compiled else "cached", _sample.where().co_filename)
"""


class Installed:
    """As much of the collection as the cache needs, with one file of the test's own."""

    def __init__(self, folder, home):
        self.folder, self.home = folder, home
        plugins = folder.joinpath(*PLUGINS.split("."))
        for name in ("action/__init__.py", "plugin_utils/_bytecode.py"):
            (plugins / name).parent.mkdir(parents=True)
            shutil.copy(ROOT / "plugins" / name, plugins / name)
        self.sample = plugins / "module_utils/_sample.py"
        self.sample.parent.mkdir()
        self.set_value("one")

    def set_value(self, value):
        self.sample.write_text(f"VALUE = {value!r}\ndef where(): return where.__code__\n")
        os.utime(self.sample, (0, 0))  # An image's files all have one time.

    def run(self):
        environment = {"ANSIBLE_HOME": str(self.home), "ANSIBLE_COLLECTIONS_PATH": str(self.folder)}
        done = subprocess.run(
            [sys.executable, "-c", SCRIPT], cwd=self.folder, env=environment, capture_output=True, text=True
        )
        assert (done.returncode, done.stderr) == (0, "")
        value, how, path = done.stdout.split()
        assert path == str(self.sample)
        return value, how

    @property
    def entry(self):
        (entry,) = (path for path in (self.home / "fleetward").rglob("*") if path.is_file())
        return entry


@pytest.fixture
def installed(tmp_path):
    return Installed(tmp_path / "collections", tmp_path / "home")


def test_a_file_is_compiled_again_only_when_its_text_changes(installed):
    assert [installed.run(), installed.run()] == [("one", "compiled"), ("one", "cached")]
    installed.set_value("two")
    assert [installed.run(), installed.run()] == [("two", "compiled"), ("two", "cached")]


def test_another_copy_of_the_collection_takes_the_same_private_entry_over(installed, tmp_path):
    installed.run()
    assert Installed(tmp_path / "elsewhere", installed.home).run() == ("one", "compiled")
    assert installed.entry.parent.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("bytes_left", [0, 20, -10])
def test_an_entry_that_was_cut_short_is_replaced(installed, bytes_left):
    installed.run()
    installed.entry.write_bytes(installed.entry.read_bytes()[:bytes_left])
    assert [installed.run(), installed.run()] == [("one", "compiled"), ("one", "cached")]


def test_a_cache_that_cannot_be_written_is_done_without(installed):
    installed.home.mkdir()
    (installed.home / "fleetward").write_text("a file in the folder's place")
    assert [installed.run(), installed.run()] == [("one", "compiled")] * 2
