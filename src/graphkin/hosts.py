"""Tells this machine from others."""

import ipaddress


def is_loopback(host: str) -> bool:
    """Whether only this machine can be meant.

    >>> is_loopback("localhost"), is_loopback("::1"), is_loopback("127.0.0.1.example.org")
    (True, True, False)
    """
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
