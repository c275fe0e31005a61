"""Reads MORVAL_ALLOWED_NETWORKS."""

from ipaddress import IPv4Network, IPv6Network, ip_network

from morval_site.hosting import CannotStart


def allowed_networks(listed: str) -> list[IPv4Network | IPv6Network]:
    """Return the private networks to which hooks and push may go, or raise `CannotStart` if one is malformed."""
    networks = []
    for each in listed.replace(",", " ").split():
        try:
            networks.append(ip_network(each, strict=False))
        except ValueError:
            raise CannotStart(
                f"MORVAL_ALLOWED_NETWORKS lists addresses or networks, such as 192.168.1.0/24, and {each} is neither."
            ) from None
    return networks
