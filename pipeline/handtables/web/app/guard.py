"""What every request must pass: our own host name, no other site's page, and a limit of size."""

from ipaddress import ip_address
from socket import gethostname

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from handtables.web.app.reviews import MOST_BYTES

MOST_JSON_BYTES = 500_000
LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
HEADERS = [(b"x-content-type-options", b"nosniff"), (b"x-frame-options", b"DENY")]


def _is_address(name: str) -> bool:
    try:
        return bool(ip_address(name.strip("[]")))
    except ValueError:
        return False


class Guard:
    """`host` is what the app listens on, and `is_open` says that a network reaches it."""

    def __init__(self, app: ASGIApp, host: str, is_open: bool) -> None:
        self.app, self.is_open = app, is_open
        own = (gethostname(), f"{gethostname()}.local") if is_open else ()
        self.names = {name.lower() for name in (*LOOPBACK, host, *own)}

    def _refusal(self, headers: Headers, method: str) -> tuple[int, str] | None:
        host = headers.get("host", "").lower()
        name = host if host.endswith("]") else host.rsplit(":", 1)[0]
        # Another site can point a name of its own at this machine, but not an address.
        if name not in self.names and not (self.is_open and _is_address(name)):
            return 403, f"this app does not answer to the name {name!r:.80}; use its address"
        is_ours = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        if not is_ours or headers.get("origin", f"http://{host}").lower() != f"http://{host}":
            return 403, "another site's page may not ask this app; paste the address in a new tab"
        if "transfer-encoding" in headers:
            return 411, "the request must state its Content-Length"
        most = MOST_BYTES if method == "PUT" else MOST_JSON_BYTES
        if int(headers.get("content-length", 0)) > most:
            return 413, f"the request is over the limit of {most:,} bytes"
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if "headers" in message:
                message["headers"] = [*message["headers"], *HEADERS]
            await send(message)

        refusal = self._refusal(Headers(scope=scope), scope["method"])
        app = JSONResponse({"error": refusal[1]}, refusal[0]) if refusal else self.app
        await app(scope, receive, with_headers)
