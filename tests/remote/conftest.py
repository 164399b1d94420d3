import pytest
from remote_support import Room


@pytest.fixture
def room():
    with Room() as opened:
        yield opened
