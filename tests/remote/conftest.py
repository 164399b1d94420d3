import pytest
from support.remote import Room


@pytest.fixture
def room():
    with Room() as opened:
        yield opened
