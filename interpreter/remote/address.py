"""A seat's address: where the host listens, and the code that opens the seat."""

from __future__ import annotations

import ipaddress
import re
import secrets
import socket
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

_LETTERS = "0123456789abcdefghjkmnpqrstvwxyz"  # none that is easily taken for another
_CODE_LENGTH = 20  # 100 bits


def new_code() -> str:
    """A random code for a seat."""
    return "".join(secrets.choice(_LETTERS) for _ in range(_CODE_LENGTH))


def is_code(word: object) -> bool:
    """Whether it has the form of a seat's code."""
    return isinstance(word, str) and bool(re.fullmatch(f"[{_LETTERS}]{{{_CODE_LENGTH}}}", word))


@dataclass(frozen=True)
class Address:
    """All that a guest needs to take a seat."""

    host: str
    port: int
    code: str
    encrypted: bool = False  # through a proxy that speaks TLS for the host

    @classmethod
    def read(cls, text: str) -> Address:
        """Raises ValueError."""
        text = text.strip()
        parts = urlsplit(text if "://" in text else f"ws://{text}")
        encrypted, code = parts.scheme == "wss", parts.path.strip("/").lower()
        port = parts.port or (443 if encrypted else None)
        if not (parts.scheme in ("ws", "wss") and parts.hostname and port and code):
            raise ValueError(text)
        parts.hostname.encode("idna")
        return cls(parts.hostname, port, code, encrypted)

    @property
    def place(self) -> str:
        """The host and port, as they are written in a URL."""
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def uri(self) -> str:
        """Without the code, which a proxy would log."""
        return f"{'wss' if self.encrypted else 'ws'}://{self.place}/"

    def __str__(self) -> str:
        return self.uri + self.code


def listen(interface: str, port: int) -> socket.socket:
    """Opens a listening socket, on IPv4 or IPv6."""
    family = socket.AF_INET6 if ":" in interface else socket.AF_INET
    return socket.create_server((interface, port), family=family)


def is_loopback(listener: socket.socket) -> bool:
    """Whether only this computer can reach it."""
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def reachable_name(listener: socket.socket) -> str:
    """What guests should dial. Nobody can dial 0.0.0.0, which means every interface."""
    bound: str = listener.getsockname()[0]
    if not ipaddress.ip_address(bound).is_unspecified:
        return bound
    elsewhere = "2001:db8::1" if listener.family == socket.AF_INET6 else "192.0.2.1"
    with suppress(OSError), socket.socket(listener.family, socket.SOCK_DGRAM) as probe:
        probe.connect((elsewhere, 9))  # sends nothing: it only picks the outward interface
        return str(probe.getsockname()[0])
    return socket.gethostname()
