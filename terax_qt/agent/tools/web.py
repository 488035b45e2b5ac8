"""The tool that reads a web page."""

from urllib.parse import urlsplit

from terax_qt.agent.context.attachments import delimited
from terax_qt.agent.needs import Fetch
from terax_qt.agent.runtime import AgentRuntime
from terax_qt.agent.tools.base import Call, Context, Tool
from terax_qt.core.errors import TeraxError


class FetchPage(Tool):
    """Fetch a web page as Markdown. For a long one, go on from the character `offset`."""

    name = "fetch_page"
    url: str
    offset: int = 0

    @classmethod
    def available(cls, context: Context) -> bool:
        return context.fetch_page is not None

    def need(self, runtime: AgentRuntime) -> Fetch:
        try:
            parts = urlsplit(self.url.strip())
            host, port = (parts.hostname or "").encode("idna").decode(), parts.port
        except ValueError as error:
            raise TeraxError(f"That is not a URL: {error}") from None
        if parts.scheme not in ("http", "https") or not host or "@" in parts.netloc:
            raise TeraxError("Give an http or https URL, with no user name in it")
        domain = (f"[{host}]" if ":" in host else host) + f":{port}" * bool(port)
        return Fetch(parts._replace(netloc=domain, fragment="").geturl(), domain)

    def run(self, call: Call, need: Fetch) -> str:
        assert call.context.fetch_page
        call.context.runtime.fetched.add(need.rule)
        text, start = call.context.fetch_page(need.url, call.cancel), max(self.offset, 0)
        end = start + max(call.context.output_limit - 500 - len(need.url), 200)
        more = f"\n[It has {len(text):,} characters. Go on with offset={end}.]" * (end < len(text))
        return delimited("web page", need.url, text[start:end]) + more
