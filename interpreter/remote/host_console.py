"""What only the host can do: see the addresses, hand a seat to a bot, and invite someone new."""

from __future__ import annotations

from ..base import shell
from ..machine.errors import IllegalMove
from ..present.data import Snapshot
from ..session.local import LocalConnection
from ..session.session import HUMAN
from .address import Address
from .hosted_game import HostedTable

COMMANDS = "/seats lists addresses, /bot N gives seat N to a bot, /invite N renews its code."


class HostConsole:
    """Seats are counted from 1 here, as people count them."""

    def __init__(self, table: HostedTable, host_name: str) -> None:
        self.table, self._host_name = table, host_name

    def invitation(self, seat: int) -> str:
        """The command with which a guest joins this seat, which is counted from 0."""
        address = Address(self._host_name, self.table.port, self.table.codes[seat])
        return shell.command("join", str(address))

    def seats(self) -> list[str]:
        """A line for each seat: who has it, and how to join it."""
        table, session, lines = self.table, self.table.session, []
        for seat, name in enumerate(session.names):
            notes = [name] * (name != f"Player {seat + 1}")
            if seat == table.own_seat:
                notes.append("you")
            elif session.seats[seat] != HUMAN:
                notes.append("a bot")
            elif seat in table.present:
                notes.append("here")
            notes += [self.invitation(seat)] if seat in table.codes else []
            lines.append(f"Seat {seat + 1}: {', '.join(notes)}")
        return lines

    def obey(self, line: str) -> list[str]:
        """Gives lines that are for the host's eyes only, or raises IllegalMove."""
        match line.lower().removeprefix("/").split():
            case ["seats"]:
                return self.seats()
            case ["bot", number]:
                seat = self._seat(number)
                if self.table.session.seats[seat] != HUMAN:
                    raise IllegalMove(f"A bot already has seat {seat + 1}.")
                self.table.hand_to_bot(seat)
                return []
            case ["invite", number]:
                self.table.invite(seat := self._seat(number))
                return [self.seats()[seat]]
        raise IllegalMove(COMMANDS)

    def _seat(self, number: str) -> int:
        numbers = [str(seat + 1) for seat in range(len(self.table.session.seats))]
        if number not in numbers:
            raise IllegalMove(f"Give a seat's number, from 1 to {numbers[-1]}.")
        if numbers.index(number) == self.table.own_seat:
            raise IllegalMove(f"Seat {number} is your own.")
        return numbers.index(number)


class HostSeat(LocalConnection):
    """The host's own place at the table. A line of chat that starts with / is a command."""

    def __init__(self, host_console: HostConsole, seat: int, chat_key: str) -> None:
        super().__init__(host_console.table.session, [seat], has_chat=True)
        self.host_console, self.table, self._chat_key = host_console, host_console.table, chat_key

    def snapshot(self) -> Snapshot:
        """As for a guest, but the notice says how to fill an empty seat."""
        snapshot = self.table.snapshot(self.seat)
        if (missing := self.table.missing) and not self.session.finished:
            cure = f"/bot {missing[0] + 1}"
            snapshot["notice"] += f" To seat a bot, {self._chat_key.format(cure)}."
        return snapshot

    def ready(self) -> None:
        """Lets the clock start, as far as the host is concerned."""
        self.table.ready(self.seat)

    def undo(self) -> None:
        """Takes back a move, under the same rules as a guest."""
        self.table.undo(self.seat)

    def say(self, text: str) -> str | None:
        """Chats, or obeys a command and gives its answer."""
        if text.lstrip().startswith("/"):
            return "\n".join(self.host_console.obey(text.strip())) or None
        self.table.say(self.seat, text)
        return None
