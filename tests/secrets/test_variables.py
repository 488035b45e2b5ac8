import pytest

from terax_qt.services.secrets.redact import MARK, redact
from terax_qt.services.secrets.variables import is_secret_variable, learn_variables

VALUE = "q7Lm2Zr9Xw4Kp8Tn"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *((name, VALUE) for name in ("GITHUB_TOKEN", "AWS_SECRET_ACCESS_KEY", "MYSQL_PWD")),
        *((name, VALUE) for name in ("npm_config__authToken", "SECRET_KEY_BASE", "BW_SESSION")),
        ("PGPASSWORD", "postgres"),
        ("AWS_SECRET_ACCESS_KEY", f"/{VALUE}/{VALUE}+aB3de"),
        ("DATABASE_URL", f"postgres://app:{VALUE}@db/main"),
        ("ANYTHING", f"ghp_{VALUE}{VALUE}"),
    ],
)
def test_a_secret_variable_is_recognised(name, value):
    assert is_secret_variable(name, value)


@pytest.mark.parametrize(
    "assignment",
    [
        *("PATH=/usr/bin:/bin", "PWD=/home/ada", "OLDPWD=/tmp", "TOKENIZERS_PARALLELISM=false"),
        *("SSH_AUTH_SOCK=/tmp/ssh-Xq1/agent.7", "GOOGLE_APPLICATION_CREDENTIALS=/etc/app.json"),
        *("SSH_KEY=~/.ssh/id_rsa", r"TLS_KEY=C:\certs\a.key", "TOKEN_FILE=token.txt"),
        *("MAX_TOKENS=100000", "USE_AUTH=true", "GIT_AUTHOR_NAME=Ada", "GIT_ASKPASS=helper"),
        *("DATABASE_URL=postgres://db/main", "XDG_SESSION_TYPE=wayland", "KEYTIMEOUT=20"),
        *("PYTHON_KEYRING_BACKEND=keyring.backends.fail.Keyring", "XAUTHORITY=/tmp/x", "API_KEY="),
    ],
)
def test_an_ordinary_variable_is_not(assignment):
    assert not is_secret_variable(*assignment.split("=", 1))


def test_only_secret_values_are_learned():
    learn_variables({"DEPLOY_TOKEN": VALUE, "EDITOR": "emacsclient"})
    assert redact(f"{VALUE} emacsclient") == f"{MARK} emacsclient"
