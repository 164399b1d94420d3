"""The schema of the messages, as another client would use it and as host and guest do."""

import json

import pytest
from jsonschema import Draft202012Validator
from rulewright.base import limits
from rulewright.base.resources import data_folder
from rulewright.remote import protocol
from support.remote import sample

SCHEMA = json.loads((data_folder("grammar") / "network.schema.json").read_bytes())
ANSWER = {"type": "answer", "id": 1, "question": "q", "seen": 0, "value": None}


def test_every_message_of_version_1_passes_with_or_without_a_new_field():
    Draft202012Validator.check_schema(SCHEMA)
    validator = Draft202012Validator(SCHEMA)
    for _, message in sample():
        validator.validate(message)
        validator.validate({**message, "later": 1})


def test_the_schema_has_room_for_every_seat():
    game = SCHEMA["$defs"]["welcome"]["properties"]["game"]["properties"]
    view = SCHEMA["$defs"]["update"]["properties"]["view"]["properties"]
    assert game["players"]["maximum"] == view["seat"]["maximum"] + 1 == limits.PLAYERS


@pytest.mark.parametrize(
    ("read", "message"),
    [
        (protocol.read_join, {"type": "join", "version": 1, "code": "c"}),
        (protocol.read_request, {**ANSWER, "seen": True}),
        (protocol.read_request, {"type": "field", "id": 1, "partial": [], "chosen": []}),
        (protocol.read_request, {"type": "undo"}),
        (protocol.read_from_host, {"type": "update", "names": [1]}),
        (protocol.read_from_host, {"type": "update", "events": {"keep": 0, "add": [{}]}}),
        (protocol.read_from_host, {"type": "reply", "id": 1}),
    ],
)
def test_a_wrong_message_is_refused_by_the_schema_and_by_its_reader(read, message):
    assert not Draft202012Validator(SCHEMA).is_valid(message)
    with pytest.raises(protocol.Malformed):
        read(json.dumps(message))


def test_a_count_is_written_without_a_decimal_point():
    assert protocol.read_request(json.dumps(ANSWER)) == ANSWER
    with pytest.raises(protocol.Malformed):
        protocol.read_request(json.dumps({**ANSWER, "seen": 0.0}))
