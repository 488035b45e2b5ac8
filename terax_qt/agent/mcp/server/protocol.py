"""Joins the service to the SDK. This runs on the event loop; each call gets a thread."""

import asyncio
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError

from terax_qt import __version__
from terax_qt.agent.mcp.server.approver import AskTheClient
from terax_qt.agent.mcp.server.call import ClientCall
from terax_qt.agent.mcp.server.service import Service
from terax_qt.agent.mcp.server.tools import TOOLS
from terax_qt.agent.mcp.server.tools.base import Served
from terax_qt.shell.safety import visible

Context = ServerRequestContext[Any, Any]
MAX_REQUEST_BYTES = 8 << 20
MAX_CALLS = 256  # at a time
_YES_OR_NO: dict[str, Any] = {"type": "object", "properties": {}}


def build_server(service: Service, identify: Callable[[Context], str | None]) -> Server[Any]:
    calls = _Calls(service, identify)
    workspace = service.runtime.workspace

    async def list_tools(_: Context, __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_describe(tool) for tool in TOOLS.values()])

    return Server(
        "terax-qt",
        version=__version__,
        instructions=(
            f"Shells with state for {visible(workspace.root)} on {workspace.host.name}. "
            "The user's policy judges every call. Do not look for another way to what it denies."
        ),
        on_list_tools=list_tools,
        on_call_tool=calls.handle,
    )


def _describe(tool: type[Served]) -> types.Tool:
    spec = tool.spec()
    return types.Tool(
        name=spec.name,
        description=spec.description,
        input_schema=spec.parameters,
        output_schema=tool.output_schema(),
        annotations=types.ToolAnnotations(read_only_hint=not tool.changes_things),
    )


class _Calls:
    def __init__(self, service: Service, identify: Callable[[Context], str | None]) -> None:
        self._service, self._identify = service, identify
        self._pool = ThreadPoolExecutor(MAX_CALLS, thread_name_prefix="mcp-call")
        self._running = 0
        # Calls whose question went out in a result, by a token that is good once.
        self._waiting: dict[str, tuple[ClientCall, str]] = {}

    async def handle(
        self, context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if params.name not in TOOLS:
            known = ", ".join(TOOLS)
            message = f"There is no tool {params.name[:100]!r}. The tools are: {known}"
            raise MCPError(code=types.INVALID_PARAMS, message=message)
        if self._running >= MAX_CALLS:
            raise MCPError(code=types.INVALID_REQUEST, message=f"{MAX_CALLS} calls run already")
        call = self._resumed(params) or self._new_call(context)
        while True:
            try:
                return await self._run(call, params)
            except AskTheClient as asking:
                question = asking.question
            if not context.session.can_send_request:
                return self._ask_in_result(call, question)
            answer = await context.session.elicit_form(question, _YES_OR_NO, context.request_id)
            call.answers[question] = answer.action == "accept"

    async def _run(
        self, call: ClientCall, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        work = partial(self._service.call, call, TOOLS[params.name], params.arguments or {})
        self._running += 1
        try:
            reply = await asyncio.get_running_loop().run_in_executor(self._pool, work)
        except asyncio.CancelledError:
            call.cancel()
            raise
        finally:
            self._running -= 1
        result = types.CallToolResult(
            content=[types.TextContent(type="text", text=reply.text)], is_error=reply.failed
        )
        if reply.structured is not None:
            result.structured_content = reply.structured
        return result

    def _new_call(self, context: Context) -> ClientCall:
        hello, able = context.session.client_params, context.session.client_capabilities
        name = visible(" ".join(hello.client_info.name.split())[:60]) if hello else ""
        asks = able and able.elicitation
        shows_forms = bool(asks and (asks.form is not None or asks.url is None))
        return ClientCall(
            self._service.parts, self._identify(context), name or "A client", shows_forms
        )

    def _ask_in_result(self, call: ClientCall, question: str) -> types.InputRequiredResult:
        """From the protocol's 2026 version on, the client calls again with the answer."""
        while len(self._waiting) >= MAX_CALLS:
            del self._waiting[next(iter(self._waiting))]
        token = secrets.token_hex(16)
        self._waiting[token] = call, question
        form = types.ElicitRequestFormParams(message=question, requested_schema=_YES_OR_NO)
        requests: types.InputRequests = {"approval": types.ElicitRequest(params=form)}
        return types.InputRequiredResult(input_requests=requests, request_state=token)

    def _resumed(self, params: types.CallToolRequestParams) -> ClientCall | None:
        if (waiting := self._waiting.pop(params.request_state or "", None)) is None:
            return None
        call, question = waiting
        answer = (params.input_responses or {}).get("approval")
        call.answers[question] = (
            isinstance(answer, types.ElicitResult) and answer.action == "accept"
        )
        call.audit_number = 0  # the arguments may differ this time, so they are recorded again
        return call
