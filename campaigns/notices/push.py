"""Web Push (RFC 8030), encrypted for the device (RFC 8291) and signed with the installation's key (RFC 8292).

The libraries are imported where they are used, since most processes never push.
"""

import time
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

import msgspec
from django.conf import settings
from django.templatetags.static import static
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode
from django.utils.text import Truncator

from campaigns.notices.failures import Gone
from campaigns.notices.kinds import Message
from campaigns.notices.models import Notice, PushKey
from rules.refusal import Refusal

SERVICE = "The push service"
KEPT_SECONDS = 4 * 24 * 60 * 60  # by the service, for a device that is off
SIGNATURE_SECONDS = 12 * 60 * 60  # a service takes none that lasts over a day, by its own clock
# With these, a message fits in the 4,096 bytes that every service takes.
MAX_TITLE_LENGTH = 150
MAX_BODY_LENGTH = 300
AUTH_BYTES = 16


def signing_key() -> Any:
    """Return the installation's key, making it if this is its first use."""
    from py_vapid import Vapid02

    if (stored := PushKey.objects.first()) is None:
        made = Vapid02()
        made.generate_keys()
        stored, _ = PushKey.objects.get_or_create(pk=1, defaults={"private_pem": made.private_pem().decode()})
    key = Vapid02.from_pem(stored.private_pem.encode())
    key.conf["no-strict"] = True  # or it refuses a site's address that has a port
    return key


def public_key() -> str:
    """Return the key with which a browser subscribes."""
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    return urlsafe_base64_encode(signing_key().public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))


def check_keys(keys: dict[str, str]) -> None:
    """Refuse a subscription's keys unless a message can be encrypted with them."""
    try:
        if len(urlsafe_base64_decode(keys["auth"])) != AUTH_BYTES:
            raise ValueError
        _encrypted(b"trial", keys)
    except ValueError:
        raise Refusal("The browser gave keys that cannot be used. Try again, or try another browser.") from None


def _encrypted(content: bytes, keys: dict[str, str]) -> bytes:
    import http_ece
    from cryptography.hazmat.primitives.asymmetric import ec

    theirs = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), urlsafe_base64_decode(keys["p256dh"]))
    ours = ec.generate_private_key(ec.SECP256R1())
    return bytes(
        http_ece.encrypt(content, private_key=ours, dh=theirs, auth_secret=urlsafe_base64_decode(keys["auth"]))
    )


def send(notice: Notice, message: Message, key: Any) -> None:
    """Push a notice to its device, or raise `NotSent`."""
    from py_vapid import VapidException

    from campaigns.notices import network

    device = notice.destination
    content = {
        "title": Truncator(message.title[: MAX_TITLE_LENGTH + 1]).chars(MAX_TITLE_LENGTH),
        "body": Truncator(message.body[: MAX_BODY_LENGTH + 1]).chars(MAX_BODY_LENGTH),
        "icon": static("icons/app-192.png"),
        "badge": static("icons/badge.png"),
        "path": notice.path,
        "stop": notice.stop_path,
        "tag": notice.pk.hex,  # so that one that is sent twice is shown once
    }
    service = urlsplit(device.address)
    origin = f"{service.scheme}://{service.netloc.lower().removesuffix(':443')}"
    try:
        signature = key.sign({"aud": origin, "sub": settings.SERVED_AT, "exp": int(time.time()) + SIGNATURE_SECONDS})
    except VapidException:
        raise Gone(f"{SERVICE} has an address that cannot be used.") from None
    headers = {"TTL": str(KEPT_SECONDS), "Content-Encoding": "aes128gcm", "Content-Type": "application/octet-stream"}
    body = _encrypted(msgspec.json.encode(content), device.keys)
    answer = network.post(SERVICE, device.address, body, headers | signature)
    if answer.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        raise Gone("Its subscription has ended. Turn notices on again on that device.")
    if not answer.is_success:
        raise answer.failure(SERVICE)
