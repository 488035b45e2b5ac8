"""Makes `.venv` from a stock Python, and keeps it in step with `pyproject.toml`."""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import system_packages

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / ("python.exe" if os.name == "nt" else "python")
_STAMP = VENV / "installed.txt"


def step(text):
    print(f"==> {text}", flush=True)


@contextmanager
def plain_failures():
    try:
        yield
    except subprocess.CalledProcessError as error:
        sys.exit(f"This failed with exit code {error.returncode}: {' '.join(map(str, error.cmd))}")
    except KeyboardInterrupt:
        sys.exit(130)


def prepare(extra=None):
    """`extra` is one of those in `pyproject.toml`."""
    if not (3, 11) <= sys.version_info[:2] <= (3, 14):
        sys.exit(f"Terax Qt needs Python 3.11 to 3.14, and this is {sys.version.split()[0]}.")
    system_packages.ensure(for_tests=extra == "dev")
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = _STAMP.read_text().split() if _STAMP.exists() and PYTHON.exists() else []
    if wanted in stamp and (not extra or extra in stamp):
        return
    if not stamp:
        _create(_python_with_fast_engine() if os.name == "nt" else [sys.executable])
    step("Installing the Python packages (about 1.3 GB the first time)")
    # uv installs in a fraction of pip's time, and compiles the bytecode on every core.
    subprocess.run(
        [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "uv"], check=True
    )
    install = [PYTHON, "-m", "uv", "pip", "install", "--compile-bytecode", "--python", PYTHON]
    target = f".[{extra}]" if extra else "."
    subprocess.run([*install, "--editable", target], check=True, cwd=ROOT, env=_uv_environment())
    _STAMP.write_text(" ".join([*(stamp if wanted in stamp else [wanted]), extra or ""]))


def compile_source():
    """PYTHONDONTWRITEBYTECODE would otherwise make every launch compile it again."""
    subprocess.run([PYTHON, "-m", "compileall", "-q", ROOT / "terax_qt"], check=True)


def _python_with_fast_engine():
    """On Windows, the native terminal engine needs Python 3.13 or later, for x86-64."""
    suits = "import sys; assert (3, 13) <= sys.version_info < (3, 15) and 'AMD64' in sys.version"
    others = [["py", "-3.14"], ["py", "-3.13"], ["python3.14"], ["python3.13"]]
    for python in ([sys.executable], *others):
        asked = [shutil.which(python[0]), *python[1:]]
        if asked[0] and not subprocess.run([*asked, "-c", suits], capture_output=True).returncode:
            return asked
    print(
        "No 64-bit Intel build of Python 3.13 or 3.14 was found, so the terminal will be about a\n"
        "hundred times slower under heavy output. Install one, as with\n"
        f"`winget install Python.Python.3.13`, then delete {VENV} and run this again."
    )
    return [sys.executable]


def _create(python):
    if not importlib.util.find_spec("ensurepip") and shutil.which("apt-get"):
        system_packages.install([f"python3.{sys.version_info[1]}-venv"])
    step(f"Creating {VENV}")
    subprocess.run([*python, "-m", "venv", "--clear", VENV], check=True)


def _uv_environment():
    """uv does not read pip's settings, so hand it the index that the user chose for pip."""
    asked = [PYTHON, "-m", "pip", "config", "get", "global.index-url"]
    configured = subprocess.run(asked, capture_output=True, text=True).stdout.strip()
    index = os.environ.get("PIP_INDEX_URL") or configured
    return (
        {"UV_NATIVE_TLS": "1"} | ({"UV_DEFAULT_INDEX": index} if index else {}) | dict(os.environ)
    )
