"""The log file."""

import logging
from functools import cached_property
from pathlib import Path

from terax_qt.core import paths

MAX_BYTES = 2_000_000


def log_file() -> Path:
    return paths.log_dir() / "terax-qt.log"


def start_logging() -> None:
    paths.log_dir().mkdir(parents=True, exist_ok=True)
    log_file().touch()
    logger = logging.getLogger("terax_qt")
    logger.setLevel(logging.INFO)
    logger.addHandler(_Deferred())


class _Deferred(logging.Handler):
    """A log handler that imports the rotating handler on first use. Most runs log nothing."""

    def emit(self, record: logging.LogRecord) -> None:
        self._file.handle(record)

    @cached_property
    def _file(self) -> logging.Handler:
        from logging.handlers import RotatingFileHandler

        handler = RotatingFileHandler(
            log_file(), "a", MAX_BYTES, 2, "utf-8", delay=True, errors="backslashreplace"
        )
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
        return handler
