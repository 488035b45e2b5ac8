"""The system's own packages: installed on Debian and Ubuntu, named elsewhere."""

import ctypes
import os
import shutil
import subprocess
import sys

# Debian package: the library that it supplies.
LIBRARIES = {
    "libgl1": "libGL.so.1",
    "libegl1": "libEGL.so.1",
    "libfontconfig1": "libfontconfig.so.1",
    "libdbus-1-3": "libdbus-1.so.3",
    "libglib2.0-0": "libglib-2.0.so.0",
    "libx11-xcb1": "libX11-xcb.so.1",
    "libxkbcommon-x11-0": "libxkbcommon-x11.so.0",
    "libxcb-cursor0": "libxcb-cursor.so.0",
    "libxcb-glx0": "libxcb-glx.so.0",
    "libxcb-icccm4": "libxcb-icccm.so.4",
    "libxcb-image0": "libxcb-image.so.0",
    "libxcb-keysyms1": "libxcb-keysyms.so.1",
    "libxcb-randr0": "libxcb-randr.so.0",
    "libxcb-render-util0": "libxcb-render-util.so.0",
    "libxcb-shape0": "libxcb-shape.so.0",
    "libxcb-xkb1": "libxcb-xkb.so.1",
    "libnss3": "libnss3.so",
    "libasound2": "libasound.so.2",
    "libgbm1": "libgbm.so.1",
    "libxcomposite1": "libXcomposite.so.1",
    "libxdamage1": "libXdamage.so.1",
    "libxkbfile1": "libxkbfile.so.1",
    "libxrandr2": "libXrandr.so.2",
    "libxtst6": "libXtst.so.6",
    "libpulse0": "libpulse.so.0",
}
# The app runs without these, so they come along only when something else is installed.
RECOMMENDED = ["git", "bubblewrap", "fonts-inter", "fonts-jetbrains-mono", "fonts-noto-color-emoji"]
FOR_TESTS = [
    *RECOMMENDED,
    "at-spi2-core",
    "busybox",
    "chafa",
    "dbus",
    "desktop-file-utils",
    "espeak-ng",
    "file",
    "fish",
    "fonts-dejavu-core",
    "fonts-noto-cjk",
    "fonts-noto-core",
    "fzf",
    "gcc",
    "gir1.2-atspi-2.0",
    "gnome-keyring",
    "htop",
    "less",
    "libgl1-mesa-dri",
    "libsixel-bin",
    "lsof",
    "nsis",
    "pulseaudio",
    "pulseaudio-utils",
    "python3-gi",
    "shellcheck",
    "shfmt",
    "openssh-client",
    "openssl",
    "tmux",
    "unzip",
    "vim",
    "wine",
    "wine64",
    "x11-xkb-utils",
    "xauth",
    "xclip",
    "xdotool",
    "xvfb",
    "xz-utils",
    "zip",
    "zsh",
]


def ensure(for_tests=False):
    if sys.platform != "linux":
        return
    missing = [package for package, library in LIBRARIES.items() if not _loads(library)]
    if not shutil.which("apt-get"):
        if missing:
            names = ", ".join(LIBRARIES[package] for package in missing)
            print(f"Qt needs these libraries. Install them with your package manager: {names}")
        if for_tests:
            print(f"The tests need what Debian calls: {', '.join(FOR_TESTS)}")
        return
    wanted = FOR_TESTS if for_tests else RECOMMENDED if missing else []
    install([*missing, *(package for package in wanted if not _installed(package))])


def install(packages):
    if not packages:
        return
    print(f"==> These system packages are missing: {' '.join(packages)}", flush=True)
    root = os.geteuid() == 0
    if not (root or os.environ.get("CI") or _agreed()):
        print("Going on without them.", flush=True)
        return
    apt = [*([] if root else ["sudo"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-q"]
    subprocess.run([*apt, "update"], check=False)  # one stale source must not stop the install
    names = [_current_name(package) for package in packages]
    subprocess.run([*apt, "install", "-y", "--no-install-recommends", *names], check=True)


def _agreed():
    if not (sys.stdin and sys.stdin.isatty()):
        return False
    return input("Install them with sudo apt-get? [Y/n] ").strip().lower() in ("", "y", "yes")


def _loads(library):
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _installed(package):
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}", package]
    return subprocess.run(query, capture_output=True, text=True).stdout.startswith("installed")


def _current_name(package):
    """Debian 13 and Ubuntu 24.04 renamed some libraries for their 64-bit time."""
    if package not in LIBRARIES:
        return package
    found = subprocess.run(["apt-cache", "show", f"{package}t64"], capture_output=True)
    return f"{package}t64" if found.stdout else package
