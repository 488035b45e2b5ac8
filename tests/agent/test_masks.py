"""The mask that hides a secret from a model never reaches a file."""

import inspect

import pytest

from terax_qt.agent.approval import Review
from terax_qt.agent.masks import unmask
from terax_qt.core.errors import TeraxError
from terax_qt.services.secrets import redact as redaction
from terax_qt.services.secrets.redact import MARK, redact

CONFIG = "name: shop\nurl: postgres://shop:Zq8vT3kLm9@db/shop\nport: 5432\n"
BODY = "".join(f"{letter * 8}Qw3/{'x9Z' * 17}A\n" for letter in "abc")
KEY = f"first\n-----BEGIN PRIVATE KEY-----\n{BODY}-----END PRIVATE KEY-----\nlast\n"


@pytest.mark.parametrize("target", [None, "", "other: 1\n", f'HIDDEN = "{MARK}"\n'])
def test_a_copy_of_a_masked_file_is_refused(rig, target):
    rig.write({"a.yml": CONFIG} | ({} if target is None else {"b.yml": target}))
    before = rig.files()
    assert MARK in rig.call("read_file", path="a.yml").output
    result = rig.call("write_file", path="b.yml", content=(target or "") + redact(CONFIG))
    assert result.status == "error" and "mask" in result.output and rig.files() == before


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("text", [CONFIG, KEY])
def test_a_rewritten_file_keeps_its_real_values(rig, text, ending):
    rig.write({"a.txt": text.replace("\n", ending)})
    assert MARK in redact(text)
    assert rig.call("write_file", path="a.txt", content=f"top\n{redact(text)}").status == "ok"
    assert rig.read("a.txt") == f"top\n{text}".replace("\n", ending)


def test_a_masked_line_may_move_and_may_not_change():
    name, url, port = CONFIG.splitlines(keepends=True)
    assert unmask(CONFIG, redact(name + port + "a\n" + url)) == name + port + "a\n" + url
    with pytest.raises(TeraxError, match="line 2"):
        unmask(CONFIG, redact(CONFIG).replace("@db", "@other"))


def test_a_real_mention_does_not_vouch_for_a_mask():
    old = f"# {MARK}\n{CONFIG}".replace("name: shop\n", "")
    with pytest.raises(TeraxError):
        unmask(old, redact(CONFIG).replace("@db", "@other"))


def test_our_own_source_can_be_edited(rig):
    source = inspect.getsource(redaction) + f'\nHIDDEN = "{MARK}"\n'
    rig.write({"redact.py": source})
    old, new = f'HIDDEN = "{MARK}"', f'SHOWN: str = "{MARK}"'
    assert rig.call("edit_file", path="redact.py", old=old, new=new).status == "ok"
    assert rig.read("redact.py") == source.replace(old, new)


def test_the_model_is_told_what_the_user_typed_in_the_review(rig):
    rig.write({"a.txt": "one\ntwo\n"})
    path = f"{rig.root}/a.txt"
    rig.user.reviewer = lambda _: Review({path: "one\nmine\n"}, edited=frozenset([path]))
    output = rig.call("edit_file", path="a.txt", old="two", new="yours").output
    assert rig.read("a.txt") == "one\nmine\n"
    assert "by hand" in output and "-yours\n+mine" in output and "rejected" not in output
