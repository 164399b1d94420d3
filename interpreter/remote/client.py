"""A seat at a game that is held elsewhere. All that the host sends is checked before use."""

from __future__ import annotations

import itertools
import queue
import socket
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import cast

from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import ClientConnection, connect

from ..base.text import printable
from ..machine.data import (
    Item,
    Move,
    Value,
)
from ..machine.errors import IllegalMove
from ..present.data import Field, Hint, Snapshot
from ..session.connection import Connection
from . import protocol
from .address import Address
from .messages import Refusal, Reply
from .rate_limit import RateLimit

UNREADABLE = "The host sent something that this table cannot show."
_NO_LINK = Refusal(type="refusal", id=0, reason="The host cannot be reached just now.")
_SEAT_KEPT = "You may leave, or wait here in case it is opened again."
_OPEN_SECONDS, _REPLY_SECONDS, _HINT_SECONDS, _RETRY_SECONDS = 10, 10, 30, 1


class CannotJoin(Exception):
    """The message names the cause and the cure."""


class RemoteConnection(Connection):
    """A context manager, which joins on entry. It rejoins by itself for `patience` seconds."""

    has_chat = True

    def __init__(
        self, address: Address, name: str = "", patience: float = 600, is_reading: bool = False
    ) -> None:
        self._is_reading, self._is_closed = is_reading, False
        self.address, self._name, self._patience = address, name, patience
        self._latest: Snapshot | None = None
        self._seen = 0  # events in the snapshot that the player was last shown
        self._link: ClientConnection | None = None
        self._lost_at = 0.0
        self._failure = ""  # why there has never been a table to show
        self.news, self._left = threading.Event(), threading.Event()
        self._numbers = itertools.count(1)
        self._awaited: dict[int, queue.SimpleQueue[Reply | Refusal]] = {}
        self._pace = RateLimit(protocol.REQUESTS_PER_SECOND * 0.8, protocol.REQUESTS_PER_SECOND / 2)

    def __enter__(self) -> RemoteConnection:
        threading.Thread(target=self._stay_joined, daemon=True).start()
        if not self.news.wait(3 * _OPEN_SECONDS) or self._latest is None:
            self._left.set()
            raise CannotJoin(self._failure or f"The host at {self.address.place} did not answer.")
        return self

    def __exit__(self, *error: object) -> None:
        self._left.set()
        if link := self._link:
            link.close()

    # The link, in a thread of its own

    def _stay_joined(self) -> None:
        while not self._left.is_set():
            why, is_final = self._visit()
            self._link = None
            if self._latest is None:
                self._failure = why
                return self.news.set()
            self._is_closed |= why == protocol.FAREWELL
            why = protocol.FAREWELL if self._is_closed and not is_final else why
            notice = f"{why} {_SEAT_KEPT if self._is_closed else 'Reconnecting…'}"
            is_over = self._latest["view"]["over"] or self._latest["stopped"]
            self._lost_at = self._lost_at or time.monotonic()
            if is_over:
                self._show({**self._latest, "question": None, "notice": why})
            elif is_final or time.monotonic() - self._lost_at > self._patience:
                self._show({**self._latest, "question": None, "notice": "", "stopped": why})
            elif self._latest["question"] or not self._latest["notice"].endswith(notice[-9:]):
                self._show({**self._latest, "question": None, "notice": notice})
            for awaited in list(self._awaited.values()):
                awaited.put(_NO_LINK)
            if is_over or self._latest["stopped"]:
                return
            self._left.wait(_RETRY_SECONDS)

    def _visit(self) -> tuple[str, bool]:
        """Stays as long as it can. Says why it ended, and whether there is no use trying again."""
        address = self.address
        try:
            # Our own socket, so that neither a proxy setting nor a redirect sends the code astray.
            with (
                socket.create_connection((address.host, address.port), _OPEN_SECONDS) as plug,
                connect(
                    address.uri,
                    sock=_ready(plug),
                    compression=None,
                    user_agent_header=None,
                    open_timeout=_OPEN_SECONDS,
                    close_timeout=1,
                    ping_interval=protocol.PING_SECONDS,
                    ping_timeout=protocol.SILENCE_SECONDS,
                    max_size=protocol.HOST_MESSAGE_BYTES,
                    max_queue=4,
                    logger=protocol.SILENT,
                ) as link,
            ):
                self._follow(link)
        except ConnectionClosed as closed:
            return _why_closed(closed)
        except protocol.Malformed:
            return UNREADABLE, True
        except (WebSocketException, ValueError):
            return f"What answers at {address.place} is not a Rulewright table.", False
        except OSError as error:
            cause = printable(str(error.strerror or error)).rstrip(".")
            return f"No table answers at {address.place} ({cause}).", False
        return "You have left the table.", True

    def _follow(self, link: ClientConnection) -> None:
        hello = {"version": protocol.VERSION, "code": self.address.code, "name": self._name}
        link.send(
            protocol.write("join", **hello, **({"reading": True} if self._is_reading else {}))
        )
        welcome = protocol.read_from_host(link.recv(_OPEN_SECONDS))
        if welcome["type"] != "welcome" or welcome["version"] != protocol.VERSION:
            raise protocol.Malformed
        if self._latest is None:
            self.description = welcome["game"]
        table: Snapshot | None = None
        while not self._left.is_set():
            message = protocol.read_from_host(link.recv())
            if message["type"] == "update":
                table = protocol.updated(table, message)
                self._link, self._lost_at, self._is_closed = link, 0, False
                self._show(_consistent(table, self.description["players"]))
            elif (message["type"] == "reply" or message["type"] == "refusal") and (
                awaited := self._awaited.pop(message["id"], None)
            ):
                awaited.put(message)

    def _show(self, snapshot: Snapshot) -> None:
        self._latest = snapshot
        self.news.set()

    # For the table

    def snapshot(self) -> Snapshot:
        """The latest from the host. The next answer is taken to be an answer to this one."""
        latest = self._latest
        assert latest is not None
        self._seen = len(latest["view"]["events"])
        return latest

    def _ask(self, kind: str, seconds: float = _REPLY_SECONDS, **fields: object) -> object:
        number, link = next(self._numbers), self._link
        text = protocol.write(kind, id=number, **fields)
        if len(text) > protocol.GUEST_MESSAGE_BYTES:
            raise IllegalMove("That is too much to send to the host.")
        time.sleep(self._pace.borrow(1))  # keeps a script under the host's rate limit
        awaited = self._awaited[number] = queue.SimpleQueue()
        reply: Reply | Refusal = _NO_LINK
        with suppress(ConnectionClosed, queue.Empty):
            if link:
                link.send(text)
                reply = awaited.get(timeout=seconds)
        self._awaited.pop(number, None)
        if reply["type"] == "refusal":
            raise IllegalMove(printable(reply["reason"]))
        return reply["value"]

    def field(self, partial: Mapping[str, Value], chosen: Sequence[Item] = ()) -> Field | None:
        """Asks the host for the next parameter."""
        field = self._ask("field", partial=dict(partial), chosen=list(chosen))
        return cast("Field | None", protocol.checked(field, "parameter"))

    def submit(self, value: Move, question: str) -> None:
        """Sends a move, and waits for the host to accept it."""
        self._ask("answer", question=question, seen=self._seen, value=value)

    def ready(self) -> None:
        """Tells a host that has a clock. One of release 1 refuses, since it waits for no reader."""
        was_reading, self._is_reading = self._is_reading, False
        with suppress(IllegalMove):
            if was_reading and self.snapshot()["view"]["real_clock"]:
                self._ask("ready")

    def hint(self) -> Hint:
        """Asks the host's search bot."""
        return cast(Hint, protocol.checked(self._ask("hint", _HINT_SECONDS), "suggestion"))

    def undo(self) -> None:
        """Asks the host to take back this seat's last move."""
        self._ask("undo")

    def say(self, text: str) -> None:
        """Sends a line of chat."""
        self._ask("say", text=text)


def _ready(plug: socket.socket) -> socket.socket:
    plug.settimeout(None)
    plug.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return plug


def _why_closed(closed: ConnectionClosed) -> tuple[str, bool]:
    if closed.sent and closed.sent.code == protocol.TOO_LARGE:
        return UNREADABLE, True
    code, words = (closed.rcvd.code, printable(closed.rcvd.reason)) if closed.rcvd else (0, "")
    is_final = code >= protocol.MALFORMED
    explained = is_final or code in (protocol.TABLE_CLOSED, protocol.TRY_LATER)
    return words if explained and words else "The link to the host was lost.", is_final


def _consistent(table: Snapshot, players: int) -> Snapshot:
    """Checks what a schema cannot: that the parts of a snapshot agree."""
    view = table["view"]
    seated = view["seat"] in range(players) and players == len(table["names"]) == len(
        table["seats"]
    )
    if not seated or (table["question"] is not None and view["decision"] is None):
        raise protocol.Malformed
    return table
