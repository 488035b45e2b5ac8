import os
import random

import pytest

from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import FileChanged
from terax_qt.hosts.local import LocalHost
from terax_qt.services import files

HOST = LocalHost()


def edit(path, old, new):
    found = files.read_text(HOST, str(path))
    files.save_text(HOST, str(path), files.replace_text(found.text, old, new).text, found)
    return found


@pytest.mark.parametrize(
    ("line", "codec", "mark"),
    [
        ("# 这是一个用于测试的文件", "gbk", b""),
        ("中文", "gbk", b""),
        ("déjà vu à la crème brûlée", "latin-1", b""),
        ("año señor ¿qué?", "latin-1", b""),
        ("it’s “quoted” – © 2020", "cp1252", b""),
        ("こんにちは世界", "cp932", b""),
        ("Привет, мир", "cp1251", b""),
        ("naïve 🙂", "utf-16-le", b"\xff\xfe"),
        ("naïve 🙂", "utf-16-be", b"\xfe\xff"),
        ("naïve 🙂", "utf-32-le", b"\xff\xfe\0\0"),
        ("naïve 🙂", "utf-8", b"\xef\xbb\xbf"),
    ],
)
def test_editing_one_line_keeps_the_encoding_and_the_mark(tmp_path, line, codec, mark):
    path = tmp_path / "a.txt"
    path.write_bytes(mark + f"{line}\r\nx = 1\n".encode(codec))
    assert edit(path, "x = 1", "x = 2").text == f"{line}\r\nx = 1\n"
    assert path.read_bytes() == mark + f"{line}\r\nx = 2\n".encode(codec)


def test_stray_bytes_survive_whatever_is_guessed(tmp_path):
    path = tmp_path / "a.txt"
    body = "é 🙂 ".encode() + bytes(range(0x80, 0x100))
    path.write_bytes(body + b"\nx = 1\n")
    edit(path, "x = 1", "x = 2")
    assert path.read_bytes() == body + b"\nx = 2\n"


def test_a_lossy_decode_is_never_saved(tmp_path):
    path = tmp_path / "a.txt"
    half_a_pair = b"\xff\xfea\0\0\xd8b\0"
    path.write_bytes(half_a_pair)
    with pytest.raises(TeraxError, match="not valid UTF-16"):
        edit(path, "a", "c")
    assert path.read_bytes() == half_a_pair


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_utf_8_with_one_stray_byte_stays_utf_8(tmp_path, mark):
    path = tmp_path / "a.txt"
    path.write_bytes(mark + "café\n".encode() + b"it\x92s\nx = 1\n")
    found = edit(path, "x = 1", "x = ☃")
    assert (found.encoding.name, found.text[:5]) == ("utf-8", "café\n")
    assert found.note == "The byte 0x92 on line 2 is not valid UTF-8. Saving keeps it."
    assert path.read_bytes() == mark + "café\n".encode() + b"it\x92s\n" + "x = ☃\n".encode()
    with pytest.raises(files.Unencodable, match="The byte 0x92 on line 2"):
        files.encode(found.text, files.Encoding("utf-16-le"))


def test_a_guess_is_announced_however_late_its_evidence_comes():
    found = files.decode(b"x = 1\n" * 100_000 + "# Привет, мир\n".encode("cp1251"))
    assert found.text.endswith("# Привет, мир\n")
    assert "guessed to be Windows-1251" in found.note
    assert files.decode("Привет".encode()).note == ""


def test_any_bytes_come_back_as_they_were_or_are_marked_lossy():
    chance = random.Random(5)
    pieces = [each.encode() for each in "a\né🙂中\U0010fe92"] + [b"\x92", b"\xed\xb2\x80", b"\x81"]
    for _ in range(300):
        data = b"".join(chance.choices(pieces, k=chance.randint(1, 12)))
        found = files.decode(data)
        found.text.encode()  # no lone surrogates
        assert found.lossy or files.encode(found.text, found.encoding) == data
        assert not (found.lossy and found.encoding == files.UTF_8)


def test_a_character_that_the_encoding_lacks_is_named(tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes(b"caf\xe9\nb\n")
    with pytest.raises(files.Unencodable, match="'🙂' on line 2"):
        edit(path, "b", "🙂")
    assert path.read_bytes() == b"caf\xe9\nb\n"


def test_mode_and_links_are_kept(tmp_path):
    script, link, twin = tmp_path / "run.sh", tmp_path / "link", tmp_path / "twin"
    script.write_text("echo a\n")
    script.chmod(0o755)
    link.symlink_to(script)
    edit(link, "a", "b")
    os.link(script, twin)
    edit(link, "b", "c")
    assert link.is_symlink()
    assert twin.read_text() == "echo c\n"
    assert script.stat().st_mode & 0o777 == 0o755


def test_a_file_that_changed_since_it_was_read_is_not_overwritten(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("one")
    found = files.read_text(HOST, str(path))
    path.write_text("theirs")
    with pytest.raises(FileChanged):
        files.save_text(HOST, str(path), "mine", found)
    assert path.read_text() == "theirs"


def test_binary_large_and_missing_files_are_refused_by_name(tmp_path):
    path = tmp_path / "a.bin"
    with pytest.raises(FileNotFoundError):
        files.read_text(HOST, str(path))
    path.write_bytes(b"\x7fELF\0\0")
    with pytest.raises(files.BinaryFile, match=r"a\.bin"):
        files.read_text(HOST, str(path))
    os.truncate(path, 300 << 20)
    with pytest.raises(files.TooLarge, match=r"300\.0 MB.*256\.0 MB"):
        files.read_text(HOST, str(path))


def test_a_new_file_gets_its_folders(tmp_path):
    files.save_text(HOST, str(tmp_path / "a" / "b.txt"), "é\n")
    assert (tmp_path / "a" / "b.txt").read_bytes() == "é\n".encode()
