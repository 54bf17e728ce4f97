import pytest

from nbviz.errors import InputError
from nbviz.table.atomic import replacing


def write(path, data=b"new"):
    with replacing(path) as file:
        file.write(data)


def test_a_new_file_has_the_usual_mode(tmp_path):
    (tmp_path / "plain").touch()
    write(tmp_path / "ours")
    assert (tmp_path / "ours").stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path):
    old, link = tmp_path / "old", tmp_path / "link"
    old.touch(0o600)
    link.symlink_to(old)
    write(link)
    assert (old.read_bytes(), old.stat().st_mode & 0o777) == (b"new", 0o600)


def test_a_failure_leaves_the_old_file_and_no_other(tmp_path):
    (tmp_path / "old").write_bytes(b"old")
    with pytest.raises(TypeError):
        write(tmp_path / "old", "no bytes")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
    with pytest.raises(InputError, match="Cannot write"):
        write(tmp_path / "absent" / "new")


def test_the_draft_is_made_in_the_folder_whose_rights_it_must_have(tmp_path):
    """On Windows a file keeps the rights of the folder that it was made in."""
    with replacing(tmp_path / "new"):
        assert [path.is_file() for path in tmp_path.iterdir()] == [True]


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    write("~/model.json")
    assert (tmp_path / "model.json").read_bytes() == b"new"
