import pytest

from tests.support.app import end_kept_sessions


@pytest.fixture(autouse=True)
def nothing_left_running(home):
    yield
    end_kept_sessions()
