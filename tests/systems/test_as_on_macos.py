"""What macOS needs, pinned where it can be on Linux."""

import os
import re
import subprocess
import sys

from terax_qt.features.settings.key_conflicts import conflicts
from terax_qt.shell.execution.state import REPORT, parse_report
from terax_qt.shell.sandbox.profiles import Mount, seatbelt
from terax_qt.ui.actions import MACOS_KEYS

# What Apple's bash 3.2.57 prints for `declare -p NAME…`.
BASH_3 = r"""declare -- BASH_VERSION="3.2.57(1)-release"
declare -a LIST='([0]="x" [1]="it'\''s")'
declare -x TEXT="one
two"
"""


def test_the_variables_of_bash_3_are_read():
    variables = parse_report(f"/\n\0{BASH_3}\0\0").variables
    script = "\n".join([*variables.values(), 'printf "%s|" "${LIST[@]}" "$TEXT"'])
    assert subprocess.check_output(["bash", "-c", script]) == b"x|it's|one\ntwo|"


def test_bash_3_is_asked_for_each_variable_by_name():
    stand_in = "BASH_VERSION=3.2; IFS=:; export Z_1=a; _b=c"
    report = subprocess.check_output(["bash", "-c", f"{stand_in}; {REPORT}"], text=True)
    variables = parse_report(report).variables
    assert (variables["Z_1"], variables["_b"]) == ('declare -x Z_1="a"', 'declare -- _b="c"')


def allows(words, operation, path):
    """Seatbelt's reading: the last rule that names the operation wins, then its family's."""
    parameters = dict(word.split("=", 1) for word in words if re.match(r"P\d+=", word))
    rules = re.findall(r"\((allow|deny) ([a-z*\- ]+)(\(\w+ .*?[\")]\))?\)", words[-1])
    family = "-".join(operation.split("-")[:2]) + "*"
    for name in (operation, family, "default"):
        for verdict, operations, where in reversed(rules):
            folder, pattern = re.search(r"P\d+", where), re.search(r'#"(.*)"', where)
            inside = folder and f"{path}/".startswith(f"{parameters[folder[0]]}/")
            if name in operations.split() and (
                not where or inside or (pattern and re.search(pattern[1], path))
            ):
                return verdict == "allow"
    raise AssertionError("no default")


def test_the_seatbelt_profile_lets_ordinary_tools_work():
    own, users = "/private/tmp/terax-sandbox.1/tmp", "/private/var/folders/ab/cdef/T"
    mounts = [Mount("/work", "writable"), Mount(own, "writable"), Mount("/private/tmp", "scratch")]
    words = seatbelt("sandbox-exec", [*mounts, Mount("/keeper", "hidden_folder")])
    for path in ("/work/a", f"{own}/a", f"{users}/xcrun_db", "/private/tmp/sh-thd-1"):
        assert allows(words, "file-read-data", path) and allows(words, "file-write-data", path)
    for path in ("/private/tmp/other", "/keeper/socket"):
        assert not allows(words, "file-read-data", path)
    for path in ("/Users/me/.zshrc", "/private/tmp/other", f"{users}/terax-qt-501/control.sock"):
        assert not allows(words, "file-write-data", path)
    assert "com.apple.bsd.dirhelper" in words[-1] and '(remote ip "localhost:*")' in words[-1]
    words = seatbelt("sandbox-exec", [Mount("/keeper", "hidden_folder")], files_only=True)
    assert not allows(words, "network-outbound", "/keeper/socket")


def test_no_default_key_is_one_that_macos_takes(workbench, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    taken = {"Ctrl+H", "Ctrl+M", "Ctrl+Space", "Ctrl+Tab", "Meta+Ctrl+D", "Meta+Ctrl+F"}
    taken |= {"Ctrl+Alt+D", "Ctrl+Alt+H", "Ctrl+Alt+M", "Ctrl+Alt+Esc", "Ctrl+Shift+Q"}
    actions = workbench.actions
    assert [it.id for it in actions if taken & {k.toString() for k in actions.keys(it)}] == []
    moved = [text for id, text in conflicts(actions).items() if id in MACOS_KEYS]
    assert not [text for text in moved if text.startswith("Also")]


def test_the_core_profile_is_the_default_before_qt_starts():
    code = """
import sys; from terax_qt.ui import graphics; from PySide6.QtGui import QSurfaceFormat as Format
sys.platform = "darwin"; graphics.before_application()
print(Format.defaultFormat().profile().name, Format.defaultFormat().version())
graphics.choose_for_preview(terminal_wants_gpu=False)
import os; print(os.environ["QSG_RHI_BACKEND"], graphics.may_use_opengl())"""
    said = subprocess.check_output([sys.executable, "-c", code], text=True, env=os.environ)
    assert said == "CoreProfile (3, 3)\nmetal False\n"
