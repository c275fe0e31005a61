"""Open pages that send what a browser's do, over sockets of their own. They are light enough to run 1,200."""

import asyncio
import gzip
import re
import time
import zlib
from html import unescape
from typing import NamedTuple
from urllib.parse import urlencode
from uuid import uuid4

from encounters.play.views import SPENT
from tests.driver import words

PATIENCE = 30
TOKEN = "b" * 32
AFTER_ACTING = 0.15  # how long table.js waits for the action's event before it asks for the panel anyway
INPUT = re.compile(r"<(?:input|select|option) [^>]*>")
ATTRIBUTE = re.compile(r'([\w-]+)(?:="([^"]*)")?')
NEW_ENTRY = re.compile(rb'id="entry-([\w-]+)">')


class Answer(NamedTuple):
    text: str
    seconds: float


def fields_of(panel):
    """What the browser would send of the panel's form."""
    fields, select = {}, None
    for tag in INPUT.findall(panel):
        has = dict(ATTRIBUTE.findall(tag))
        value = unescape(has.get("value", "on" if "checked" in has else ""))
        if "select" in has:
            select = fields[has["name"]] = []
        elif "option" in has:
            select[:] = [value] if "selected" in has or not select else select
        elif has["type"] not in ("checkbox", "radio") or ("checked" in has and "disabled" not in has):
            fields.setdefault(has["name"], []).append(value)
    return fields


class Browser:
    def __init__(self, port, session):
        self.port = port
        self.cookies = {f"morval-session-{port}": session, f"morval-csrf-{port}": TOKEN}

    async def connect(self, path, fields=None, *, htmx=True):
        body = "" if fields is None else urlencode(fields | {"csrfmiddlewaretoken": TOKEN, "key": uuid4()}, doseq=True)
        lines = [
            f"{'GET' if fields is None else 'POST'} {path} HTTP/1.1",
            f"Host: 127.0.0.1:{self.port}",
            f"Cookie: {'; '.join(map('='.join, self.cookies.items()))}",
            "Accept-Encoding: gzip",
            "Connection: close",
            *["HX-Request: true"] * htmx,
            *["Content-Type: application/x-www-form-urlencoded", f"Content-Length: {len(body)}"] * bool(body),
        ]
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port, limit=2**24)
        writer.write("\r\n".join([*lines, "", body]).encode())
        head = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
        if not head.startswith("http/1.1 200"):
            body = await reader.read()
            writer.close()
            raise RuntimeError(f"{path}: {head.splitlines()[0]} {words(_text(head, body))[-1500:]}")
        return head, reader, writer

    async def ask(self, path, fields=None, *, htmx=True):
        began = time.perf_counter()
        async with asyncio.timeout(PATIENCE):
            head, reader, writer = await self.connect(path, fields, htmx=htmx)
            body = await reader.readexactly(int(re.search(r"content-length: (\d+)", head)[1]))
        seconds = time.perf_counter() - began
        writer.close()
        return Answer(_text(head, body), seconds)


def _text(head, body):
    return (gzip.decompress(body) if "content-encoding: gzip" in head else body).decode()


class OpenTable(Browser):
    """As in table.js: it asks for the panel again after every event, and its requests for the panel take turns."""

    def __init__(self, port, session, group):
        super().__init__(port, session)
        self.group, self.panel = group, group.at_table("panel")
        self.fields, self.entries, self.errors, self.refreshes = {}, [], [], []
        self.turn, self.heard, self.tasks, self.timer = asyncio.Lock(), asyncio.Event(), set(), None

    async def open(self, cursor):
        """Returns once the stream's first event has come, and the panel has been drawn after it."""
        self.fields = fields_of((await self.ask(self.panel)).text)
        _, reader, self.stream = await self.connect(f"{self.group.at_table('table-stream')}?after={cursor}", htmx=False)
        self.listening = asyncio.create_task(self._noting_errors(self._listen(reader)))
        await asyncio.wait_for(self.heard.wait(), PATIENCE)
        await self.at_rest()
        self.refreshes.clear()

    def close(self):
        self.listening.cancel()
        self.stream.close()

    async def at_rest(self):
        await asyncio.sleep(0)
        while self.tasks or self.timer:
            await asyncio.sleep(0.005)

    async def select(self, actor):
        """The one foe in contact is then ticked already."""
        async with self.turn:
            self.fields = fields_of((await self.ask(f"{self.panel}?actor={actor}&action=fight")).text)

    async def throw(self):
        """When the button was pressed, and how long the answer took."""
        clicked = time.perf_counter()
        async with self.turn:
            answer = await self.ask(self.panel, self.fields | {"do": "throw"})
            assert self.fields["action"] == ["fight"]
            assert SPENT in answer.text
            self.fields |= fields_of(answer.text)
            self._refresh_in(AFTER_ACTING)
        return clicked, answer.seconds

    async def arrival(self, index):
        """When its entry with this index came."""
        async with asyncio.timeout(PATIENCE):
            while len(self.entries) <= index:
                self.heard.clear()
                await self.heard.wait()
        return self.entries[index][1]

    async def _listen(self, reader):
        unread, inflater = b"", zlib.decompressobj(wbits=31)
        while size := int(await reader.readline(), 16):
            unread += inflater.decompress((await reader.readexactly(size + 2))[:-2])
            *events, unread = unread.split(b"\n\n")
            for event in (each for each in events if not each.startswith(b"event: heartbeat")):
                self.entries += [(each.decode(), time.perf_counter()) for each in NEW_ENTRY.findall(event)]
                self._refresh_in(0)
                self.heard.set()
        raise RuntimeError("The stream ended.")

    def _refresh_in(self, seconds):
        self._stop_waiting()
        self.timer = asyncio.get_running_loop().call_later(seconds, self._begin_refresh)

    def _stop_waiting(self):
        if self.timer:
            self.timer.cancel()
        self.timer = None

    def _begin_refresh(self):
        self.timer = None
        self.tasks.add(task := asyncio.create_task(self._noting_errors(self._refresh())))
        task.add_done_callback(self.tasks.discard)

    async def _refresh(self):
        async with self.turn:
            self._stop_waiting()
            self.fields = fields_of((await self.ask(self.panel, self.fields)).text)
            self.refreshes.append(time.perf_counter())

    async def _noting_errors(self, work):
        try:
            await work
        except Exception as error:
            self.errors.append(error)
