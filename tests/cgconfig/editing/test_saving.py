import os

import pytest

from cgconfig.editing.saving import save


@pytest.fixture
def file(tmp_path):
    (tmp_path / "config.yaml").write_bytes(b"old")
    return tmp_path / "config.yaml"


def test_the_mode_and_a_symlink_survive(file):
    file.chmod(0o640)
    link = file.with_name("link.yaml")
    link.symlink_to(file)
    save(str(link), b"old", b"new")
    assert link.is_symlink() and file.read_bytes() == b"new" and file.stat().st_mode & 0o777 == 0o640


def test_a_file_that_changed_meanwhile_is_kept(file):
    with pytest.raises(OSError, match="meanwhile"):
        save(str(file), b"older", b"new")
    assert file.read_bytes() == b"old" and os.listdir(file.parent) == [file.name]


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_an_interruption_leaves_the_old_file_and_nothing_else(file, monkeypatch, step):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, step, interrupt)
    with pytest.raises(KeyboardInterrupt):
        save(str(file), b"old", b"new")
    assert file.read_bytes() == b"old" and os.listdir(file.parent) == [file.name]
