"""The far tools' complaints, as the `OSError` that the same failure raises here."""

import errno

_CODES = {
    "No such file or directory": errno.ENOENT,
    "Not a directory": errno.ENOTDIR,
    "Is a directory": errno.EISDIR,
    "Permission denied": errno.EACCES,
    "Operation not permitted": errno.EPERM,
    "File exists": errno.EEXIST,
    "Directory not empty": errno.ENOTEMPTY,
    "No space left on device": errno.ENOSPC,
    "Read-only file system": errno.EROFS,
    "File name too long": errno.ENAMETOOLONG,
    "Too many levels of symbolic links": errno.ELOOP,
    "Not a regular file": errno.EINVAL,
}


def os_error(said: str, path: str) -> OSError:
    """Convert a remote tool's message to an `OSError`.

    Only the end of a line counts, since the file's name comes before it.
    """
    lines = said.strip().splitlines() or ["Input/output error"]
    for line in reversed(lines):
        for words, code in _CODES.items():
            if line.endswith(words):
                return OSError(code, words, path)
    return OSError(errno.EIO, lines[-1].rpartition(": ")[2], path)
