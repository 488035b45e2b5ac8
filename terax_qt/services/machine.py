"""A host's processes and load: through psutil here, and through POSIX tools elsewhere."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from terax_qt.core.errors import TeraxError
from terax_qt.hosts.base import Host
from terax_qt.hosts.run import run

_SECONDS = 20
_TICKS = 100  # in a second, in all of /proc
_FIGURES = (
    'echo cpus $(nproc || sysctl -n hw.ncpu); echo disk $(df -Pk "$1" | tail -n 1); '
    "echo load $(cat /proc/loadavg || sysctl -n vm.loadavg); "
    "cat /proc/meminfo || echo MemTotal: $(($(sysctl -n hw.memsize) / 1024))"
)


@dataclass
class Process:
    """One running process."""

    pid: int
    parent: int
    memory_bytes: int
    cpu_seconds: float
    command: str


class Resources(NamedTuple):
    """A host's processors, memory and disk. What the host does not tell is None or empty."""

    cpu_count: int | None
    load_average: list[float]
    memory_total: int | None
    memory_available: int | None
    disk_total: int | None
    disk_free: int | None


def processes(host: Host) -> list[Process]:
    if host.name == "local":
        return _local_processes()
    if host.system == "linux":
        return _from_proc(host)
    columns = [f"-o{name}=" for name in ("pid", "ppid", "rss", "time", "args")]
    done = run(host, ["ps", "-A", "-ww", *columns], "/", timeout=_SECONDS)
    if done.exit_code:
        raise TeraxError(f"ps failed on {host.name}: {done.stderr.decode(errors='replace')}")
    pattern = r"(?m)^ *(\d+) +(\d+) +(\d+) +([\d:.-]+) +(.*)"
    rows = re.findall(pattern, done.stdout.decode(errors="replace"))
    return [
        Process(int(pid), int(parent), int(kb) * 1024, _seconds(clock), command)
        for pid, parent, kb, clock, command in rows
    ]


def resources(host: Host, folder: str) -> Resources:
    if host.name == "local":
        import psutil

        memory, disk = psutil.virtual_memory(), psutil.disk_usage(folder)
        load = [round(each, 2) for each in psutil.getloadavg()]
        figures = memory.total, memory.available, disk.total, disk.free
        return Resources(psutil.cpu_count(), load, *figures)
    done = run(host, ["sh", "-c", _FIGURES, "sh", folder], folder, timeout=_SECONDS)
    text = done.stdout.decode(errors="replace")

    def number(pattern: str, unit: int = 1024) -> int | None:
        found = re.search(pattern, text, re.MULTILINE)
        return int(found[1]) * unit if found else None

    loads = re.findall(r"\d+\.\d+", "".join(re.findall(r"(?m)^load .*", text)))
    return Resources(
        number(r"^cpus (\d+)", 1),
        [float(each) for each in loads[:3]],
        number(r"^MemTotal: +(\d+)"),
        number(r"^MemAvailable: +(\d+)"),
        number(r"^disk .* (\d+) \d+ \d+ \d+%"),
        number(r"^disk .* (\d+) \d+%"),
    )


def _local_processes() -> list[Process]:
    import psutil

    found = []
    fields = ["ppid", "memory_info", "cpu_times", "cmdline", "name"]
    for process in psutil.process_iter(fields):
        parent, memory, times, words, name = (process.info[field] for field in fields)
        seconds = round(times.user + times.system, 2) if times else 0
        command = " ".join(words or ()) or name or ""
        size = memory.rss if memory else 0
        found.append(Process(process.pid, parent or 0, size, seconds, command))
    return found


def _from_proc(host: Host) -> list[Process]:
    """Containers often have no `ps`."""
    script = "getconf PAGESIZE || echo 4096; cd /proc; head -c 2000 [0-9]*/stat [0-9]*/cmdline"
    text = run(host, ["sh", "-c", script], "/", timeout=_SECONDS).stdout.decode(errors="replace")
    page, *parts = re.split(r"\n==> (\d+/\w+) <==\n", text)
    files, found = dict(zip(parts[::2], parts[1::2], strict=True)), []
    for name, content in files.items():
        pid, _, kind = name.partition("/")
        title, _, rest = content.partition("(")[2].rpartition(")")
        if kind == "stat" and len(fields := rest.split()) > 21:
            command = files.get(f"{pid}/cmdline", "").replace("\0", " ").strip() or title
            seconds = (int(fields[11]) + int(fields[12])) / _TICKS
            size = int(fields[21]) * int(page)
            found.append(Process(int(pid), int(fields[1]), size, seconds, command))
    return found


def _seconds(clock: str) -> float:
    """Parse `[[DD-]HH:]MM:SS`."""
    parts = reversed(re.split("[-:]", clock))
    return sum(float(part) * unit for part, unit in zip(parts, (1, 60, 3600, 86400), strict=False))
