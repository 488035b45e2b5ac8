"""Collected on Windows alone: see `collect_ignore_glob` in conftest."""

import sys
from multiprocessing import AuthenticationError, connection

import psutil
import pytest

from terax_qt.hosts.control_socket import instance_name
from terax_qt.hosts.keeper import windows
from terax_qt.hosts.keeper.client import Keeper
from terax_qt.hosts.keeper.kept_pty import Limits
from terax_qt.hosts.processes import is_running
from tests.keeper.stand_in import StandIn
from tests.support.waiting import wait_for
from tests.support.wine import on_console

PROGRAM = """
import os, time
print("before", flush=True)
while not os.path.exists(os.environ["GO"]): time.sleep(0.05)
print("meanwhile", flush=True)
os.mkdir(os.environ["GO"] + "ne")
raise SystemExit(int(input()))
"""


def test_a_program_outlives_its_window_and_only_the_key_opens_the_pipe(tmp_path):
    go, limits = tmp_path / "go", Limits.for_scrollback(1000)
    first = StandIn(
        limits, on_console(sys.executable, "-c", PROGRAM), {"GO": str(go)}, engine="auto"
    )
    wait_for(lambda: "before" in first.text(), explain=first.text)
    keeper = psutil.Process(first.kept.pid).parent()
    first.session.detach()
    go.touch()
    wait_for((tmp_path / "gone").exists)
    wait_for(lambda: not Keeper().sessions()[0].attached)
    with pytest.raises(AuthenticationError):
        connection.Client(windows.address(instance_name()), "AF_PIPE", b"another key")

    second = StandIn(limits, engine="auto")
    wait_for(lambda: second.text().split() == ["before", "meanwhile"], explain=second.text)
    assert second.kept.pid == first.kept.pid
    second.session.write(b"7\r")
    assert wait_for(lambda: second.session.exit_code) == 7
    wait_for(lambda: not is_running(keeper.pid))
