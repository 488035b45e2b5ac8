"""Writes `feed.json`, its signature and `SHA256SUMS` for some packages: `feed.py FOLDER KEY.pem`.

It prints the public key, which `build.py --key` builds in.
"""

import base64
import hashlib
import json
import subprocess
import sys
from pathlib import Path

from project import SUFFIXES, VERSION


def write(folder, key):
    assets = []
    for package, suffix in SUFFIXES.items():
        for path in sorted(folder.glob(f"terax-qt-{VERSION}-*{suffix}")):
            with open(path, "rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            machine = path.name.removesuffix(suffix).rpartition("-")[2]
            facts = {"machine": machine, "size": path.stat().st_size, "sha256": digest}
            assets.append({"name": path.name, "package": package, **facts})
    feed = {"format": 1, "version": VERSION, "assets": assets}
    (folder / "feed.json").write_text(json.dumps(feed, indent=2))
    (folder / "SHA256SUMS").write_text("".join(f"{a['sha256']}  {a['name']}\n" for a in assets))
    files = ["-in", folder / "feed.json", "-out", folder / "feed.json.sig"]
    subprocess.run(["openssl", "pkeyutl", "-sign", "-rawin", "-inkey", key, *files], check=True)
    public = subprocess.check_output(["openssl", "pkey", "-in", key, "-pubout", "-outform", "DER"])
    print(base64.b64encode(public).decode())


if __name__ == "__main__":
    write(*map(Path, sys.argv[1:]))
