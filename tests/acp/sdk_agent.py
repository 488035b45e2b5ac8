"""An agent on the ACP SDK. The last line of a prompt names what it does: `edit notes.txt`."""

import asyncio
import json
import os
import subprocess

import acp
from acp import schema

RUN = os.urandom(8).hex()  # tells one process from the next
OPTIONS = [
    schema.PermissionOption(option_id=kind, name=kind, kind=kind)
    for kind in ("allow_always", "allow_once", "reject_once")
]


class Agent:
    def on_connect(self, client):
        self.client, self.facts = client, {}

    async def initialize(self, protocol_version, **_):
        ways = [
            schema.AuthMethodAgent(id="login", name="Run `sdk-agent login`"),
            schema.AuthMethodAgent(id="api-key", name="Use a key"),
        ]
        can = schema.AgentCapabilities(load_session=bool(os.environ.get("REMEMBERS")))
        return schema.InitializeResponse(
            protocol_version=protocol_version, auth_methods=ways, agent_capabilities=can
        )

    async def authenticate(self, method_id, **_):
        self.facts["signed in by"] = [method_id, os.environ.get("SDK_API_KEY")]

    async def new_session(self, cwd, **_):
        if os.environ.get("SIGNED_OUT") and "signed in by" not in self.facts:
            raise acp.RequestError.auth_required()
        self.cwd, self.prompts, self.stopped = cwd, [], asyncio.Event()
        sizes = [schema.SessionConfigSelectOption(value=it, name=it) for it in ("small", "large")]
        model = schema.SessionConfigOptionSelect(
            id="model", name="Model", type="select", current_value="small", options=sizes
        )
        return schema.NewSessionResponse(session_id="only", config_options=[model])

    async def load_session(self, cwd, session_id, **_):
        self.facts["loaded"] = session_id
        await self.new_session(cwd)
        return schema.LoadSessionResponse()

    async def set_config_option(self, config_id, session_id, value, **_):
        self.facts[config_id] = value
        return schema.SetSessionConfigOptionResponse(config_options=[])

    async def cancel(self, session_id, **_):
        self.stopped.set()

    async def prompt(self, session_id, prompt, **_):
        self.prompts.append(prompt[0].text)
        offered = [schema.AvailableCommand(name="audit", description="Audit it")]
        await self.update(schema.AvailableCommandsUpdate(available_commands=offered))
        verb, _, rest = prompt[0].text.splitlines()[-1].partition(" ")
        try:
            said = await getattr(self, f"do_{verb}", self.do_repeat)(rest)
        except acp.RequestError as error:
            said = f"failed: {error}"
        await self.update(schema.AgentMessageChunk(content=schema.TextContentBlock(text=said)))
        stopped, self.stopped = self.stopped.is_set(), asyncio.Event()
        return schema.PromptResponse(stop_reason="cancelled" if stopped else "end_turn")

    async def update(self, update):
        await self.client.session_update("only", update)

    async def allowed(self, kind, **fields):
        await self.update(
            schema.ToolCallStart(
                tool_call_id="call", title=f"Do the {kind}", kind=kind, status="pending"
            )
        )
        asked = schema.ToolCallUpdate(tool_call_id="call", **fields)
        outcome = (await self.client.request_permission("only", asked, OPTIONS)).outcome
        assert getattr(outcome, "option_id", "") != "allow_always"
        if not (allowed := getattr(outcome, "option_id", "") == "allow_once"):
            await self.update(schema.ToolCallProgress(tool_call_id="call", status="failed"))
        return allowed

    async def do_repeat(self, _):
        await self.update(
            schema.AgentThoughtChunk(content=schema.TextContentBlock(text="Thinking."))
        )
        entry = schema.PlanEntry(content="Repeat it", priority="medium", status="in_progress")
        await self.update(schema.AgentPlanUpdate(entries=[entry]))
        return json.dumps({"run": RUN, "prompts": self.prompts, **self.facts})

    async def do_read(self, name):
        return (await self.client.read_text_file("only", f"{self.cwd}/{name}", 2, 1)).content

    async def do_write(self, name):
        await self.client.write_text_file("only", f"{self.cwd}/{name}", "written\n")
        return "wrote"

    async def do_edit(self, name):
        path = f"{self.cwd}/{name}"
        old = (await self.client.read_text_file("only", path)).content
        new = old.replace("wrong", "right")
        diff = schema.FileEditToolCallContent(path=path, new_text=new, old_text=old)
        if not await self.allowed("edit", content=[diff]):
            return "not edited"
        await self.client.write_text_file("only", path, new)
        await self.update(schema.ToolCallProgress(tool_call_id="call", status="completed"))
        return "edited"

    async def do_itself(self, command):
        """Without asking, as an agent in a mode of its own may."""
        done = subprocess.run(command, shell=True, cwd=self.cwd, capture_output=True, text=True)
        return done.stdout + done.stderr or "done"

    async def do_ask(self, command):
        """Only asks. Nothing is run."""
        return str(await self.allowed("execute", raw_input={"command": command}))

    async def do_run(self, command):
        if not await self.allowed("execute", raw_input={"command": command}):
            return "not run"
        return await self.do_spawn(command)

    async def do_spawn(self, command):
        env = [schema.EnvVariable(name="GIVEN", value="a b")]
        terminal = (await self.client.create_terminal("only", command, env=env)).terminal_id
        code = (await self.client.wait_for_terminal_exit("only", terminal)).exit_code
        output = (await self.client.terminal_output("only", terminal)).output
        await self.client.release_terminal("only", terminal)
        shown = [schema.TerminalToolCallContent(terminal_id=terminal)]
        await self.update(
            schema.ToolCallProgress(tool_call_id="call", status="completed", content=shown)
        )
        return f"{code}: {output}"

    async def do_wait(self, how):
        await self.update(
            schema.ToolCallStart(tool_call_id="call", title="Waiting", status="in_progress")
        )
        await (asyncio.Event() if how == "forever" else self.stopped).wait()
        return "stopped"

    async def do_crash(self, _):
        os.write(2, b"out of luck")
        os._exit(3)


asyncio.run(acp.run_agent(Agent()))
