"""Text as one word of a shell, whatever it holds."""

from terax_qt.shell.intent.context import Context, dialect_of


class Quoter:
    """Quotes text for one kind of shell."""

    def __init__(self, context: Context) -> None:
        self.dialect = dialect_of(context)
        self._fish = context.shell == "fish"

    def inside(self, text: str) -> str:
        """Escape text for use between single quotes."""
        if self.dialect == "powershell":
            return "".join(c * 2 if c in "'‘’‚‛" else c for c in text)
        if self._fish:
            return text.replace("\\", "\\\\").replace("'", "\\'")
        return text.replace("'", "'\\''")

    def word(self, text: str) -> str:
        return f"'{self.inside(text)}'"

    def path(self, text: str) -> str:
        """Quote a path so that it is never read as an option, and `~` is still the home folder."""
        if text in (".", "..", "~", "/"):
            return text
        if text.startswith("~/") and self.dialect != "powershell":
            return f"~/{self.word(text[2:])}" if text[2:] else text
        return self.word(f"./{text}" if text[0] in "-+@!(" else text)


def escape_glob(text: str, special: str = "*?[") -> str:
    """Escape wildcards with brackets, which find, grep, git, unzip and PowerShell all read."""
    return "".join(f"[{c}]" if c in special else c for c in text)
