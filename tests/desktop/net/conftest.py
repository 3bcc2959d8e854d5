import pytest

from tests.net.playing import Network


@pytest.fixture
def network(tmp_path, window):
    """Its clients are the other players. The window runs while the test waits for them."""
    with Network(tmp_path, meanwhile=window.frames) as opened:
        yield opened
