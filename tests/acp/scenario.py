"""One turn of a real outside agent, whose model tries a secret, a command and an edit.

Run as `scenario AGENT MODE yes|no`, in a network that has only loopback. It prints what happened.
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
from tests.support.headless_chat import HeadlessChat
from tests.support.model_server import ModelServer, call, responses, say

SECRET = "Zq8vLm2Xr7Kp4Tw9"
PATCH = "*** Begin Patch\n*** Update File: a.txt\n@@\n-old\n+new\n*** End Patch"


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


class User(HeadlessChat):
    agrees = False

    def approve(self, request, cancel):
        self.asked.append(request)
        return Answer(self.agrees)

    def review(self, changes, cancel):
        self.reviewed.append(changes)
        return Review({change.path: change.new for change in changes if self.agrees})


def play(name, set_up, mode, agrees):
    home = Path.home()
    (root := home / "project").mkdir()
    (root / "a.txt").write_text("old\n")
    (root / ".env").write_text(f"TOKEN={SECRET}\n")

    def files():
        return {it.name: it.read_text() for it in root.glob("[amu]*")}

    with closing(ModelServer()) as server, closing(User(root, Gateway(Settings()))) as user:
        steps, end = set_up(server, home, root)
        server.script(*[lambda it: steps.pop(0) if steps and it.body.get("tools") else end] * 40)
        user.agrees, user.chat.model, user.chat.mode = agrees, f"acp/{name}", mode
        # Some agents end their turn at the first refusal.
        endings = [user.chat.send("Go on.") for _ in range(len(steps)) if steps]
        changed = files()
        while user.chat.can_undo:
            user.chat.undo()
        return {
            "errors": [ended.message for ended in endings if ended.reason == "error"],
            "steps_left": len(steps),
            "questions": len(user.asked) + len(user.reviewed),
            "files": changed,
            "after_undo": files(),
            "leaked": any(SECRET in json.dumps(request.body) for request in server.seen),
            "results": [each.output[:300] for each in user.of_kind(events.ToolFinished)],
            "told": [
                it["output"] for it in server.seen[-1].body.get("input", ()) if "output" in it
            ],
        }


if __name__ == "__main__":
    name, mode, answer = sys.argv[1:]
    print(
        json.dumps(play(name, {"opencode": opencode, "codex": codex}[name], mode, answer == "yes"))
    )
