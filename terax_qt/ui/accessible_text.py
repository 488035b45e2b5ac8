"""The text interface of a widget that Qt knows nothing about.

Python cannot implement that interface, so the one of a hidden text box is lent out instead.
"""

import functools
from typing import Any

import shiboken6
from PySide6 import QtGui
from PySide6.QtCore import QObject
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QAccessibleWidget, QPlainTextEdit, QWidget
from rapidfuzz.distance import Postfix, Prefix


class TextMirror(QObject):
    """Holds a copy of the widget's text, and reports how it changes."""

    def __init__(self, widget: QWidget, role: str) -> None:
        super().__init__(widget)
        self.role: QAccessible.Role = getattr(QAccessible.Role, role)
        self._widget, self._text, self._caret = widget, "", -1
        self.box = QPlainTextEdit(lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.box.setUndoRedoEnabled(False)
        widget.destroyed.connect(self.box.deleteLater)
        _install_factory()
        earlier = QAccessible.queryAccessibleInterface(widget)
        if not isinstance(earlier, _Interface):
            QAccessible.deleteAccessibleInterface(QAccessible.uniqueId(earlier))
            if widget.hasFocus():
                QAccessible.updateAccessibility(
                    QtGui.QAccessibleEvent(widget, QAccessible.Event.Focus)
                )

    def show_text(self, text: str, caret: int) -> None:
        widget, box, events = self._widget, self.box, list[QtGui.QAccessibleEvent]()
        box.setGeometry(widget.rect().translated(widget.mapToGlobal(widget.rect().topLeft())))
        cursor = box.textCursor()
        for start, removed, added in edits_between(self._text, text):
            at = _units(self._text[:start])
            self._text = self._text[:start] + added + self._text[start + len(removed) :]
            cursor.setPosition(at)
            cursor.setPosition(at + _units(removed), cursor.MoveMode.KeepAnchor)
            cursor.insertText(added)
            events += [QtGui.QAccessibleTextRemoveEvent(widget, at, removed)] if removed else []
            events += [QtGui.QAccessibleTextInsertEvent(widget, at, added)] if added else []
        cursor.setPosition(at := _units(text[:caret]))
        box.setTextCursor(cursor)
        events += [QtGui.QAccessibleTextCursorEvent(widget, at)] if at != self._caret else []
        self._caret = at
        for event in events:
            QAccessible.updateAccessibility(event)


def edits_between(old: str, new: str) -> list[tuple[int, str, str]]:
    """Where what was removed and added. Lines that only scrolled up are not new."""
    lines, gone = old.split("\n"), ""
    for count in range(min(len(lines) - 1, 500)):
        if new.startswith(lines[count]) and new.startswith("\n".join(lines[count:-1]) + "\n"):
            gone = "".join(f"{line}\n" for line in lines[:count])
            break
    old = old[len(gone) :]
    start = Prefix.similarity(old, new)
    end = Postfix.similarity(old[start:], new[start:])
    edits = [(0, gone, ""), (start, old[start : len(old) - end], new[start : len(new) - end])]
    return [edit for edit in edits if edit[1] or edit[2]]


class _Interface(QAccessibleWidget):
    def __init__(self, widget: QWidget, mirror: TextMirror) -> None:
        super().__init__(widget, mirror.role)
        self._box = mirror.box

    def interface_cast(self, kind: QAccessible.InterfaceType) -> Any:
        if kind == QAccessible.InterfaceType.TextInterface:
            return QAccessible.queryAccessibleInterface(self._box).interface_cast(kind)
        return super().interface_cast(kind) or shiboken6.VoidPtr(0)  # None would crash


_interfaces: list[_Interface] = []


def _interface_for(_class_name: str, target: QObject) -> _Interface | None:
    mirror = next((it for it in target.children() if isinstance(it, TextMirror)), None)
    if not (mirror and isinstance(target, QWidget)):
        return None
    # Qt deletes it with the widget, and Python must not do so before.
    _interfaces[:] = [*filter(shiboken6.isValid, _interfaces), made := _Interface(target, mirror)]
    return made


@functools.cache
def _install_factory() -> None:
    QAccessible.installFactory(_interface_for)


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2
