"""Puts the system's proxy settings in the form that httpx reads. Loopback never uses a proxy."""

import contextlib
import ipaddress
import os
import re
import urllib.request

import httpx

_LOOPBACK = "localhost", "127.0.0.1", "::1"
_SCHEMES = "http", "https", "socks5", "socks5h"
_networks: list[ipaddress.IPv4Network | ipaddress.IPv6Network] = []  # httpx cannot match these


def adopt() -> set[str]:
    """Returns the proxies' hosts."""
    proxies, hosts = urllib.request.getproxies(), set()
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        del os.environ[name]
    for kind in proxies.keys() & {"http", "https", "all"}:
        url = re.sub(r"^socks://", "socks5://", proxies[kind])
        url = url if "://" in url else f"http://{url}"
        if (scheme := url.partition("://")[0].lower()) in _SCHEMES:
            hosts.add(httpx.URL(url).host)
        else:  # requests must then fail, and not go around it
            url = f"http://unsupported-{scheme}-proxy.invalid"
        os.environ[f"{kind}_proxy"] = url
    names = []
    for entry in re.split(r"[,\s]+", proxies.get("no", "")):
        try:
            _networks.append(ipaddress.ip_network(entry.strip("[]"), strict=False))
        except ValueError:
            names += [entry] * bool(re.fullmatch(r"\*|\*?[\w.-]+(:\d+)?", entry))
    os.environ["no_proxy"] = ",".join([*(re.sub(r"^\*\.", ".", it) for it in names), *_LOOPBACK])
    return hosts


def note_endpoint(host: str) -> None:
    """Exempt an address that lies in an exempt network. Call it before making a client."""
    with contextlib.suppress(ValueError):
        address, exempt = ipaddress.ip_address(host), os.environ.get("no_proxy", "").split(",")
        if host not in exempt and any(address in it for it in _networks):
            os.environ["no_proxy"] = ",".join([*exempt, host])
