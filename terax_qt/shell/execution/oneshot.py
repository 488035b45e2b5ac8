"""A command in a fresh shell, which leaves no process behind."""

import threading

from terax_qt.core.cancel import Cancel
from terax_qt.shell.execution.launcher import Launcher, OnOutput, RunOptions, start_reading
from terax_qt.shell.execution.output import Capture, Outcome

_DRAIN_SECONDS = 2


def run_once(
    launcher: Launcher,
    command: str,
    launch: RunOptions,
    timeout: float,
    cancel: Cancel,
    on_output: OnOutput,
) -> Outcome:
    capture = Capture()
    timed_out = threading.Event()

    def receive(data: bytes) -> None:
        capture.add(data)
        on_output(data)

    def expire() -> None:
        timed_out.set()
        process.kill()

    process = launcher.spawn(launcher.shell_words(command), launch, launcher.mounts(launch))
    process.stdin.close()
    reader = start_reading(process, receive)
    timer = threading.Timer(timeout, expire)
    timer.daemon = True
    timer.start()
    try:
        with cancel.interrupting(process.kill):
            exit_code = process.wait()
    finally:
        timer.cancel()
        process.kill()
        reader.join(_DRAIN_SECONDS)
    cancel.check()
    code = None if timed_out.is_set() else shell_status(exit_code or 0)
    return Outcome(capture.text(), code, launch.cwd, capture.truncated)


def shell_status(exit_code: int) -> int:
    """Convert an exit code to what a shell reports, such as 137 for SIGKILL."""
    return exit_code if exit_code >= 0 else 128 - exit_code
