"""Imports litellm, once, off the event loop: listing models and storing keys never wait for it."""

import asyncio
import functools
import gc
import os
from typing import Any

from terax_qt.services.models.gateway import guard

# Left alone, litellm downloads tables when imported and reads `.env` from the current folder.
_ENVIRONMENT = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_RUST": "false",
    "LITELLM_MODE": "PRODUCTION",
    "LITELLM_LOG": "CRITICAL",
}


class _RoughEncoding:
    """Stands for tiktoken's, with which litellm counts tokens when a server reports none.

    The table in litellm's wheel for Windows fails its checksum, so tiktoken would download it.
    """

    def __init__(self, name: str) -> None:
        self.name = name

    def encode(self, text: str, **_: object) -> range:
        return range(-(-len(text) // 4))

    encode_ordinary = encode


async def load() -> Any:
    return await asyncio.shield(_loading())


@functools.cache
def _loading() -> "asyncio.Future[Any]":
    return asyncio.get_running_loop().run_in_executor(None, _import)


def _import() -> Any:
    os.environ.update(_ENVIRONMENT)
    # The import makes objects by the million and frees none, so collecting only slows it.
    gc.disable()
    try:
        import httpx2
        import tiktoken

        tiktoken.get_encoding = _RoughEncoding  # type: ignore[assignment]
        import litellm
        import openai.resources.chat  # noqa: F401  (else the first request pays for it)
    finally:
        gc.freeze()
        gc.enable()
    guard.wrap(httpx2)
    litellm.disable_hf_tokenizer_download = True
    litellm.disable_aiohttp_transport = True
    litellm.telemetry = False
    litellm.suppress_debug_info = True
    litellm.drop_params = True
    litellm.modify_params = True
    return litellm
