"""A screen reader's view of the desktop, through libatspi. It runs in the system's Python.

It prints each event as a line of JSON, and the whole tree for each line that it is sent.
"""

import json
import sys

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, GLib  # noqa: E402


def describe(node):
    states = node.get_state_set()
    if not states.contains(Atspi.StateType.SHOWING):
        return
    facts = {"role": node.get_role_name(), "name": node.get_name()}
    facts["focusable"] = states.contains(Atspi.StateType.FOCUSABLE)
    if "Text" in node.get_interfaces():
        caret = Atspi.Text.get_caret_offset(node)
        line = Atspi.Text.get_string_at_offset(node, caret, Atspi.TextGranularity.LINE)
        facts |= {"text": Atspi.Text.get_text(node, 0, -1), "line": line.content}
        facts["column"] = caret - line.start_offset
    yield facts
    for child in filter(None, map(node.get_child_at_index, range(min(node.get_child_count(), 60)))):
        yield from describe(child)


def print_tree(*_):
    if not sys.stdin.readline():
        Atspi.event_quit()
        return False
    desktop, nodes = Atspi.get_desktop(0), []
    try:
        for app in map(desktop.get_child_at_index, range(desktop.get_child_count())):
            app.set_cache_mask(Atspi.Cache.NONE)
            for window in map(app.get_child_at_index, range(app.get_child_count())):
                nodes += describe(window)
    except GLib.Error:  # the window changed meanwhile
        nodes = []
    print(json.dumps({"tree": nodes}), flush=True)
    return True


def print_event(event):
    text = event.any_data if isinstance(event.any_data, str) else ""
    print(json.dumps({"event": event.type, "text": text}), flush=True)


listener = Atspi.EventListener.new(print_event)
for kind in ("object:text-changed", "object:text-caret-moved", "object:announcement"):
    listener.register(kind)
GLib.io_add_watch(sys.stdin, GLib.IO_IN | GLib.IO_HUP, print_tree)
Atspi.event_main()
