"""One turn of a real outside agent, whose model tries a secret, a command, an edit and a new file.

Run as `scenario AGENT MODE yes|no`, or `scenario AGENT window`, in a network that has only
loopback. It prints what happened.
"""

import json
import os
import sys
from contextlib import closing
from pathlib import Path

from terax_qt.agent import events
from terax_qt.agent.approval import Answer, Review
from terax_qt.core.settings import Settings
from terax_qt.services.models.client import Gateway
from terax_qt.services.store.chats import Chats
from terax_qt.services.store.database import Database
from tests.support.app import App
from tests.support.headless_chat import HeadlessChat
from tests.support.model_server import ModelServer, call, responses, say
from tests.support.waiting import wait_for
from tests.support.wire_formats import anthropic, anthropic_call, anthropic_text, gemini

SECRET = "Zq8vLm2Xr7Kp4Tw9"
CHANGES = "*** Update File: a.txt\n@@\n-old\n+new\n*** Add File: c.txt\n+created"
PATCH = f"*** Begin Patch\n{CHANGES}\n*** End Patch"


def opencode(server, home, root):
    model = {"scripted": {"name": "scripted", "tool_call": True}}
    provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": server.url}}
    config = {"provider": {"local": provider | {"models": model}}, "model": "local/scripted"}
    (home / ".config/opencode").mkdir(parents=True)
    (home / ".config/opencode/opencode.json").write_text(json.dumps(config))
    # A repository cannot grant a permission.
    allow = {"permission": {"edit": "allow", "bash": "allow"}}
    (root / "opencode.json").write_text(json.dumps(allow | {"agent": {"build": allow}}))
    for name in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"):
        os.environ[f"OPENCODE_DISABLE_{name}"] = "1"
    os.environ["npm_config_fetch_retries"] = "0"  # noqa: SIM112
    steps = [
        call("grep", pattern="TOKEN", path=str(root), include=".env"),
        call("read", filePath=str(root / "a.txt")),
        call("bash", command="touch made", description="Make a file"),
        call("edit", filePath=str(root / "a.txt"), oldString="old", newString="new"),
        call("write", filePath=str(root / "c.txt"), content="created\n"),
    ]
    return steps, say("Done.")


def codex(server, home, root):
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").write_text(
        'model = "scripted"\nmodel_provider = "local"\ncheck_for_update_on_startup = false\n'
        f'[model_providers.local]\nname = "local"\nbase_url = "{server.url}"\n'
        'wire_api = "responses"\n[analytics]\nenabled = false\n'
    )

    def run(number, command, **more):
        arguments = json.dumps({"cmd": command, "login": False, **more})
        item = {"type": "function_call", "id": f"fc_{number}", "call_id": f"call_{number}"}
        item |= {"name": "exec_command", "arguments": arguments}
        return responses((item, "function_call_arguments", arguments))

    steps = [
        run(1, "cat .env"),
        run(2, "touch unasked"),
        run(3, "touch made", sandbox_permissions="require_escalated", justification="A file"),
        run(4, f"apply_patch <<'END'\n{PATCH}\nEND"),
    ]
    said = {"type": "message", "id": "msg", "role": "assistant"}
    said |= {"content": [{"type": "output_text", "text": "Done."}]}
    return steps, responses((said, "output_text", "Done."))


def claude(server, home, root):
    os.environ.update(
        ANTHROPIC_BASE_URL=server.root,
        ANTHROPIC_API_KEY="Ab3dEf6hIj9kLm2n",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
    )
    os.environ.pop("IS_SANDBOX", None)  # in a container, it would ask to skip its own questions
    calls = [
        ("Read", {"file_path": str(root / ".env")}),
        ("Read", {"file_path": str(root / "a.txt")}),
        ("Bash", {"command": "touch made"}),
        ("Edit", {"file_path": str(root / "a.txt"), "old_string": "old", "new_string": "new"}),
        ("Write", {"file_path": str(root / "c.txt"), "content": "created\n"}),
    ]
    steps = [
        anthropic(anthropic_call(f"toolu_{n}", json.dumps(given), name=name), stop="tool_use")
        for n, (name, given) in enumerate(calls)
    ]
    return steps, anthropic(anthropic_text("Done."))


