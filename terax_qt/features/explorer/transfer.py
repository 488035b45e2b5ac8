"""Files on the clipboard and in a drag."""

import json
from typing import NamedTuple

from PySide6.QtCore import QMimeData, QUrl

from terax_qt.hosts.base import Host

_FORMAT = "application/x-terax-qt-files"


class Parcel(NamedTuple):
    """Files that are being copied or moved, and their host."""

    host_name: str
    paths: list[str]
    moves: bool


def pack(host: Host, paths: list[str], moves: bool) -> QMimeData:
    """Put files on the clipboard or in a drag. Other programs get addresses and text."""
    data = QMimeData()
    data.setData(_FORMAT, json.dumps(Parcel(host.name, paths, moves)).encode())
    if near := list(filter(None, map(host.local_path, paths))):
        data.setUrls([QUrl.fromLocalFile(path) for path in near])
    data.setText("\n".join(paths))
    return data


def unpack(data: QMimeData | None, local: Host) -> Parcel | None:
    if data is None:
        return None
    if data.hasFormat(_FORMAT):
        return Parcel(*json.loads(bytes(data.data(_FORMAT).data())))
    paths = [local.paths.normpath(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
    return Parcel(local.name, paths, moves=False) if paths else None
