from contextlib import closing

import pytest

from terax_qt.core.settings import Settings
from terax_qt.hosts.local import LocalHost
from tests.support.agents import Rig
from tests.support.git import repo  # noqa: F401


@pytest.fixture
def rig(far_host):
    """On a host whose paths do not exist here, with no model."""
    with closing(Rig(far_host, Settings())) as made:
        yield made


@pytest.fixture
def local_rig():
    with closing(Rig(LocalHost(), Settings())) as made:
        yield made


@pytest.fixture
def host(request):
    """Local, where programs start faster, unless a test asks for "far"."""
    return request.getfixturevalue("far_host") if hasattr(request, "param") else LocalHost()


@pytest.fixture
def talk(host, gateway):
    """With `model_server` for its model."""
    with closing(Rig(host, gateway.settings, gateway)) as made:
        yield made
