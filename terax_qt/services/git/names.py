"""Git's bytes as text and back. Bytes that are not UTF-8 survive the round trip."""


def decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def fields(output: bytes) -> list[str]:
    """The records of a command run with `-z`."""
    return decode(output).split("\0")[:-1]


def printable(text: str) -> str:
    """Replace the surrogates that stand for undecodable bytes, which Qt refuses to display."""
    return encode(text).decode("utf-8", "replace")
