"""Every test runs on a private X display, with a private home and no trace of the user's setup."""

import gc
import os
import shutil
import sys
import tempfile
from functools import partial
from importlib import import_module
from pathlib import Path

import pytest

from tests.support import portable
from tests.support.app import CHECKED, App, end_kept_sessions
from tests.support.display import Display
from tests.support.far_host import FarHost
from tests.support.waiting import PATIENCE

ROOT = Path(__file__).parent.parent
_LEAKY = ("TERAX_QT_", "XDG_", "GIT_", "QT_", "WAYLAND_", "DBUS_", "ZDOTDIR", "SSH_AUTH")

pytest_plugins = ["tests.support.machines", "tests.support.model_fixtures"]
collect_ignore_glob = [] if sys.platform == "win32" else ["*/test_windows_*"]


def pytest_addoption(parser):
    parser.addoption("--portable", action="store_true", help="only what this system can run")


def pytest_ignore_collect(collection_path, config):
    return (config.getoption("--portable") and portable.is_left_out(collection_path)) or None


def pytest_collection_modifyitems(config, items):
    if config.getoption("--portable"):
        items[:] = filter(portable.can_run, items)


def pytest_configure(config):
    for name in list(os.environ):
        if name.startswith(_LEAKY) or name.endswith("_API_KEY"):
            del os.environ[name]
    base = tempfile.mkdtemp(prefix="tq")
    config.add_cleanup(lambda: shutil.rmtree(base, ignore_errors=True))
    tools = [ROOT / ".tools" / "bin", Path(sys.executable).parent]
    os.environ.update(
        PATH=os.pathsep.join([*map(str, tools), os.environ["PATH"]]),
        TERAX_QT_HOME=f"{base}/terax",
        XDG_RUNTIME_DIR=base,
        TERAX_QT_NO_DISCOVERY="1",  # a test never talks to a model server that it did not start
        GIT_CONFIG_NOSYSTEM="1",
        QT_QPA_PLATFORM="xcb",
        PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring",
        LANG="C.UTF-8",
        SHELL=shutil.which("bash") or "",  # Windows has none
    )


@pytest.fixture(scope="session")
def display():
    """Shared by all the widgets of this process. It lives as long as the process, as Qt needs."""
    shared = Display()
    os.environ["DISPLAY"] = shared.name
    return shared


@pytest.fixture(scope="session")
def qapp_args(display):
    return ["terax-qt"]


@pytest.fixture(scope="session")
def qapp(qapp):
    qapp.setStyle("Fusion")
    qapp.setQuitOnLastWindowClosed(False)
    gc.disable()  # as in the app: see `collect_on_this_thread`
    return qapp


@pytest.fixture
def qtbot(qtbot):
    """It waits as long as the other helpers do. Its own five seconds pass on a busy machine."""
    for name in ("waitUntil", "waitSignal", "waitExposed"):
        setattr(qtbot, name, partial(getattr(qtbot, name), timeout=PATIENCE * 1000))
    return qtbot


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """The user's home folder. The app's own files are under TERAX_QT_HOME, beside it."""
    base = tmp_path_factory.mktemp("user")
    (base / "home").mkdir()
    monkeypatch.setenv("USERPROFILE" if sys.platform == "win32" else "HOME", str(base / "home"))
    monkeypatch.setenv("TERAX_QT_HOME", str(base / "terax"))
    yield base / "home"
    if not gc.isenabled():
        gc.collect(1)


@pytest.fixture(autouse=True)
def no_learned_secrets():
    """One test's made-up secret is ordinary text to the next."""
    from terax_qt.services.secrets import known

    known.forget_all()


@pytest.fixture
def settings():
    from terax_qt.core import paths
    from terax_qt.core.settings import Settings

    return Settings(paths.settings_file())


@pytest.fixture
def workbench(qtbot, settings, tmp_path):
    """The whole app in this process, with one empty window whose root is `tmp_path`."""
    from PySide6.QtCore import QCoreApplication, QEvent

    from terax_qt.app.assembly import assemble
    from terax_qt.ui.space import Space

    bench = assemble(settings)
    # The first use of these takes a few turns, which would make a test depend on those before it.
    for part in (*bench.panels, *bench.kinds.values()):
        for name in part.modules:
            import_module(name)
    window = bench.new_window(Space(bench.local, str(tmp_path)))
    with qtbot.waitSignal(bench.window_opened, timeout=30_000):
        bench.present(window)
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow, timeout=30_000)
    yield bench
    bench.close()
    bench.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def launch(tmp_path):
    """Starts the real program on a display of its own: `launch("-e", "cat", env={…})`."""
    started = []

    def start(*arguments, cwd=tmp_path, command=CHECKED, **options):
        started.append(App(arguments, cwd, command=command, **options))
        return started[-1].wait_until_up()

    yield start
    complaints = [complaint for app in started for complaint in app.close()]
    end_kept_sessions()
    assert not complaints, "\n".join(complaints)


@pytest.fixture
def far_host(tmp_path_factory):
    """A host whose home, /far/home, does not exist on this machine."""
    return FarHost(tmp_path_factory.mktemp("far"))
