"""Carries a hosted table's messages. Nothing that one connection does can hold up another."""

from __future__ import annotations

import asyncio
import socket
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from typing import Any, TypeVar

from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from ..machine.errors import GameFault, IllegalMove
from ..present.data import Field, Hint, Snapshot
from . import protocol
from .hosted_game import HostedTable
from .messages import GuestRequest, Join
from .rate_limit import RateLimit, RateLimits

STRANGERS = 32  # connections that have yet to show a code
_JOIN_SECONDS, _CLOSE_SECONDS = 10, 2
_FRAMES_PER_SECOND = 4 * protocol.REQUESTS_PER_SECOND
T = TypeVar("T")


class Dismissal(Exception):
    """Ends a connection, with a close code and the reason in words."""


class _Link(ServerConnection):
    """Bounds what happens below messages: unfinished handshakes, pings and fragments."""

    def __init__(self, strangers: list[ServerConnection], *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self._strangers, self._frames = strangers, RateLimit(_FRAMES_PER_SECOND, 2_000)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        with suppress(OSError):  # or a reply waits 40 ms behind the update before it
            plug = transport.get_extra_info("socket")
            plug.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._strangers.append(self)
        # The oldest makes room, so that idle connections cannot lock a guest out.
        if len(self._strangers) > STRANGERS:
            self._strangers.pop(0).transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        with suppress(ValueError):
            self._strangers.remove(self)

    def process_event(self, event: Any) -> None:
        if self._frames.take():
            super().process_event(event)
        else:
            self.transport.abort()


class Server:
    """A context manager. It serves from a thread of its own."""

    def __init__(self, table: HostedTable, listener: socket.socket) -> None:
        self.table, self._listener = table, listener
        self.rate_limits: defaultdict[int, RateLimits] = defaultdict(RateLimits)
        self._loop, self._closing = asyncio.new_event_loop(), asyncio.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._workers = ThreadPoolExecutor(3 * len(table.session.seats))
        self._seat_locks: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._guests: dict[int, _Guest] = {}
        self._strangers: list[ServerConnection] = []

    def __enter__(self) -> Server:
        self.table.session.listeners.append(lambda: self._soon(self._wake))
        self.table.dismiss = lambda seat, why: self._soon(self._dismiss, seat, why)
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._soon(self._closing.set)
        self._thread.join(3 * _CLOSE_SECONDS)

    def _soon(self, act: Callable[..., None], *arguments: object) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(act, *arguments)

    def _wake(self) -> None:
        for guest in self._guests.values():
            guest.news.set()

    def _dismiss(self, seat: int, why: str) -> None:
        if seat in self._guests:
            self._guests[seat].end(Dismissal(protocol.SEAT_TAKEN, why))

    async def work(self, job: Callable[..., T], *arguments: object) -> T:
        """Runs a job in a worker thread, so that the event loop never waits for the game's lock."""
        return await self._loop.run_in_executor(self._workers, job, *arguments)

    def _run(self) -> None:
        self._loop.set_exception_handler(lambda loop, context: None)  # it prints tracebacks
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())
        self._workers.shutdown(wait=False, cancel_futures=True)

    async def _serve(self) -> None:
        async with serve(
            self._receive,
            sock=self._listener,
            create_connection=partial(_Link, self._strangers),  # type: ignore[arg-type]
            process_request=_explain_to_browser,
            compression=None,
            server_header=None,
            open_timeout=_JOIN_SECONDS,
            close_timeout=_CLOSE_SECONDS,
            ping_interval=protocol.PING_SECONDS,
            ping_timeout=protocol.SILENCE_SECONDS,
            max_size=protocol.GUEST_MESSAGE_BYTES,
            max_queue=4,
            logger=protocol.SILENT,
        ):
            await self._closing.wait()
            for stranger in self._strangers:
                stranger.transport.abort()
            await asyncio.gather(*(guest.see_off() for guest in self._guests.values()))

    async def _receive(self, link: ServerConnection) -> None:
        try:
            async with asyncio.timeout(_JOIN_SECONDS):
                hello = protocol.read_join(await link.recv())
            seat = self._seat_for(hello)
            if link in self._strangers:
                self._strangers.remove(link)
            await self._seat(_Guest(self, link, seat), hello)
        except Dismissal as dismissal:
            await _close(link, *dismissal.args)
        except protocol.OtherVersion:
            why = f"The host speaks protocol {protocol.VERSION}. Use the host's Rulewright version."
            await _close(link, protocol.WRONG_VERSION, why)
        except protocol.Malformed:
            await _close(link, protocol.MALFORMED, "The host could not read a message.")
        except (ConnectionClosed, TimeoutError):
            link.transport.abort()

    def _seat_for(self, hello: Join) -> int:
        seat = self.table.seat_for(hello["code"])
        if seat is None:
            why = "That code opens no seat at this table. Ask the host for your address."
            raise Dismissal(protocol.WRONG_CODE, why)
        if not self.rate_limits[seat].joins.take():
            why = "That seat has been joined too often. Try again in a few seconds."
            raise Dismissal(protocol.TRY_LATER, why)
        return seat

    async def _seat(self, guest: _Guest, hello: Join) -> None:
        """The newer connection wins, since the older may be dead without anyone knowing."""
        seat = guest.seat
        self._dismiss(seat, "Your seat has been joined from another terminal.")
        self._guests[seat] = guest
        try:
            async with self._seat_locks[seat]:  # keeps a seat's comings and goings in order
                await self.work(self.table.arrive, seat, hello["name"], hello.get("reading", False))
            await guest.attend()
        finally:
            if self._guests.get(seat) is guest:
                del self._guests[seat]
                async with self._seat_locks[seat]:
                    if not self._closing.is_set():
                        await self.work(self.table.leave, seat)


