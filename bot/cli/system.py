"""What Omoide needs of the system that it runs on."""

import sys
from collections.abc import Collection

_HTTP = ("http", "https")
_SOCKS = ("socks5", "socks5h")


def system_fault() -> str | None:
    if sys.platform in ("win32", "cygwin"):
        return "Windows lacks the signals and sockets that Omoide needs; run it in WSL or in the container"
    return None


def proxy_fault(platforms: Collection[str]) -> str | None:
    """Say why a proxy that the environment names will not do. Its address is left out, as it may hold a password."""
    from urllib.request import getproxies

    proxies = getproxies()
    for name in ("all", *_HTTP):
        scheme, is_named, _ = proxies.get(name, "").lower().partition("://")
        if is_named and scheme not in (*_HTTP, *_SOCKS):
            return f"{name.upper()}_PROXY should begin with http://, https://, socks5:// or socks5h://"
        if name == "https" and scheme in _SOCKS and {"slack", "discord"} & set(platforms):
            return "Slack's and Discord's SDKs cannot use a SOCKS proxy; set HTTPS_PROXY to an HTTP one, or unset it"
    return None
