"""Tools from other Python packages, found through the entry point group `terax_qt.tools`."""

import json
import os
import re
from collections.abc import Collection
from importlib.metadata import entry_points
from typing import Any

from terax_qt.agent.needs import Foreign, Read
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.agent.tools.base import Call, Context, Tool, ToolKind
from terax_qt.core.errors import TeraxError, describe
from terax_qt.core.schema import agent as options
from terax_qt.services.files import read_text
from terax_qt.services.models.types import ToolSpec

GROUP = "terax_qt.tools"
RISKS = ("safe", "ask", "confirm")
_NAME = re.compile(r"[a-z][a-z0-9_]{0,63}")


class PluginWorkspace:
    """A plugin's way to the project, on any host. Each use passes the policy."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self._runtime = call.context.runtime
        self.root = self._runtime.workspace.root

    def read_text(self, path: str) -> str:
        call, place = self._call, self._runtime.workspace.locate(path)
        self._runtime.authorise(Read(place), call.context.ceiling, call.id, call.cancel)
        return read_text(self._runtime.host, place.path).text

    def run(self, command: str) -> tuple[int | None, str]:
        """The exit code, None after a timeout, and the output."""
        call, runtime = self._call, self._runtime
        need = runtime.commands.need(command)
        decision = runtime.authorise(need, call.context.ceiling, call.id, call.cancel)
        seconds = runtime.settings[options.COMMAND_TIMEOUT]
        outcome = runtime.commands.run(need, decision, seconds, call.cancel)
        return outcome.exit_code, outcome.output


class _PluginCall(Tool):
    plugin: Any
    arguments: dict[str, Any]

    def summary(self) -> str:
        return json.dumps(self.arguments, ensure_ascii=False)

    def need(self, runtime: AgentRuntime) -> Foreign:
        return Foreign(self.plugin.name, self.summary(), self.plugin.risk)

    def run(self, call: Call, need: Foreign) -> str:
        result = self.plugin.run(self.arguments, PluginWorkspace(call))
        return result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)


class PluginKind:
    """Adapts a plugin's tool to the toolbox."""

    def __init__(self, plugin: Any) -> None:
        from jsonschema import Draft202012Validator
        from referencing import Registry

        if not _NAME.fullmatch(plugin.name):
            raise TeraxError("its name may have only lower-case letters, digits and _")
        if plugin.risk not in RISKS:
            raise TeraxError(f"its risk is not one of {', '.join(RISKS)}")
        if plugin.schema.get("type") != "object" or not callable(plugin.run):
            raise TeraxError("it needs a schema of the type object, and a function run")
        Draft202012Validator.check_schema(plugin.schema)
        self.name: str = plugin.name
        self.changes_things: bool = plugin.risk != "safe"
        self._plugin = plugin
        self._spec = ToolSpec(plugin.name, str(plugin.description), plugin.schema)
        # With an empty registry, a `$ref` is never fetched from the network.
        self._validator = Draft202012Validator(plugin.schema, registry=Registry())

    def spec(self) -> ToolSpec:
        return self._spec

    def available(self, context: Context) -> bool:
        return True

    def parse(self, arguments: dict[str, Any]) -> Tool:
        for error in self._validator.iter_errors(arguments):
            raise TeraxError(f"Bad arguments: {error.message}, at {error.json_path}")
        return _PluginCall(self._plugin, arguments)


def load_plugins(taken: Collection[str]) -> tuple[list[ToolKind], list[str]]:
    """The tools, and a line about each that was left out."""
    kinds: dict[str, ToolKind] = {}
    problems = []
    for entry in sorted(entry_points(group=GROUP), key=lambda entry: entry.name):
        try:
            if entry.dist and _is_from_current_folder(str(entry.dist.locate_file(""))):
                raise TeraxError("it is in the current folder, and is not installed")
            kind = PluginKind(entry.load())
            if kind.name in taken or kind.name in kinds:
                raise TeraxError(f"there is a tool {kind.name} already")
            kinds[kind.name] = kind
        except Exception as error:
            cause = describe(error).partition("\n")[0]
            problems.append(f"The tool plugin {entry.name} was left out: {cause}")
    return list(kinds.values()), problems


def _is_from_current_folder(folder: str) -> bool:
    """Whether a plugin was found in the current folder.

    `python -m` searches it for packages, and it may be anyone's repository.
    """
    return os.path.realpath(folder) == os.path.realpath(os.curdir)
