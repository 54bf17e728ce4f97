import pytest

from tests.export.databases import DATABASES


@pytest.fixture(scope="session", params=DATABASES)
def database(request, tmp_path_factory):
    with DATABASES[request.param].opened(tmp_path_factory.mktemp("database")) as opened:
        yield opened
