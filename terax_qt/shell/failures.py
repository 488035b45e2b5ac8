"""Names the cause of a failed command, for the hint on its block and for the agent."""

import re
from typing import Literal, NamedTuple

Kind = Literal[
    "network", "permission", "command_not_found", "package_not_found", "port_in_use", "timeout"
]
TAIL = 8192
_LINE = 400
_INTERRUPTED = (130, -2)


class Failure(NamedTuple):
    """Why a command failed, with a hint."""

    kind: Kind
    subject: str  # the port, program, package, path or host, where the output names it
    hint: str


# In order of precedence: an installer that cannot reach its index also says that it found no
# package, and "connection timed out" is about the network. The first group is the subject.
_SIGNS: dict[Kind, tuple[str, ...]] = {
    "port_in_use": (
        r"EADDRINUSE.*:(\d+)",
        r"port (\d+) is (?:already )?in use(?!, trying)",
        r":(\d+)\b.{0,40}(?:address already in use|port is already allocated)",
        r"address already in use|EADDRINUSE|that port is already in use",
        r"only one usage of each socket address",
    ),
    "network": (
        r"could(?: not|n't) resolve host(?:name)?:? '?([\w.-]+)",
        r"(?:ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ETIMEDOUT|EHOSTUNREACH) ([\w.:-]+)",
        r"(?:failed to connect to|connect to host|unable to resolve host address) ['‘]?([\w.-]+)",
        r"temporary failure (?:in name resolution|resolving)|name or service not known",
        r"nodename nor servname|no such host|network is unreachable|no route to host",
        r"connection (?:refused|reset by peer|timed out)|ECONNRESET|TLS handshake timeout",
        r"certificate verify failed|SSL certificate problem|无法解析主机|网络不可达|拒绝连接",
    ),
    "package_not_found": (
        r"no module named '?([\w.-]+)",
        r"cannot find (?:module|package) ['\"]([^'\"./][^'\"]*)",
        r"no matching distribution found for ([\w.-]+)",
        r"(?:unable to locate package|no match for argument:|target not found:) (\S+)",
        r"404\s+'(@?[^'@]+)\S* is not in (?:this|the npm) registry",
        r"no available formula with the name \"([^\"]+)",
        r"(?:no matching package named|could not find) `([\w-]+)`(?: found| in registry)",
        r"no required module provides package ([^\s;:]+)",
        r"because (\S+) was not found in the package registry",
        r"(?:pull access denied for|could not find a valid gem) '?([^\s,']+)",
        r"npm (?:ERR!|error) code E404|无法定位软件包",
    ),
    "command_not_found": (
        r"command not found: (\S+)",
        r"([^\s:]+)(?:: |：)(?:command not found|未找到命令)",
        r"sh: (?:line )?\d+: (\S+): not found",
        r"fish: unknown command:? '?([^\s']+)",
        r"command '([^']+)' not found",
        r"'([^']+)' is not recognized as (?:an internal|(?:a|the) name of)",
    ),
    "permission": (
        r"permission denied \((publickey)",
        r"(?:EACCES|EPERM|\[Errno (?:13|1)\]).*'([^']+)'",
        r"permission denied: (\S+)",
        r"['‘]?([^\s:'‘’]+)['’]?: (?:permission denied|operation not permitted)",
        r"permission denied|operation not permitted|access is denied|access to the path .* denied",
        r"'([^']+)' exists but is not an executable file",
        r"read-only file system|are you root\?|must be (?:run as )?root|权限不够",
    ),
    "timeout": (r"timed out|deadline exceeded|TimeoutError|timeout (?:of \S+ )?exceeded",),
}
# With and without a subject.
_HINTS: dict[Kind, tuple[str, str]] = {
    "port_in_use": (
        "Port {} is in use: stop what listens on it, or choose another port.",
        "The port is in use: stop what listens on it, or choose another port.",
    ),
    "network": (
        "Could not reach {}: check the address, the connection and any proxy.",
        "A connection failed: check the address, the connection and any proxy.",
    ),
    "package_not_found": (
        "The package {} was not found: check its name, and that it is installed.",
        "A package was not found: check its name, and that it is installed.",
    ),
    "command_not_found": (
        "{} was not found: check its spelling, install it, or add its folder to PATH.",
        "The command was not found: check its spelling, install it, or add its folder to PATH.",
    ),
    "permission": (
        "No permission for {}: check its owner and mode.",
        "Permission was denied: check the owner and mode of what it uses.",
    ),
    "timeout": ("", "It ran out of time: allow it longer, or run it in the background."),
}


def classify(
    command: str, exit_code: int | None, output: str, timed_out: bool = False
) -> Failure | None:
    """Name the cause of a failure.

    `output` is plain text, of which only the end is read. None: no failure, or no known kind.
    """
    if timed_out or (exit_code == 124 and "timeout" in command):
        return _failure("timeout", "")
    if exit_code == 0 or exit_code in _INTERRUPTED:
        return None
    tail = "\n".join(line[:_LINE] for line in output[-TAIL:].splitlines())
    # The shell's own exit codes outrank whatever was printed before.
    by_code: dict[int | None, Kind] = {
        126: "permission",
        127: "command_not_found",
        9009: "command_not_found",
    }
    told = by_code.get(exit_code)
    for kind in [told] if told else _SIGNS:
        for sign in _SIGNS[kind]:
            if found := re.search(sign, tail, re.IGNORECASE):
                return _failure(kind, next(filter(None, found.groups()), ""))
    return _failure(told, "") if told == "command_not_found" else None


def _failure(kind: Kind, subject: str) -> Failure:
    if subject == "publickey":
        return Failure(
            kind, "", "The server refused your SSH key: check that it is loaded and known there."
        )
    named, general = _HINTS[kind]
    return Failure(kind, subject, named.format(subject) if subject else general)
