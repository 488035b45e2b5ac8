"""Carries the protocol's messages over an agent's pipes."""

import contextlib
import json
from typing import Any

from terax_qt.agent.peer import Peer

_MODEL = "model"


class PipeTransport:
    """It also presents an earlier draft's list of models, as Gemini CLI has, as a setting."""

    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self._lists_models = False
        self._rewritten: object = None  # the id of the request

    async def send(self, message: dict[str, Any]) -> None:
        sets_option = message.get("method") == "session/set_config_option"
        if sets_option and self._lists_models and message["params"]["configId"] == _MODEL:
            given, self._rewritten = message["params"], message["id"]
            params = {"sessionId": given["sessionId"], "modelId": given["value"]}
            message = message | {"method": "session/set_model", "params": params}
        await self._peer.send(json.dumps(message).encode())

    async def receive(self) -> dict[str, Any] | None:
        while line := await self._peer.receive():
            with contextlib.suppress(ValueError, RecursionError):  # agents print stray lines
                if isinstance(message := json.loads(line), dict):
                    with contextlib.suppress(LookupError, TypeError, AttributeError):
                        self._translate(message)
                    return message
        return None

    async def close(self) -> None:
        """Do nothing: the session ends the process."""

    def _translate(self, message: dict[str, Any]) -> None:
        result = message["result"]
        if message["id"] == self._rewritten:
            message["result"] = {"configOptions": []}
        elif not result.get("configOptions"):
            listed = result["models"]["availableModels"]
            choices = [{"value": each["modelId"], "name": each["name"]} for each in listed]
            option = {"id": _MODEL, "name": "Model", "category": _MODEL, "type": "select"}
            chosen = {"currentValue": result["models"]["currentModelId"], "options": choices}
            result["configOptions"], self._lists_models = [option | chosen], True
