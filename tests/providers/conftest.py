import pytest

from support.model_server import ModelServer
from support.models import MODELS


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


@pytest.fixture(params=MODELS)
def provider(request):
    return request.param
