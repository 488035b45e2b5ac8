"""Fixtures for tests that talk to a model. The gateway starts slowly, so a process shares one."""

import os
from unittest import mock

import pytest

from terax_qt.core.cancel import Cancel
from terax_qt.core.schema import models
from terax_qt.core.settings import Settings
from terax_qt.services.models.client import Gateway
from terax_qt.services.models.process import GatewayProcess
from terax_qt.services.models.providers import key_variables
from tests.support.model_server import ModelServer

NO_KEYCHAIN = {"PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
KEY = "the-key-123"
ENVIRONMENT_KEY = "key-from-the-environment"


def use_server(settings, server):
    """Make the scripted server the default model, and the only place that discovery looks."""
    settings.override(models.URLS, server.urls)
    settings.override(models.DEFAULT, server.model)


@pytest.fixture(scope="session")
def gateway_process():
    """It sees none of the developer's keys and no keychain; only OPENAI_API_KEY is set."""
    process = GatewayProcess(lambda: 3600)
    with mock.patch.dict(os.environ, NO_KEYCHAIN):
        for name in key_variables(os.environ):
            del os.environ[name]
        os.environ["OPENAI_API_KEY"] = ENVIRONMENT_KEY
        Gateway(Settings(), process).warm_up(Cancel())
    yield process
    process.close()


@pytest.fixture
def model_server():
    server = ModelServer()
    yield server
    server.close()


@pytest.fixture
def gateway(gateway_process, model_server):
    settings = Settings()
    use_server(settings, model_server)
    return Gateway(settings, gateway_process)


@pytest.fixture
def connect(gateway, model_server):
    """Makes the scripted server the provider of a model, and returns that model."""

    def connect(name, path="/v1"):
        id = name.partition("/")[0]
        gateway.settings.override(models.URLS, {id: model_server.root + path})
        if gateway.provider(id).needs_key:
            gateway.store_key(gateway.provider(id), KEY)
        return gateway.model(name)

    return connect


@pytest.fixture
def scripted(workbench, gateway_process, model_server):
    """The scripted server, as the model of the `workbench` fixture."""
    use_server(workbench.settings, model_server)
    own, workbench.gateway.process = workbench.gateway.process, gateway_process
    yield model_server
    workbench.gateway.process = own