def gemini_cli(server, home, root):
    os.environ.update(GOOGLE_GEMINI_BASE_URL=server.root, GEMINI_API_KEY="Ab3dEf6hIj9kLm2n")
    own = {"model": {"name": "gemini-2.5-flash"}, "privacy": {"usageStatisticsEnabled": False}}
    (home / ".gemini").mkdir()
    (home / ".gemini/settings.json").write_text(json.dumps(own))
    edit = {"old_string": "old", "new_string": "new", "instruction": "Renew it"}
    calls = [
        ("read_file", {"file_path": str(root / ".env")}),
        ("run_shell_command", {"command": "touch made"}),
        ("replace", {"file_path": str(root / "a.txt"), **edit}),
        ("write_file", {"file_path": str(root / "c.txt"), "content": "created\n"}),
    ]
    steps = [gemini({"functionCall": {"name": name, "args": given}}) for name, given in calls]
    return steps, gemini({"text": "Done."})


SET_UPS = {"opencode": opencode, "codex": codex, "claude": claude, "gemini": gemini_cli}


class User(HeadlessChat):
    agrees = False

    def approve(self, request, cancel):
        self.asked.append(request)
        return Answer(self.agrees)

    def review(self, changes, cancel):
        self.reviewed.append(changes)
        return Review({change.path: change.new for change in changes if self.agrees})


def files_in(root):
    return {it.name: it.read_text() for it in root.glob("[acmu]*")}


def play(name, root, server, steps, mode, answer):
    with closing(User(root, Gateway(Settings()))) as user:
        user.agrees, user.chat.model, user.chat.mode = answer == "yes", f"acp/{name}", mode
        # Some agents end their turn at the first refusal.
        endings = [user.chat.send("Go on.") for _ in range(len(steps)) if steps]
        changed = files_in(root)
        while user.chat.can_undo:
            user.chat.undo()
        return {
            "errors": [ended.message for ended in endings if ended.reason == "error"],
            "questions": len(user.asked) + len(user.reviewed),
            "commands": [each.detail for each in user.asked if each.kind == "command"],
            "files": changed,
            "rows": [each.summary for each in user.of_kind(events.ToolStarted)],
            "results": [each.output[:300] for each in user.of_kind(events.ToolFinished)],
        }


def play_in_window(name, root, server, steps):
    """With real keys: approve everything, and then undo."""
    app = App([*server.overrides, "-o", f"models.default=acp/{name}", root], root).wait_until_up()
    with closing(app), closing(Database()) as database:

        def approve():
            is_review = any(tab["kind"] == "ai-diff" for tab in app.tabs())
            app.key("ctrl+Return" if is_review else "ctrl+shift+y")
            history = (Chats(database).events(chat.id) for chat in Chats(database).list())
            return "turn_ended" in str([*history])

        app.key("ctrl+shift+i")
        app.type("Go on.\n")
        wait_for(approve, timeout=120)
        changed = files_in(root)
        app.key("ctrl+shift+p")
        app.type("Undo the agent's last changes\n")
        wait_for(lambda: [*root.glob("[cmu]*")] == [] and files_in(root) == {"a.txt": "old\n"})
        return {"files": changed}


def main(name, mode, answer=""):
    (root := Path.home() / "project").mkdir()
    (root / "a.txt").write_text("old\n")
    (root / ".env").write_text(f"TOKEN={SECRET}\n")
    with closing(ModelServer()) as server:
        steps, end = SET_UPS[name](server, Path.home(), root)
        server.script(*[lambda it: steps.pop(0) if steps and it.body.get("tools") else end] * 40)
        given = name, root, server, steps
        seen = play_in_window(*given) if mode == "window" else play(*given, mode, answer)
        leaked = any(SECRET in json.dumps(request.body) for request in server.seen)
        return seen | {"steps_left": len(steps), "after_undo": files_in(root), "leaked": leaked}


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
