"""Which addresses a user may have the server post to. Nothing here opens a socket or looks up a name."""

from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from django.conf import settings

from rules.refusal import Refusal

MAX_URL_LENGTH = 2000
PRIVATE = "That address is in a private network, which this server's host has not allowed."
NOT_HTTPS = "That address must begin with https://."
NAT64 = ip_network("64:ff9b::/96")
GLOBAL_UNICAST = ip_network("2000::/3")


def reason_to_refuse(address: IPv4Address | IPv6Address, *, encrypted: bool) -> str:
    """Return why no socket may be opened to an address, or "". Only a network that the host allows gets plain HTTP."""
    if any(address in network for network in settings.ALLOWED_PRIVATE_NETWORKS):
        return ""
    if not _is_public(address):
        return PRIVATE
    return "" if encrypted else NOT_HTTPS


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast
    if address in NAT64:
        return _is_public(IPv4Address(address.packed[-4:]))
    return address in GLOBAL_UNICAST and address.is_global and not address.sixtofour


def check_url(url: str) -> None:
    """Refuse a URL that can already be seen not to do. Where a name leads is checked each time that a socket opens."""
    malformed = Refusal("That is not a web address.")
    if len(url) > MAX_URL_LENGTH or not (url.isascii() and url.isprintable()) or " " in url:
        raise malformed
    try:
        parts = urlsplit(url)
        if not parts.hostname or parts.port == 0 or "@" in parts.netloc:
            raise malformed
    except ValueError:
        raise malformed from None
    with suppress(ValueError):  # the host is a name
        if reason := reason_to_refuse(ip_address(parts.hostname), encrypted=parts.scheme == "https"):
            raise Refusal(reason)
    if parts.scheme != "https" and not (parts.scheme == "http" and settings.ALLOWED_PRIVATE_NETWORKS):
        raise Refusal(NOT_HTTPS)
