"""The one definition of a secret path, for commands, file tools, search and the sandbox.

It judges by name alone, in either path style and any letter case: resolve links first.
"""

import posixpath
from fnmatch import fnmatchcase

# Relative to a home folder. They are secret under any folder, since homes can be anywhere.
SECRET_HOME_PATHS = (
    ".ssh",
    ".gnupg",
    ".aws",
    ".azure",
    ".kube",
    ".password-store",
    ".netrc",
    "_netrc",
    ".npmrc",
    ".pypirc",
    ".pgpass",
    ".my.cnf",
    ".git-credentials",
    ".vault-token",
    ".bash_history",
    ".zsh_history",
    ".docker/config.json",
    ".cargo/credentials",
    ".cargo/credentials.toml",
    ".gem/credentials",
    ".terraform.d/credentials.tfrc.json",
    ".cache/huggingface/token",
    ".config/gcloud",
    ".config/gh/hosts.yml",
    ".config/git/credentials",
    ".config/rclone/rclone.conf",
    ".config/google-chrome",
    ".config/chromium",
    ".mozilla/firefox",
    ".local/share/keyrings",
    ".local/share/kwalletd",
    "Library/Keychains",
    "Library/Application Support/Google/Chrome",
    "Library/Application Support/Firefox",
    "AppData/Local/Google/Chrome/User Data",
    "AppData/Local/Microsoft/Credentials",
    "AppData/Roaming/Microsoft/Credentials",
    "AppData/Roaming/gcloud",
)
SECRET_SYSTEM_PATHS = (
    "/etc/shadow",
    "/etc/shadow-",
    "/etc/gshadow",
    "/etc/gshadow-",
    "/etc/master.passwd",
    "/etc/sudoers",
    "/etc/sudoers.d",
    "/etc/ssl/private",
    "/run/secrets",
    "/var/run/secrets",
)

_HOME = tuple(f"/{path.lower()}/" for path in SECRET_HOME_PATHS)
_SYSTEM = tuple(f"{path}/" for path in SECRET_SYSTEM_PATHS)
_KEY_NAMES = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
_KEY_ENDINGS = (".pem", ".key", ".p12", ".pfx", ".jks", ".keystore", ".ppk", ".kdbx")
_PUBLIC_CERTIFICATES = ("cacert.pem", "cert.pem", "chain.pem", "fullchain.pem")
_SAMPLE_ENDINGS = (".example", ".sample", ".template", ".dist", ".defaults", ".schema")
_CREDENTIAL_NAMES = (
    ".htpasswd",
    "credentials.json",
    "secrets.json",
    "secrets.toml",
    "secrets.yaml",
    "secrets.yml",
    "service-account.json",
)
_ENVIRONMENT_NAMES = (".env", ".env.local", ".env.development", ".env.production")
# The names, in any letter case, under which projects keep what `holds_values` accepts.
SECRET_NAME_GLOBS = (
    *(".env*", "*.env", "*.env~", "id_*", "*.pem", "*.key", "*.ppk", "secrets.*", "*credentials*"),
    *("service-account.json", "?netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".htpasswd"),
    *(".vault-token", "config", "config.json"),
)


def secret_reason(path: str) -> str | None:
    """What kind of secret `path` is, such as "a private key", or None."""
    path = _normal(path)
    # Windows opens `.env.`, `.env ` and `.env::$DATA` as `.env`.
    name = path.rpartition("/")[2].partition(":")[0].rstrip(". ")
    if name.endswith(_SAMPLE_ENDINGS):
        name = ""
    if name.startswith((".env.", ".env-", ".env_")) or name.rstrip("~").endswith(".env"):
        return "an environment file"
    if name.startswith((*_KEY_NAMES, "ssh_host_")) and not name.endswith(".pub"):
        return "a private key"
    if name[1:].endswith(_KEY_ENDINGS) and name not in _PUBLIC_CERTIFICATES:
        return "a key file"
    enclosed = f"/{path}/"
    if name in _CREDENTIAL_NAMES or any(secret in enclosed for secret in _HOME):
        return "a store of credentials"
    if f"{path}/".startswith(_SYSTEM) or "/windows/system32/config/" in enclosed:
        return "a system secret"
    if path.startswith("/proc/") and name in ("environ", "mem", "kcore"):
        return "a process's environment or memory"
    return None


def secret_globs() -> tuple[str, ...]:
    """Lower-case patterns for the ends of paths. Each secret, or a folder above it, matches one."""
    starts = (f"{start}*" for start in (*_KEY_NAMES, "ssh_host_"))
    endings = (f"*{ending}" for ending in _KEY_ENDINGS)
    return ("*.env*", *starts, *endings, *_CREDENTIAL_NAMES, *map(str.lower, SECRET_HOME_PATHS))


def holds_values(path: str) -> bool:
    """Whether `path` is a secret file whose values are worth masking wherever they appear.

    A shell's history and a list of public keys are private, but full of what is not secret.
    """
    is_list = path.endswith(("_history", ".pub", "known_hosts", "authorized_keys"))
    return not is_list and not path.startswith("/proc/") and secret_reason(path) is not None


def pattern_secret_reason(pattern: str) -> str | None:
    """Like `secret_reason`, for a glob that singles secrets out, as `.e*` does and `*` does not."""
    pattern = _normal(pattern).replace("[^", "[!")
    if reason := secret_reason(pattern) or secret_reason(pattern.replace("*", "")):
        return reason
    parts = pattern.split("/")
    name = parts[-1]
    samples = [*_ENVIRONMENT_NAMES]
    if len(name.replace("*", "").replace("?", "")) >= 3:
        samples += [*_KEY_NAMES, *(f"\0{ending}" for ending in (*_KEY_ENDINGS, ".env"))]
    if name[:4].isalpha():
        samples += _CREDENTIAL_NAMES
    for sample in samples:
        if _matches([name], [sample]):
            return secret_reason(sample)
    for secret in (*SECRET_SYSTEM_PATHS, "/proc/self/environ", "/proc/1/environ"):
        if _matches(parts, secret.split("/")):
            return secret_reason(secret)
    for start, part in enumerate(parts):
        for secret in _HOME if part.startswith(".") else ():
            if _matches(parts[start:], secret.strip("/").split("/")):
                return secret_reason(secret)
    return None


def holds_secrets(folder: str, home: str) -> bool:
    """Whether one of the well-known secret paths lies under `folder`."""
    inside = _normal(folder).rstrip("/") + "/"
    known = (*SECRET_SYSTEM_PATHS, *(_normal(f"{home}/{path}") for path in SECRET_HOME_PATHS))
    return any(path.startswith(inside) for path in known)


def _normal(path: str) -> str:
    path = posixpath.normpath(path.replace("\\", "/").lower()).replace("//", "/")
    if path.startswith("/proc/") and "/root/" in path:
        path = "/" + path.partition("/root/")[2]
    return path.removeprefix("/private") if path.startswith("/private/") else path


def _matches(patterns: list[str], names: list[str]) -> bool:
    """As the shell matches: a leading dot has to be spelled out."""
    return len(patterns) >= len(names) and all(
        pattern.startswith(".") == name.startswith(".") and fnmatchcase(name, pattern)
        for pattern, name in zip(patterns, names, strict=False)
    )
