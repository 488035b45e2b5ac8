import os
import subprocess


class Display:
    """An Xvfb with no window manager. It ends with this process, however that ends."""

    def __init__(self, size="1600x1000"):
        reader, writer = os.pipe()
        script = f'Xvfb "$@" </dev/null & exec {writer}>&-; read -r _; kill $!; wait'
        options = ["-displayfd", str(writer), "-screen", "0", f"{size}x24", "-dpi", "96"]
        # Only the abstract socket: servers in two network namespaces would race for one file.
        options += ["-nolisten", "tcp", "-nolisten", "unix"]
        self._keeper = subprocess.Popen(
            ["bash", "-c", script, "xvfb", *options, "-noreset"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[writer],
            start_new_session=True,
        )
        with open(reader) as announced:
            os.close(writer)
            number = announced.readline().strip()
        assert number, "Xvfb did not start"
        self.name = f":{number}"

    def run(self, *argv, **options):
        """An X client such as xdotool or xclip. Returns what it printed."""
        env = os.environ | {"DISPLAY": self.name}
        words = [str(word) for word in argv]
        return subprocess.run(
            words, env=env, check=True, stdout=subprocess.PIPE, text=True, timeout=60, **options
        ).stdout

    def close(self):
        self._keeper.stdin.close()
        self._keeper.wait()
