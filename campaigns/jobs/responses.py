"""Sends a task's file to a browser, which may have to wait for it."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from typing import Any, cast
from uuid import UUID

from asgiref.sync import sync_to_async
from django.db import connection
from django.http import StreamingHttpResponse

from campaigns.jobs import files, queue

MAX_WAIT_SECONDS = 120
PAUSE_SECONDS = 0.1


class TaskFileResponse(StreamingHttpResponse):
    """Streams a task's file, or other chunks that depend on it, once the task has finished. If it fails, it is empty.

    It holds no database connection while it waits for the task or the browser.
    """

    def __init__(self, task_id: UUID, chunks: Iterator[bytes] | None = None, **kwargs: Any) -> None:
        super().__init__(_chunks_when_ready(task_id, chunks or files.chunks(task_id)), **kwargs)
        self.headers["Content-Encoding"] = "identity"  # or it would be gzipped, and lose its length

    async def __aiter__(self) -> AsyncIterator[bytes]:
        """Yield a chunk at a time. Django's own would first read the whole file into memory."""
        chunks = cast(Iterator[bytes], self.streaming_content)

        def read() -> bytes | None:
            try:
                return next(chunks, None)
            finally:
                connection.close()

        while (chunk := await sync_to_async(read)()) is not None:
            if chunk:
                yield chunk
            else:
                await asyncio.sleep(PAUSE_SECONDS)


def _chunks_when_ready(task_id: UUID, chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Yield empty chunks while the task has yet to finish, and then `chunks`."""
    deadline = time.monotonic() + MAX_WAIT_SECONDS
    while queue.unfinished_tasks().filter(pk=task_id).exists():
        if time.monotonic() > deadline:
            return
        yield b""
    yield from chunks
