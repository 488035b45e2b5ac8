"""Reports a worker that may create one of PySide's classes: see `Tasks.load`.

Run as a program, it is the app with this check. A report is a traceback on standard error.
"""

import builtins
import enum
import runpy
import sys
import threading
import traceback


def report(module, what):
    if module.startswith("PySide6") and threading.current_thread() is not threading.main_thread():
        stack = "".join(traceback.format_stack(sys._getframe(2)))
        print(f"Traceback of a worker that {what} {module}:\n{stack}", file=sys.stderr, flush=True)


def watch():
    usual_import, usual_set = builtins.__import__, enum.EnumType.__setattr__

    def import_module(name, *arguments, **options):
        report(name, "imports")
        return usual_import(name, *arguments, **options)

    def set_on_enum(created, name, value):
        if name == "__module__":
            report(value, f"creates {created.__name__} of")
        usual_set(created, name, value)

    builtins.__import__, enum.EnumType.__setattr__ = import_module, set_on_enum


if __name__ == "__main__":
    watch()
    runpy.run_module("terax_qt", run_name="__main__", alter_sys=True)
