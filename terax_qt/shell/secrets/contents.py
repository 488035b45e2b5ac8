"""Learns the values in one version of a secret file."""

from terax_qt.services.files import decode, is_binary
from terax_qt.services.secrets import known
from terax_qt.services.secrets.extract import secrets_in_file

MAX_BYTES = 1 << 20  # read of each file


def learn_contents(data: bytes, name: str) -> None:
    if not is_binary(data):
        # As an editor shows it, and as a command's output does, which is always read as UTF-8.
        for text in {decode(data).text, data.decode("utf-8-sig", "replace")}:
            known.add(secrets_in_file(text, name))
