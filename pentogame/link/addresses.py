"""The address and the code that a host shows and a guest types."""

import ipaddress
import re
import secrets
import unicodedata
from typing import NamedTuple

from pentogame.errors import InputError

USUAL_PORT = 7415
EVERY_INTERFACE = "0.0.0.0"
CODE_DIGITS = 6

_ADDRESS = re.compile(
    r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9][a-z0-9_.-]{0,252}))(?::(?P<port>[0-9]{1,5}))?",
    re.IGNORECASE,
)


class Address(NamedTuple):
    host: str
    port: int = USUAL_PORT

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == USUAL_PORT else f"{host}:{self.port}"


def read_address(text: str) -> Address:
    match = _ADDRESS.fullmatch(unicodedata.normalize("NFKC", text).strip())
    if match:
        address = Address(match["v6"] or match["name"], int(match["port"] or USUAL_PORT))
        if address.port < 2**16 and _is_whole(address.host):
            return address
    raise InputError(
        f"“{text[:60]}” is not an address. Type it as the host shows it, such as 192.168.1.20."
    )


def _is_whole(host: str) -> bool:
    """The system would take the slip "192.168.120" for another computer's address."""
    if ":" not in host and not host.replace(".", "").isdigit():
        return all(0 < len(label) < 64 for label in host.removesuffix(".").split("."))
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def own_addresses(bound: Address) -> list[Address]:
    """Where guests can reach a host that listens at `bound`. Nothing is sent to find out."""
    import ifaddr

    if bound.host != EVERY_INTERFACE:
        return [bound]
    found = {
        ipaddress.IPv4Address(entry.ip)
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
        if isinstance(entry.ip, str)
    }
    outward = [each for each in found if not each.is_loopback]
    # Two computers joined by one cable have only link-local addresses.
    outward.sort(key=lambda each: (each.is_link_local, each))
    return [Address(host, bound.port) for host in list(map(str, outward)) or ["127.0.0.1"]]


def new_code() -> str:
    return f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"


def spaced(code: str) -> str:
    return f"{code[:3]} {code[3:]}"


def read_code(text: str) -> str:
    code = re.sub(r"[\s-]", "", unicodedata.normalize("NFKC", text))
    if not re.fullmatch(f"[0-9]{{{CODE_DIGITS}}}", code):
        raise InputError(
            f"The code has {CODE_DIGITS} digits. The host shows it beside its address."
        )
    return code
