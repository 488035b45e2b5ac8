"""A tool is a struct of its arguments: the class gives the schema, an instance is one call."""

import contextlib
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import msgspec

from terax_qt.agent.events import Emit, Mode, Status
from terax_qt.agent.needs import Need
from terax_qt.agent.policy import Decision
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.core.cancel import Cancel
from terax_qt.core.errors import TeraxError
from terax_qt.services.models.types import Image, ToolSpec

# What models have learnt from other agents' tools.
_OTHER_SPELLINGS = {
    "file_path": "path",
    "old_string": "old",
    "new_string": "new",
    "old_str": "old",
    "new_str": "new",
    "cmd": "command",
    "patch": "input",
}


class Result(NamedTuple):
    """What a tool returns to the model."""

    text: str
    status: Status = "ok"
    images: tuple[Image, ...] = ()
    timed_out: bool = False
    exit_code: int | None = None


@dataclass
class Context:
    """What one agent lends to its tools."""

    runtime: AgentRuntime
    emit: Emit
    ceiling: Mode = "auto"  # the most that it may do, whatever the chat's mode
    output_limit: int = 30_000  # characters
    delegate: Callable[[str, str, "Call"], Result] | None = None
    instructed: set[str] = field(default_factory=set)  # folders whose instructions it has seen
    on_failing: Callable[[], object] = lambda: None  # one tool has failed again and again
    hand_in: Callable[["Tool"], str] | None = None  # takes the calls meant for a team's scheduler
    fetch_page: Callable[[str, Cancel], str] | None = None
    finished: bool = False  # set when a call ends the agent's turn


class Call(NamedTuple):
    """The context of one running tool call."""

    id: str
    context: Context
    decision: Decision
    cancel: Cancel


class Tool(msgspec.Struct, forbid_unknown_fields=True):
    """One tool call, with its arguments as fields. A subclass's docstring is shown to the model."""

    name: ClassVar[str]
    changes_things: ClassVar[bool] = False  # not offered to an agent that may only read
    parallel: ClassVar[bool] = False

    @classmethod
    def spec(cls) -> ToolSpec:
        return _spec(cls)

    @classmethod
    def parse(cls, arguments: dict[str, Any]) -> Self:
        try:
            return msgspec.convert(_respelled(arguments), cls, strict=False)
        except msgspec.ValidationError as error:
            expected = ", ".join(cls.__struct_fields__) or "no arguments"
            raise TeraxError(f"Bad arguments: {error}. {cls.name} takes {expected}") from None

    @classmethod
    def available(cls, context: Context) -> bool:
        return True

    def summary(self) -> str:
        """One line for the user: by default, the first argument."""
        return str(next(iter(msgspec.structs.astuple(self)), ""))

    @contextlib.contextmanager
    def prepared(self, runtime: AgentRuntime, cancel: Cancel) -> Iterator[Need | None]:
        """Yield the call's need, and hold what must not change until the call has ended."""
        yield self.need(runtime)

    def need(self, runtime: AgentRuntime) -> Need | None:
        """What the policy must allow. None for a call that touches nothing outside the chat."""
        raise NotImplementedError

    def run(self, call: Call, need: Any) -> str | Result | msgspec.Struct:
        """Do the work. Act on the resolved paths of `need`, never on the arguments."""
        raise NotImplementedError


class ToolKind(Protocol):
    """A `Tool` subclass, or an object that stands for a tool known only at run time."""

    @property
    def name(self) -> str: ...
    @property
    def changes_things(self) -> bool: ...
    def spec(self) -> ToolSpec: ...
    def parse(self, arguments: dict[str, Any]) -> Tool: ...
    def available(self, context: Context) -> bool: ...


@cache
def _spec(tool: type[Tool]) -> ToolSpec:
    [reference], components = msgspec.json.schema_components([tool], ref_template="{name}")
    description = " ".join(inspect.cleandoc(tool.__doc__ or "").split())
    schema = _plain(reference, components)
    schema.pop("description", None)
    return ToolSpec(tool.name, description, schema)


def _plain(schema: dict[str, Any], components: dict[str, Any]) -> dict[str, Any]:
    """Simplify a schema: no references, and only the keywords that every provider accepts."""
    schema = components[schema["$ref"]] if "$ref" in schema else schema
    plain = {key: schema[key] for key in ("type", "enum", "required") if schema.get(key)}
    plain.setdefault("type", "string")
    if "items" in schema:
        plain["items"] = _plain(schema["items"], components)
    if "properties" in schema:
        fields = schema["properties"].items()
        plain["properties"] = {name: _plain(value, components) for name, value in fields}
    return plain


def _respelled(arguments: dict[str, Any]) -> dict[str, Any]:
    """A null stands for an argument that was left out."""
    return {
        _OTHER_SPELLINGS.get(name, name): (
            [_respelled(item) if isinstance(item, dict) else item for item in value]
            if isinstance(value, list)
            else value
        )
        for name, value in arguments.items()
        if value is not None
    }
