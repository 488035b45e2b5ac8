from typing import Literal, NamedTuple


class Finding(NamedTuple):
    """The result of one of `doctor`'s checks."""

    # With a warning one feature is missing; with a problem the terminal itself is affected.
    state: Literal["ok", "warning", "problem"]
    detail: str
    advice: str = ""
