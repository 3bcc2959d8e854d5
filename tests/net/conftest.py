import pytest

from tests.net.playing import Network


@pytest.fixture
def network(tmp_path):
    with Network(tmp_path) as opened:
        yield opened
