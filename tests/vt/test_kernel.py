"""The C kernel: its memory safety, and that the files in git are built from its source."""

import os
import subprocess
import sys
from pathlib import Path

from scripts import build_kernel
from terax_qt.vt import kernel

BUILT = build_kernel.ROOT / "resources" / "kernel"


def test_the_files_in_git_are_those_that_the_source_gives(tmp_path):
    build_kernel.build(tmp_path)
    fresh, kept = ({it.name: it.read_bytes() for it in at.iterdir()} for at in (tmp_path, BUILT))
    assert kernel.file_name() in kept
    assert fresh == kept, "Run scripts/build_kernel.py"


def test_random_frames_under_the_sanitizers(tmp_path):
    library, sanitize = tmp_path / "kernel.so", "-fsanitize=address,undefined"
    flags = ["-std=c11", "-O1", "-g", "-shared", "-fPIC", sanitize, "-fno-sanitize-recover=all"]
    subprocess.run(["gcc", *flags, *build_kernel.SOURCES, "-o", library], check=True)
    runtime = subprocess.check_output(["gcc", "-print-file-name=libasan.so"], text=True).strip()
    # With Python's own allocator, an overrun would land inside a larger block.
    env = {"LD_PRELOAD": runtime, "PYTHONMALLOC": "malloc", "ASAN_OPTIONS": "detect_leaks=0"}
    script = [sys.executable, Path(__file__).with_name("random_frames.py"), library]
    done = subprocess.run(script, env=os.environ | env, capture_output=True, text=True)
    assert (done.stderr, done.stdout) == ("", "720 frames\n")