def _explain_to_browser(link: ServerConnection, request: Request) -> Response | None:
    words = "This is a Rulewright table. Open it in a terminal: rulewright join ADDRESS\n"
    is_socket = "Upgrade" in request.headers
    return None if is_socket else link.respond(HTTPStatus.UPGRADE_REQUIRED, words)


async def _close(link: ServerConnection, code: int, why: str) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(_CLOSE_SECONDS):
            await link.close(code, why)
    link.transport.abort()


class _Guest:
    """One connection that has shown a seat's code."""

    def __init__(self, server: Server, link: ServerConnection, seat: int) -> None:
        self.server, self.table, self.link, self.seat = server, server.table, link, seat
        self.allowed, self.news = server.rate_limits[seat], asyncio.Event()
        self._sent: Snapshot | None = None
        self._updating = asyncio.Lock()
        self._ended: asyncio.Future[BaseException] = asyncio.get_running_loop().create_future()
        self._tasks: set[asyncio.Task[None]] = set()
        self._requests: asyncio.Queue[GuestRequest] = asyncio.Queue(protocol.REQUESTS_PER_SECOND)
        self._hint: asyncio.Task[None] | None = None

    def end(self, why: BaseException) -> None:
        if not self._ended.done():
            self._ended.set_result(why)

    async def attend(self) -> None:
        """Raises whatever ends the connection."""
        game = self.table.session.game.description
        await self._send("welcome", version=protocol.VERSION, game=game)
        await self._update()
        for job in (self._listen, self._obey, self._keep_informed):
            self._start(job())
        try:
            raise await self._ended
        finally:
            for task in self._tasks:
                task.cancel()

    async def see_off(self) -> None:
        with suppress(ConnectionClosed, TimeoutError):
            async with asyncio.timeout(_CLOSE_SECONDS):
                if self._sent:
                    await self._update()
        await _close(self.link, protocol.TABLE_CLOSED, protocol.FAREWELL)

    def _start(self, job: Coroutine[None, None, None]) -> asyncio.Task[None]:
        def finished(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and (error := task.exception()):
                self.end(error)

        task: asyncio.Task[None] = asyncio.create_task(job)
        self._tasks.add(task)
        task.add_done_callback(finished)
        return task

    async def _send(self, kind: str, **fields: object) -> None:
        async with asyncio.timeout(protocol.SILENCE_SECONDS):  # a guest who has stopped reading
            await self.link.send(protocol.write(kind, **fields))

    async def _keep_informed(self) -> None:
        """Nothing queues up for a slow guest, who gets the latest table when ready for it."""
        while await self.news.wait():
            self.news.clear()
            await self._update()

    async def _update(self) -> None:
        """Silent if the seat would see no change, or the traffic would betray secret steps."""
        async with self._updating:
            shown = await self.server.work(self.table.shown, self.seat)
            if changes := protocol.changes(self._sent, shown):
                self._sent = shown
                await self._send("update", **changes)

    async def _listen(self) -> None:
        while True:
            text = await self.link.recv()
            if self._requests.full() or not self.allowed.requests.take():
                raise Dismissal(protocol.FLOODING, "The host was sent too many messages at once.")
            self._requests.put_nowait(protocol.read_request(text))

    async def _obey(self) -> None:
        """Meets requests in order. A hint is slow, so it runs beside the others."""
        while True:
            request = await self._requests.get()
            await asyncio.sleep(self.allowed.work.borrow(0))
            if request["type"] != "hint":
                await self._reply(request)
            elif self._hint and not self._hint.done():
                await self._send("refusal", id=request["id"], reason="A hint is on its way.")
            else:
                self._hint = self._start(self._reply(request))

    async def _reply(self, request: GuestRequest) -> None:
        fields: dict[str, object]
        try:
            kind, fields = "reply", {"value": await self.server.work(self._carry_out, request)}
        except IllegalMove as refusal:
            kind, fields = "refusal", {"reason": str(refusal)[:500]}
        except GameFault:  # in a hint's imagined game; its words could hold a secret
            kind, fields = "refusal", {"reason": "A rule failed."}
        except Exception as error:  # one guest must not be able to stop the game
            self.table.on_news(f"A guest's request met an internal error ({type(error).__name__}).")
            kind, fields = "refusal", {"reason": "The host could not do that."}
        if request["type"] != "field":
            await self._update()
        await self._send(kind, id=request["id"], **fields)

    def _carry_out(self, request: GuestRequest) -> Field | Hint | None:
        table, seat, started = self.table, self.seat, time.thread_time()
        if request["type"] == "hint":
            return table.hint(seat, self.allowed.hints.take)
        try:
            match request["type"]:
                case "field":
                    return table.field(seat, request["partial"], request["chosen"])
                case "answer":
                    table.answer(seat, request["value"], request["question"], request["seen"])
                case "ready":
                    table.ready(seat)
                case "undo":
                    table.undo(seat)
                case "say" if self.allowed.chat.take():
                    table.say(seat, request["text"])
                case "say":
                    raise IllegalMove("That is too much chat at once. Wait a moment.")
                case _:
                    raise IllegalMove("This host does not know that request.")
        finally:
            self.allowed.work.borrow(time.thread_time() - started)
        return None
