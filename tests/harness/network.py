"""Keeps tests on this machine: only loopback and the model hub may be looked up or reached."""

import ipaddress
import socket

_MODEL_HUB = ("huggingface.co", "hf.co")


def _is_loopback(host):
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def refuse_other_hosts(monkeypatch):
    real_lookup, real_connect = socket.getaddrinfo, socket.socket.connect
    hub_addresses = set()

    def lookup(host, *arguments, **options):
        name = host.decode() if isinstance(host, bytes) else host or "localhost"
        is_hub = any(name == hub or name.endswith(f".{hub}") for hub in _MODEL_HUB)
        if not (is_hub or _is_loopback(name) or name in hub_addresses):
            raise OSError(f"tests may not look up {name}")
        found = real_lookup(host, *arguments, **options)
        if is_hub:
            hub_addresses.update(entry[4][0] for entry in found)
        return found

    def connect(sock, address):
        if isinstance(address, tuple) and not (_is_loopback(address[0]) or address[0] in hub_addresses):
            raise OSError(f"tests may not connect to {address[0]}")
        return real_connect(sock, address)

    monkeypatch.setattr(socket, "getaddrinfo", lookup)
    monkeypatch.setattr(socket.socket, "connect", connect)
