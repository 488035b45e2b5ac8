"""How often masking alters ordinary code: the text files of some installed packages."""

import importlib.util
import time
from pathlib import Path

from benchmarks.terminal.peers import print_table
from terax_qt.services.secrets.redact import redact
from terax_qt.shell.secrets.contents import learn_contents

PACKAGES = ("httpx", "openai", "git", "keyring", "pydantic", "cryptography", "litellm")
# Learned first, as in a workspace that has it.
DOTENV = b"""DEBUG=true
PORT=3000
HOST=localhost
NODE_ENV=development
DB_USER=postgres
DB_PASSWORD=postgres
DATABASE_URL=postgres://app:correct-horse-91x@localhost:5432/app
SECRET_KEY=changeme
API_TOKEN=Zq8vLm2Xr7Kp4Tw9
MODEL=gpt-4o-mini
"""


def main() -> None:
    learn_contents(DOTENV, ".env")
    rows = []
    for name in PACKAGES:
        spec = importlib.util.find_spec(name)
        assert spec and spec.origin
        texts = [path.read_text("utf-8") for path in Path(spec.origin).parent.rglob("*.py")]
        started = time.perf_counter()
        masked = [redact(text) for text in texts]
        speed = sum(map(len, texts)) / (time.perf_counter() - started) / 1e6
        lines = zip("\n".join(texts).split("\n"), "\n".join(masked).split("\n"), strict=True)
        changed = [before != after for before, after in lines]
        rows.append([name, f"{len(changed):,}", str(sum(changed)), f"{speed:.0f} MB/s"])
    print_table(["Package", "Lines", "Lines altered", "Speed"], rows)


if __name__ == "__main__":
    main()
