"""`--write` replaces all its files or none, whatever goes wrong."""

import errno
import os
import signal
import stat
from pathlib import Path

import pytest

from sluice_cli.errors import SluiceError
from sluice_cli.suggest.rules import Subject
from sluice_cli.suggest.writing import write_rules
from suite.authoring.running import capped, manifest_of

WRITE = """
import os, resource, sys
from pathlib import Path
from suite.authoring.test_write_failures import write
folder = Path(sys.argv[1])
{trouble}
write(folder)
"""
SIGNAL_AT_B = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell has its background jobs ignore it.
def stop(event, given):
    if event == "os.rename" and given[1].endswith("b.yml"):
        os.kill(os.getpid(), {number})
sys.addaudithook(stop)
"""


def write(folder):
    rules = [Subject(name).expect("ok", "true") for name in ("new", "a", "b")]
    return write_rules(manifest_of(new=None, a="a.yml", b="more/b.yml"), folder, rules)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


def with_rules(folder):
    return sorted(name for name, text in contents(folder).items() if "_ok" in text)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "a.yml").write_text("models:\n- name: a\n")
    (tmp_path / "more/b.yml").write_text("models:\n- name: b\n" + "# A long file\n" * 200)
    return tmp_path


def test_a_read_only_file_is_named_and_none_is_changed(folder):
    before = contents(folder)
    (folder / "more/b.yml").chmod(0o444)
    with pytest.raises(SluiceError, match=r"b\.yml could not be written: it is read-only\. No file was changed\."):
        write(folder)
    assert contents(folder) == before


def test_a_disk_that_fills_up_leaves_every_file_whole(folder):
    before = contents(folder)
    ended = capped(WRITE.format(trouble="resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"), folder)
    assert b"b.yml could not be written: File too large. No file was changed." in ended.stderr
    assert contents(folder) == before


@pytest.mark.parametrize("step", ["open", "replace"], ids=["read_only_folder", "file_in_use"])
def test_a_refusal_at_the_last_file_takes_back_the_others(folder, monkeypatch, step):
    """No mode stops root, so the refusal is put in."""
    before, usual = contents(folder), getattr(Path, step)

    def refuse(path, *given, **named):
        if path.parent.name == "more" and path.name != "b.yml":
            raise PermissionError(errno.EACCES, "Permission denied")
        return usual(path, *given, **named)

    monkeypatch.setattr(Path, step, refuse)
    with pytest.raises(SluiceError, match=r"b\.yml could not be written: Permission denied\. No file was changed\."):
        write(folder)
    assert contents(folder) == before


def test_an_edit_that_is_saved_meanwhile_is_not_overwritten(folder, monkeypatch):
    edited = contents(folder) | {"more/b.yml": "# Saved by an editor\n"}
    monkeypatch.setattr(os, "fsync", lambda _: (folder / "more/b.yml").write_text(edited["more/b.yml"]))
    with pytest.raises(SluiceError, match="something else has just changed it"):
        write(folder)
    assert contents(folder) == edited


def test_files_that_cannot_be_put_back_are_named(folder, monkeypatch):
    usual = Path.replace

    def fail_after_a(draft, path):
        if "a.yml" in with_rules(folder):
            raise OSError(errno.EIO, "Input/output error")
        return usual(draft, path)

    monkeypatch.setattr(Path, "replace", fail_after_a)
    with pytest.raises(SluiceError, match=r"could not be put back: \S+/a\.yml\.$"):
        write(folder)
    assert with_rules(folder) == ["a.yml"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM], ids=lambda stop: stop.name)
def test_a_stop_between_two_files_waits_for_the_last(folder, stop):
    assert capped(WRITE.format(trouble=SIGNAL_AT_B.format(number=int(stop))), folder).returncode == -stop
    assert with_rules(folder) == sorted(contents(folder)) == ["a.yml", "more/b.yml", "new.yml"]


def test_after_a_kill_each_file_is_whole_and_a_second_run_does_the_rest(folder):
    before = contents(folder)
    assert capped(WRITE.format(trouble=SIGNAL_AT_B.format(number=9)), folder).returncode == -9
    assert contents(folder)["more/b.yml"] == before["more/b.yml"]
    assert write(folder)[-3:] == [
        *("Added 0 rules to new.yml.", "Added 0 rules to a.yml.", "Added 1 rule to more/b.yml.")
    ]
    assert with_rules(folder) == sorted(contents(folder)) == ["a.yml", "more/b.yml", "new.yml"]


def test_a_link_stays_a_link_and_a_file_keeps_its_mode(folder):
    (folder / "a.yml").rename(folder / "more/real.yml")
    (folder / "a.yml").symlink_to("more/real.yml")
    (folder / "more/real.yml").chmod(0o640)
    os.utime(folder / "more/real.yml", (0, 0))
    write(folder)
    assert (folder / "a.yml").is_symlink() and "more/real.yml" in with_rules(folder)
    status = (folder / "more/real.yml").stat()
    assert stat.S_IMODE(status.st_mode) == 0o640 and status.st_mtime > 0
    assert (folder / "new.yml").stat().st_mode == (folder / "more/b.yml").stat().st_mode
