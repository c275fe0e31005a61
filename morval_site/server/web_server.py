"""The web server. Import it only after Django is set up."""

import asyncio
import gc
import socket
import sys
import tempfile
from contextlib import suppress

import uvicorn
from django.conf import settings

from campaigns.live import hub
from morval_site.asgi import application
from morval_site.hosting.idle_connection import stay_connected
from morval_site.web.body_limit import BodyLimit
from morval_site.web.turns import TakeTurns

# A proxy must be the one to close an idle connection, or it sends a request into one that is closing and answers 502.
# Caddy keeps one for two minutes, and some load balancers for ten.
KEEP_ALIVE_SECONDS = 11 * 60


class Server(uvicorn.Server):
    """Uvicorn, set up for Morval. It prints the greeting once it is listening."""

    def __init__(self, greeting: str = "") -> None:
        self.greeting = greeting
        config = uvicorn.Config(
            BodyLimit(TakeTurns(application)),
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,  # paths hold invitation and sign-in tokens
            server_header=False,
            # Without a proxy, X-Forwarded-For is whatever a password guesser likes.
            proxy_headers=bool(settings.PUBLIC_URL),
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=5,
            workers=1,
        )
        super().__init__(config)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        # A full collection stops every thread, so what lives as long as the process is kept out of them.
        gc.freeze()
        gc.set_threshold(20_000, 20, 20)
        sys.setswitchinterval(0.001)  # or an answer that is ready waits 5 ms for each turn while pages are drawn
        with suppress(FileNotFoundError):
            tempfile.gettempdir()  # chosen now, since on a full disk Python would say that there is no such folder
        tried = asyncio.Event()
        self.idle_connection = asyncio.create_task(stay_connected(tried))
        await tried.wait()
        await super().startup(sockets)
        if self.greeting:
            print(self.greeting, flush=True)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        hub.close_streams()  # uvicorn waits for every response to end, and a stream never does
        await super().shutdown(sockets)
