"""Posting to an address that a user gave. urllib3 is slow to load, so import this where it is needed."""

import socket
import ssl
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from functools import cache
from http import HTTPStatus
from http.client import HTTPException
from ipaddress import ip_address
from threading import Timer

from msgspec import Struct
from urllib3 import Retry
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError, InvalidHeader
from urllib3.util import parse_url
from urllib3.util.connection import create_connection

from campaigns.notices.addresses import reason_to_refuse
from campaigns.notices.failures import Gone, NotSent, Rejected, TryLater

CONNECT_SECONDS = 4.0  # for each of a name's addresses
MAX_ADDRESSES = 3
ANSWER_SECONDS = 10.0  # from then until the whole answer is in, however it trickles
MAX_ANSWER_BYTES = 16_384


class Answer(Struct, frozen=True):
    """What a service said."""

    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    @property
    def retry_after(self) -> float | None:
        """The seconds that the Retry-After header asks for, as a number or as a date."""
        with suppress(KeyError, InvalidHeader, ValueError, OverflowError):
            return Retry().parse_retry_after(self.headers["Retry-After"])
        return None

    def failure(self, service: str) -> NotSent:
        """Return what an error means wherever HTTP is spoken."""
        if self.status == HTTPStatus.TOO_MANY_REQUESTS:
            return TryLater(f"{service} asked Morval to slow down.", self.retry_after)
        if self.status == HTTPStatus.REQUEST_TIMEOUT or self.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return TryLater(f"{service} had a fault (status {self.status}).", self.retry_after)
        if self.status < HTTPStatus.BAD_REQUEST:
            return Rejected(f"{service} answered with a redirect, which Morval does not follow.")
        return Rejected(f"{service} refused a message (status {self.status}).")


class _Guarded(HTTPConnection):
    """Connects to the very addresses that it has checked, so a name cannot lead elsewhere in between."""

    cleanup: ExitStack

    def _new_conn(self) -> socket.socket:
        found = [str(each[4][0]) for each in socket.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM)]
        for address in found:
            if reason := reason_to_refuse(ip_address(address), encrypted=isinstance(self, HTTPSConnection)):
                raise Gone(reason)
        *others, last = found[:MAX_ADDRESSES]
        for address in others:
            with suppress(OSError):
                return self._open(address)
        return self._open(last)

    def _open(self, address: str) -> socket.socket:
        opened = create_connection((address, self.port), CONNECT_SECONDS)
        opened.settimeout(ANSWER_SECONDS)
        # A socket's own timeout starts again at every byte. TLS takes the socket over, so the timer has a copy.
        timer = Timer(ANSWER_SECONDS, _cut, [self.cleanup.enter_context(opened.dup())])
        timer.daemon = True
        timer.start()
        self.cleanup.callback(timer.cancel)
        return opened


class _GuardedTLS(_Guarded, HTTPSConnection):
    """The same over TLS, where the certificate must be that of the name."""


def _cut(opened: socket.socket) -> None:
    with suppress(OSError):
        opened.shutdown(socket.SHUT_RDWR)


@cache
def tls_context() -> ssl.SSLContext:
    return ssl.create_default_context()


def post(service: str, url: str, body: bytes, headers: Mapping[str, str]) -> Answer:
    """Post once and follow no redirect. The errors name the `service`, and never the URL, which is a secret."""
    try:
        with ExitStack() as cleanup:
            parts = parse_url(url)
            host = str(parts.host).strip("[]")
            connection: _Guarded
            if parts.scheme == "https":
                connection = _GuardedTLS(host, parts.port or 443, timeout=ANSWER_SECONDS, ssl_context=tls_context())
            else:
                connection = _Guarded(host, parts.port or 80, timeout=ANSWER_SECONDS)
            connection.cleanup = cleanup
            cleanup.callback(connection.close)
            sent = {"User-Agent": "Morval", **headers}
            connection.request("POST", parts.request_uri, body, sent, preload_content=False, decode_content=False)
            response = cleanup.enter_context(connection.getresponse())
            said = b""
            with suppress(OSError, HTTPError):  # the status has already said whether the message was taken
                said = response.read(MAX_ANSWER_BYTES)
            return Answer(response.status, response.headers, said)
    except ssl.SSLCertVerificationError:
        raise TryLater(f"{service} has a certificate that this server does not trust.") from None
    except socket.gaierror:
        raise TryLater(f"{service} could not be found by its name.") from None
    except (OSError, HTTPError, HTTPException):
        raise TryLater(f"{service} did not answer.") from None
    except ValueError:
        raise Gone(f"{service} has an address that cannot be used.") from None
