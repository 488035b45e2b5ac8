"""Compile `native/` for every system into `resources/kernel/`, which is kept in git.

Users then need no compiler. The same source gives the same bytes, and a test checks that it does.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCES = sorted((ROOT / "native").glob("*.c"))
TARGETS = {
    "linux-x86_64.so": "x86_64-linux-none",
    "linux-arm64.so": "aarch64-linux-none",
    "darwin-x86_64.dylib": "x86_64-macos.12.0",
    "darwin-arm64.dylib": "aarch64-macos.12.0",
    "win32-x86_64.dll": "x86_64-windows-gnu",
    "win32-arm64.dll": "aarch64-windows-gnu",
}
FLAGS = [
    *("-std=c11", "-O2", "-Wall", "-Wextra", "-Werror", "-shared", "-s", "-fvisibility=hidden"),
    *("-ffreestanding", "-nostdlib", "-fno-stack-protector", "-fno-sanitize=all"),
]


def build(folder):
    for name, target in TARGETS.items():
        with tempfile.TemporaryDirectory() as scratch:
            compiler = [sys.executable, "-m", "ziglang", "cc", "-target", target]
            subprocess.run([*compiler, *FLAGS, *SOURCES, "-o", name], cwd=scratch, check=True)
            shutil.copyfile(Path(scratch, name), folder / name)


if __name__ == "__main__":
    build(ROOT / "resources" / "kernel")
