"""PySide crashes if two threads create one of its classes at once, so workers never create one.

The `launch` fixture checks that in every test of the real window.
"""

import subprocess
import sys

import pytest

from tests.conftest import ROOT

ON_A_WORKER = """
import sys, threading
from tests.support import qt_threads
qt_threads.watch()
from PySide6 import QtCore, QtGui
application = QtGui.QGuiApplication([])
exec(sys.argv[1])
worker = threading.Thread(target=exec, args=(sys.argv[2], globals()))
worker.start()
worker.join()
"""
PICTURE = (
    "big = QtGui.QImage(2000, 9, QtGui.QImage.Format.Format_RGB32); big.fill(0); "
    "big.save(path := sys.argv[3])"
)


@pytest.fixture
def on_a_worker(display, tmp_path):
    """What a new process complains of, when it runs `first` itself and `work` on a thread."""

    def run(first, work):
        words = [sys.executable, "-c", ON_A_WORKER, first, work, tmp_path / "a.png"]
        done = subprocess.run(words, cwd=ROOT, capture_output=True, text=True, check=True)
        return "".join(done.stderr.partition("Traceback")[1:])

    return run


def test_the_check_sees_an_import_and_a_first_use(on_a_worker):
    assert "imports PySide6.QtCore" in on_a_worker("", "from PySide6.QtCore import QSize")
    assert "creates ImageReaderError of PySide6.QtGui" in on_a_worker("", "QtGui.QImageReader")
    assert not on_a_worker("QtGui.QImageReader", "QtGui.QImageReader")


@pytest.mark.parametrize(
    ("module", "work"),
    [
        ("ui.model_picture", "it.for_model(big)"),
        ("ui.image_reader", "with it.image_reader(open(path, 'rb').read()) as r: r.read()"),
        ("features.appearance.backdrop", "it._prepare(path, it.QSize(90, 60), 8)"),
        ("features.chat.composer.composer", "it.QImage(path)"),
    ],
)
def test_pictures_are_decoded_with_classes_that_exist(on_a_worker, module, work):
    assert not on_a_worker(f"import terax_qt.{module} as it; {PICTURE}", work)


@pytest.mark.parametrize("module", ["hosts.reconnector", "explorer.symbol_search"])
def test_what_a_worker_may_import_first_names_no_qt_class(on_a_worker, module):
    assert not on_a_worker("import terax_qt.app.assembly", f"import terax_qt.features.{module}")
