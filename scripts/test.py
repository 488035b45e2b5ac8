"""Set up whatever is missing, then run every check. With arguments, run only pytest, on those.

Most tests need X11 and Debian's programs. `--portable` runs what macOS and Windows can.
"""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import environment
import test_tools
from environment import BIN, PYTHON, ROOT

CHECKS = {
    "Lint": [BIN / "ruff", "check", "."],
    "Format": [BIN / "ruff", "format", "--check", "."],
    "Imports": [BIN / "lint-imports"],
    "Types": [BIN / "mypy"],
    **{
        f"Types on {name}": [BIN / "mypy", "--platform", name, "--cache-dir", f".mypy_cache/{name}"]
        for name in ("darwin", "win32")
    },
    # Most tests wait on a child process, so there are more workers than a small machine has cores.
    "Tests": [BIN / "pytest", "-q", "-n", "3", "--dist", "worksteal", "--durations", "10"],
}
PORTABLE_CHECKS = {
    "Types": [BIN / "mypy"],
    "Tests": [BIN / "pytest", "-q", "-n", "3", "--portable"],
    "The real window": [PYTHON, ROOT / "packaging" / "smoke.py", BIN / "terax-qt"],
}


def run_quietly(command):
    return subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def main(arguments):
    portable = arguments == ["--portable"]
    chosen = {"Tests": [BIN / "pytest", *arguments]} if arguments else CHECKS
    checks = PORTABLE_CHECKS if portable else chosen
    with environment.plain_failures(), ThreadPoolExecutor(2) as pool:
        environment.prepare("dev")
        environment.compile_source()
        # These take minutes on a fresh machine, and so do the tools' downloads.
        types = [name for name in checks if name.startswith("Types")]
        early = {name: pool.submit(run_quietly, checks[name]) for name in types}
        if not portable:
            test_tools.ensure()
    failed = []
    for name, command in checks.items():
        environment.step(name)
        if name in early:
            result = early[name].result()
            print(result.stdout.decode(errors="replace"), end="", flush=True)
        else:
            started, result = time.monotonic(), subprocess.run(command, cwd=ROOT)
            print(f"{name}: {time.monotonic() - started:.0f} s", flush=True)
        if result.returncode:
            failed.append(name)
    return f"Failed: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
