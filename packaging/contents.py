"""What the frozen app needs beyond its imports, and what it can do without."""

import importlib.util
import pkgutil
import re
import sys
from pathlib import Path

from project import ROOT
from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, copy_metadata

from terax_qt.vt import kernel

_UNUSED_MODULES = [
    *("PySide6.QtQml", "PySide6.QtQuick", "PySide6.QtQuickWidgets", "PySide6.QtTest"),
    *("boto3", "botocore", "fsspec", "hf_xet", "huggingface_hub", "tokenizers"),
    *("mypy", "pip", "pytest", "pkg_resources", "qtawesome", "readline", "setuptools", "tkinter"),
    "winpty",
    *("faster_whisper", "numpy", "torch"),
]
_UNUSED_FILES = re.compile(
    r"""PySide6/(Qt/)?(qml/|translations/(?!qtwebengine_locales/en-US))
    | qtwebengine_devtools_resources
    | plugins/(egldeviceintegrations|generic|position|qmltooling|platformthemes/libqgtk3)
    | plugins/platforms/(lib)?q(eglfs|linuxfb|minimal|vkkhr|vnc)
    | virtualkeyboard
    | rapidfuzz/.*_x86_64_v3
    | litellm/(proxy|llms/huggingface)/
    | litellm_core_utils/tokenizers/(deepseek|[0-9a-f]{40})  # the gateway estimates instead
    | \.dist-info/sboms/
    | \.chk$
    | \.pyi$""",
    re.VERBOSE,
)
# Python's own, and X helpers that desktops often lack. The rest must match the system's drivers.
_SYSTEM_LIBRARIES = re.compile(
    r"lib(python|ffi|lzma|bz2|expat|uuid|mpdec|xcb-(cursor|icccm|image|keysyms|render-util|util))"
)
_ICON_FONTS = ("phosphor-*", "codicon-*", "materialdesignicons6-*")


def unused_modules():
    """What needs FastAPI is litellm's own server, and cannot load in a checkout either."""
    folder, needs = _folder("litellm"), re.compile(rb"^(from|import) fastapi\b", re.MULTILINE)
    servers = [path for path in folder.rglob("*.py") if needs.search(path.read_bytes())]
    return [*_UNUSED_MODULES, *(_module(folder, path) for path in servers)]


def modules_imported_by_name():
    grammars = [m.name for m in pkgutil.iter_modules() if m.name.startswith("tree_sitter_")]
    unused = tuple(f"{name}." for name in ("litellm.proxy", *unused_modules()))
    litellm = [name for name in _modules(_folder("litellm")) if not f"{name}.".startswith(unused)]
    return [*_modules(ROOT / "terax_qt"), *litellm, *grammars, "tiktoken_ext.openai_public"]


def package_files():
    files = collect_data_files("litellm", excludes=["**/*.so", "**/*.pyd"])
    files += copy_metadata("litellm")
    for name in modules_imported_by_name():
        if name.startswith("tree_sitter_"):
            files += collect_data_files(name)
    icons = _folder("qtawesome")
    # The app finds these two packages' files without importing the packages.
    files.append((str(icons / "__init__.py"), "qtawesome"))
    files += [
        (str(f), "qtawesome/fonts") for each in _ICON_FONTS for f in icons.glob(f"fonts/{each}")
    ]
    if importlib.util.find_spec("pyghostty"):
        files += collect_data_files("pyghostty", include_py_files=True)
        files += [
            (str(library), "pyghostty/_lib") for library in _folder("pyghostty").glob("_lib/*")
        ]
    if importlib.util.find_spec(
        "winpty"
    ):  # `hosts/conpty.py` loads the one, which starts the other
        names = "__init__.py", "conpty.dll", "OpenConsole.exe"
        files += [(str(_folder("winpty") / name), "winpty") for name in names]
    return files


def trim(binaries, datas):
    def wanted(entry):
        name, source = Path(entry[0]).as_posix(), entry[1]
        if "/resources/kernel/" in name:
            return name.endswith(kernel.file_name())
        from_system = sys.platform == "linux" and source.startswith(("/lib", "/usr/lib"))
        if from_system and entry[2] == "BINARY" and "/" not in name:
            return bool(_SYSTEM_LIBRARIES.match(name))
        return not _UNUSED_FILES.search(name)

    binaries, datas = [*filter(wanted, binaries)], [*filter(wanted, datas)]
    if sys.platform == "darwin":  # where a library is a framework, with links of its own
        return binaries, datas
    unlinked = _unlinked_qt_libraries(binaries)
    return [
        [each for each in part if Path(each[0]).name not in unlinked] for part in (binaries, datas)
    ]


def _unlinked_qt_libraries(binaries):
    """Those that only the files trimmed above had pulled in."""
    qt = {Path(n).name: s for n, s, _ in binaries if re.match(r"(lib)?Qt6", Path(n).name)}
    waiting = [s for n, s, _ in binaries if "pyside6" in n.lower() and Path(n).name not in qt]
    while waiting:
        for name, _ in get_imports(waiting.pop()):
            if source := qt.pop(Path(name).name, None):
                waiting.append(source)
    return set(qt)


def _folder(package):
    return Path(importlib.util.find_spec(package).origin).parent


def _modules(folder):
    """Read from the files, because importing some of them takes seconds or fails."""
    return [_module(folder, path) for path in folder.rglob("*.py")]


def _module(package, path):
    parts = path.relative_to(package.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")
