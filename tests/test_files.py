import os

import pytest

from figlang.core.errors import InputError
from figlang.core.files import read_text, refuse_overwrite, write_atomically


def test_text_comes_back_byte_for_byte(tmp_path):
    data = "\ufeffZoë\r\n</s> 🙂\r{x}\n".encode()
    (tmp_path / "in").write_bytes(data)
    write_atomically(tmp_path / "out", read_text(tmp_path / "in"))
    assert (tmp_path / "out").read_bytes() == data


@pytest.mark.parametrize(("data", "cause"), [(b"a\0b", "binary"), (b"caf\xe9", "UTF-8"), (b"a" * 11, "limit")])
def test_unreadable_files_name_the_cause(tmp_path, data, cause):
    (tmp_path / "in").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read_text(tmp_path / "in", limit=10)


def test_missing_files_and_folders(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        read_text(tmp_path / "none")
    with pytest.raises(InputError, match="folder"):
        read_text(tmp_path)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def pieces():
        yield b"new"
        raise OSError(28, "No space left on device")

    write_atomically(tmp_path / "out", "old")
    with pytest.raises(InputError, match="No space"):
        write_atomically(tmp_path / "out", pieces())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_an_input_is_not_overwritten_under_another_name(tmp_path):
    (tmp_path / "in").write_text("x")
    (tmp_path / "link").symlink_to(tmp_path / "in")
    refuse_overwrite(tmp_path / "new", tmp_path / "in")
    with pytest.raises(InputError, match="overwrite"):
        refuse_overwrite(tmp_path / "link", "-", tmp_path / "in")


def test_an_output_that_cannot_be_written_is_refused_before_any_work(tmp_path, monkeypatch):
    (tmp_path / "file").write_text("x")
    refuse_overwrite(tmp_path / "new" / "deeper" / "out")
    with pytest.raises(InputError, match="file is not a folder that you may write in"):
        refuse_overwrite(tmp_path / "file" / "out")
    monkeypatch.setattr("os.access", lambda path, mode: False)  # Root may write in a read-only folder.
    refuse_overwrite(os.devnull)
    with pytest.raises(InputError, match="Cannot write"):
        refuse_overwrite(tmp_path / "new" / "out")
