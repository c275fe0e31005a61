"""A push service, a mail server and Discord on loopback. Each checks what it gets as its documents say.

    with PushService() as service:
        device = service.subscribe()      # `device.fields` is what the page posts; `device.got` is what it was shown
        device.answers.append(429)        # the next request fails so; see `Inbox`

`problems` lists whatever a service had to refuse as malformed, and leaving its block asserts that there were none.
"""

import asyncio
import email
import email.policy
import json
import os
import re
import threading
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qs, urlsplit
from uuid import uuid4

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

LOOPBACK = "127.0.0.1"
HANG, TRICKLE = "hang", "trickle"


def _text(raw):
    return urlsafe_b64encode(raw).rstrip(b"=").decode()


def _raw(text):
    return urlsafe_b64decode(text + "==")


def _point(raw):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), raw)


class Inbox:
    """One address at a service.

    `answers` are given to the next requests in place of success: a status, `(status, headers)`, `(status, headers,
    body)`, HANG or TRICKLE. `on_message` is called after a message is taken and before that is acknowledged.
    """

    def __init__(self, service, path):
        self.url = service.url + path
        self.got, self.answers, self.requests = [], [], 0
        self.on_message = lambda message: None
        service.inboxes[path] = self

    def keep(self, message):
        self.got.append(message)
        self.on_message(message)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        service = self.server.service
        length = int(self.headers["Content-Length"])
        body = self.rfile.read(length)
        if len(body) == length:  # or else the sender was killed
            with suppress(OSError):
                self._answer(service, body)

    def _answer(self, service, body):
        inbox = service.inboxes.get(urlsplit(self.path).path)
        if inbox is None:
            return self._send(404)
        inbox.requests += 1
        scripted = inbox.answers.pop(0) if inbox.answers else None
        if scripted == TRICKLE:
            while not service.closing.wait(0.02):
                self.wfile.write(b"H")
        if scripted in (HANG, TRICKLE):
            return service.closing.wait()
        if scripted:
            return self._send(*(scripted if isinstance(scripted, tuple) else [scripted]))
        try:
            answer = service.take(inbox, self, body)
        except Exception as error:
            service.problems.append(repr(error))
            answer = (400,)
        return self._send(*answer)

    def _send(self, status, headers=None, body=None):
        content = json.dumps(body).encode() if body else b""
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class _WebService:
    def __init__(self, tls=None):
        self.inboxes, self.problems, self.closing, self.connections = {}, [], threading.Event(), 0
        self._server = ThreadingTCPServer((LOOPBACK, 0), _Handler)
        self._server.service, self._server.daemon_threads, self._server.verify_request = self, True, self._count
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://{LOOPBACK}:{self._server.server_address[1]}"

    def _count(self, *_):
        self.connections += 1
        return True

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()
        assert self.problems == []


class Device(Inbox):
    def __init__(self, service, server_key):
        super().__init__(service, f"/push/{uuid4().hex}")
        self.server_key, self._key, self._auth = server_key, ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self._public = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.keys = {"p256dh": _text(self._public), "auth": _text(self._auth)}
        self.fields = {"endpoint": self.url, **self.keys}

    def decrypt(self, body):
        """By RFC 8291, without the library that encrypted it."""
        salt, theirs, record = body[:16], body[21:86], body[86:]
        assert body[20] == 65
        assert len(record) <= int.from_bytes(body[16:20]), "more than one record"
        shared = self._key.exchange(ec.ECDH(), _point(theirs))
        secret = HKDF(SHA256(), 32, self._auth, b"WebPush: info\0" + self._public + theirs).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
        padded = AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0")
        assert padded.endswith(b"\2")
        return padded[:-1]


class PushService(_WebService):
    """RFC 8030 and RFC 8292. A device's `got` holds each decrypted message: title, body, path, stop and tag."""

    def subscribe(self, server_key=None):
        """With `server_key`, the subscription takes messages only from the holder of that key."""
        return Device(self, server_key)

    def take(self, device, request, body):
        assert request.headers["TTL"].isdigit()
        assert request.headers["Content-Encoding"] == "aes128gcm"
        assert len(body) <= 4096
        token, key = re.fullmatch(r"vapid t=([\w.-]+), ?k=([\w-]+)", request.headers["Authorization"]).groups()
        signed, _, signature = token.rpartition(".")
        r, s = int.from_bytes(_raw(signature)[:32]), int.from_bytes(_raw(signature)[32:])
        _point(_raw(key)).verify(encode_dss_signature(r, s), signed.encode(), ec.ECDSA(SHA256()))
        head, claims = (json.loads(_raw(part)) for part in signed.split("."))
        assert (head["alg"], claims["aud"]) == ("ES256", self.url)
        assert 0 < claims["exp"] - time.time() <= 24 * 60 * 60
        assert claims["sub"].startswith(("https://", "mailto:"))
        assert device.server_key in (None, key)
        device.keep(json.loads(device.decrypt(body)))
        return 201, {"Location": f"{self.url}/message/{uuid4().hex}"}


class Discord(_WebService):
    """A hook's `got` holds the text of each message. It takes `limit` of them in `seconds`, and then answers 429."""

    limit, seconds = 5, 2.0

    def new_hook(self):
        hook = Inbox(self, f"/api/webhooks/{len(self.inboxes) + 1000}/{uuid4().hex}")
        hook.resets, hook.remaining, hook.overruns = 0, 0, 0
        return hook

    def take(self, hook, request, body):
        if time.monotonic() >= hook.resets:
            hook.resets, hook.remaining = time.monotonic() + self.seconds, self.limit
        left = round(hook.resets - time.monotonic(), 3) + 0.001
        if not hook.remaining:
            hook.overruns += 1
            said = {"message": "You are being rate limited.", "retry_after": left, "global": False}
            return 429, {"Retry-After": int(left) + 1}, said
        hook.remaining -= 1
        message = json.loads(body)
        assert request.headers["Content-Type"] == "application/json"
        assert parse_qs(urlsplit(request.path).query)["wait"] == ["true"]
        assert message["allowed_mentions"] == {"parse": []}
        assert message["content"].strip()
        assert len(message["content"].encode("utf-16-le")) <= 2 * 2000
        hook.keep(message["content"])
        limits = {"Limit": self.limit, "Remaining": hook.remaining, "Reset-After": left}
        return 200, {f"X-RateLimit-{name}": value for name, value in limits.items()}, {"id": str(len(hook.got))}


class MailServer:
    """SMTP. `got` holds each `EmailMessage`. `to_recipient` and `to_data` hold replies to give in place of 250."""

    def __init__(self):
        self.got, self.to_recipient, self.to_data = [], [], []

    def __enter__(self):
        from aiosmtpd.smtp import SMTP

        self._loop = asyncio.new_event_loop()
        opening = self._loop.create_server(lambda: SMTP(self, hostname=LOOPBACK, loop=self._loop), LOOPBACK, 0)
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._server = asyncio.run_coroutine_threadsafe(opening, self._loop).result()
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _close(self):
        self._server.close()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.to_recipient:
            return self.to_recipient.pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.to_data:
            return self.to_data.pop(0)
        self.got.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"
