"""The servers that are known by name, and the user's own."""

from typing import NamedTuple

from terax_qt.core.schema import lsp as lsp_settings
from terax_qt.core.settings import Settings

_PYTHON_ROOTS = ("pyrightconfig.json", "pyproject.toml", "setup.py", "setup.cfg")


class ServerSpec(NamedTuple):
    """How to start one language server, and what it serves."""

    name: str
    command: tuple[str, ...]
    languages: tuple[str, ...]
    roots: tuple[str, ...]  # files that mark the folder it runs in
    install: str = ""
    answers_diagnostics: bool = False  # when asked, though its capabilities do not say so
    only_answers: bool = False  # it publishes none, so they are asked for after each change


PRESETS = (
    ServerSpec(
        "pyright",
        ("pyright-langserver", "--stdio"),
        ("python",),
        _PYTHON_ROOTS,
        "npm install -g pyright",
        answers_diagnostics=True,
    ),
    ServerSpec("ruff", ("ruff", "server"), ("python",), _PYTHON_ROOTS, "pip install ruff"),
    ServerSpec(
        "typescript",
        ("typescript-language-server", "--stdio"),
        ("typescript", "tsx", "javascript", "jsx"),
        ("tsconfig.json", "jsconfig.json", "package.json"),
        "npm install -g typescript",
    ),
    ServerSpec(
        "rust-analyzer",
        ("rust-analyzer",),
        ("rust",),
        ("Cargo.lock",),  # one per workspace, where each crate has a Cargo.toml
        "rustup component add rust-analyzer",
    ),
    ServerSpec(
        "gopls",
        ("gopls",),
        ("go",),
        ("go.work", "go.mod"),
        "go install golang.org/x/tools/gopls@latest",
    ),
    ServerSpec(
        "clangd",
        ("clangd",),
        ("c", "cpp", "objc"),
        ("compile_commands.json", "compile_flags.txt", ".clangd"),
        "install clangd with the system's package manager",
    ),
)


def specs_for(settings: Settings, language: str) -> list[ServerSpec]:
    by_name = {spec.name: spec for spec in PRESETS}
    for name, custom in settings[lsp_settings.SERVERS].items():
        languages = tuple(map(str.lower, custom["languages"]))
        roots = tuple(custom.get("roots", ()))
        by_name[name.lower()] = ServerSpec(name, tuple(custom["command"]), languages, roots)
    disabled = {name.lower() for name in settings[lsp_settings.DISABLED]}
    return [
        spec
        for name, spec in by_name.items()
        if spec.command and language in spec.languages and name not in disabled
    ]
