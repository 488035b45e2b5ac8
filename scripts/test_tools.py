"""Programs that the tests drive and Debian lacks. They are linked from `.tools/bin`."""

import shlex
import shutil
import subprocess
import sys

from environment import PYTHON, ROOT, step

TOOLS = ROOT / ".tools"
# Package: the programs of it that tests run.
NPM: dict[str, list[str]] = {
    "@modelcontextprotocol/server-everything@2026.8": ["mcp-server-everything"],
    "opencode-ai@1.19": ["opencode"],
    "prettier@3": ["prettier"],
    "pyright@1.1": ["pyright-langserver"],
    "typescript@5": ["tsserver"],
    "typescript-language-server@5": ["typescript-language-server"],
    "vite@6": ["vite"],
}
CONDA_FORGE: dict[str, list[str]] = {
    "actionlint": ["actionlint"],
    "nushell": ["nu"],
    # Debian's package of it would start a server for the whole machine.
    "openssh": ["sshd"],
    "powershell": ["pwsh"],
}
# The evp engine needs a newer Python than the project does, so it is tested in one of its own.
FOR_EVP = ["evp==0.0.1", "platformdirs", "psutil", "pyte==0.8.2", "pytest", "regex"]
# What the tests of Windows' own calls need, in Windows' Python under Wine.
FOR_WINE = [
    *("colorama", "msgspec", "platformdirs", "psutil", "pyte==0.8.2", "pytest", "pywinpty"),
    *("regex", "tomlkit"),
]
_WINE_PYTHON = """#!/bin/bash
export WINEPREFIX={prefix} WINEDEBUG=-all PYTHONUTF8=1 DISPLAY=
export WINEDLLOVERRIDES=mscoree,mshtml,winedbg.exe=
export WINEPATH={folder}';'{folder}/Library/bin PYTHONPATH={root}
# Through a pipe, since Windows' Python cannot use a file that Linux opened.
set -o pipefail
(wine {folder}/python.exe "$@"; status=$?; wineserver -k; exit $status) 2>&1 | cat
"""
# These need a newer Node than Debian's.
NPM_ON_NODE_22 = {
    "@agentclientprotocol/claude-agent-acp@0.117": ["claude-agent-acp"],
    "@google/gemini-cli@0.72": ["gemini"],
    "typescript@7": ["tsc"],
    "@agentclientprotocol/codex-acp@2.13": ["codex-acp"],
    "@modelcontextprotocol/conformance@0.1": ["conformance"],
    "@modelcontextprotocol/inspector@2": ["mcp-inspector"],
}


def ensure():
    _ensure_python_for_evp()
    _ensure_python_for_wine()
    if _missing(NPM):
        _link(NPM, _install_from_npm(NPM, TOOLS / "npm"))
    if _missing(NPM_ON_NODE_22):
        step("Installing Node 22 from conda-forge")
        _create_environment(TOOLS / "node22", ["nodejs=22"])
        folder = _install_from_npm(NPM_ON_NODE_22, TOOLS / "npm22")
        _wrap(NPM_ON_NODE_22, folder, TOOLS / "node22" / "bin" / "node")
    if _missing(CONDA_FORGE):
        step(f"Installing from conda-forge: {' '.join(CONDA_FORGE)}")
        prefix = TOOLS / "conda"
        _create_environment(prefix, CONDA_FORGE)
        _wrap(CONDA_FORGE, prefix / "bin")


def _install_from_npm(packages, prefix):
    """Returns the folder of their programs."""
    step(f"Installing from npm: {' '.join(packages)}")
    options = [
        "--prefix",
        prefix,
        "--no-audit",
        "--no-fund",
        "--no-package-lock",
        "--loglevel=error",
    ]
    subprocess.run([_installer("npm", packages), "install", *options, *packages], check=True)
    return prefix / "node_modules" / ".bin"


def _ensure_python_for_evp():
    prefix = TOOLS / "evp"
    if sys.platform == "linux" and not (prefix / "bin" / "pytest").exists():
        step("Installing Python 3.13 from conda-forge, with evp")
        _create_environment(prefix, ["python=3.13", "pip"])
        pip = [prefix / "bin" / "python", "-m", "pip", "install", "--quiet"]
        subprocess.run([*pip, "--root-user-action=ignore", *FOR_EVP], check=True)


def _ensure_python_for_wine():
    folder, script = TOOLS / "windows", TOOLS / "bin" / "wine-python"
    if sys.platform != "linux" or script.exists():
        return
    step("Installing Python 3.13 for Windows from conda-forge, to run under Wine")
    _create_environment(folder, ["python=3.13"], "--platform", "win-64")
    (folder / "DLLs" / "_wmi.pyd").unlink()  # it crashes Wine 8, and Python does without
    for_windows = ["--platform", "win_amd64", "--python-version", "3.13", "--only-binary", ":all:"]
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--no-compile", *for_windows]
    subprocess.run([*pip, "--target", folder / "Lib" / "site-packages", *FOR_WINE], check=True)
    places = {"prefix": TOOLS / "wine", "folder": folder, "root": ROOT}
    script.parent.mkdir(exist_ok=True)
    script.write_text(_WINE_PYTHON.format(**{k: shlex.quote(str(v)) for k, v in places.items()}))
    script.chmod(0o755)
    subprocess.run([script, "-c", ""], stdin=subprocess.DEVNULL, check=True)  # Wine sets itself up


def _create_environment(prefix, packages, *more):
    shutil.rmtree(prefix, ignore_errors=True)
    options = ["--yes", "--quiet", "--prefix", prefix, "--override-channels", "-c", "conda-forge"]
    subprocess.run(
        [_installer("micromamba", packages), "create", *options, *more, *packages], check=True
    )


def _programs(packages):
    return [program for programs in packages.values() for program in programs]


def _missing(packages):
    return any(not (TOOLS / "bin" / program).exists() for program in _programs(packages))


def _installer(name, packages):
    return shutil.which(name) or sys.exit(
        f"The tests need {name}, to install {', '.join(packages)}."
    )


def _link(packages, folder):
    (TOOLS / "bin").mkdir(parents=True, exist_ok=True)
    for program in _programs(packages):
        (TOOLS / "bin" / program).unlink(missing_ok=True)
        (TOOLS / "bin" / program).symlink_to(folder / program)


def _wrap(packages, folder, *interpreter):
    """Some of conda's launchers find their program from `$0`, which a link would mislead."""
    (TOOLS / "bin").mkdir(parents=True, exist_ok=True)
    for program in _programs(packages):
        script = TOOLS / "bin" / program
        script.unlink(missing_ok=True)
        words = shlex.join(map(str, [*interpreter, folder / program]))
        script.write_text(f'#!/bin/sh\nexec {words} "$@"\n')
        script.chmod(0o755)


if __name__ == "__main__":
    ensure()
