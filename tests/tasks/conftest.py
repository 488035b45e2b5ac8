from tests.chat.conftest import chat  # noqa: F401
from tests.support.git import repo  # noqa: F401
from tests.whole.conftest import configure  # noqa: F401
