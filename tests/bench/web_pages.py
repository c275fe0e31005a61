"""Open pages that send what a browser's do, over sockets of their own. They are light enough to run 1,200."""

import asyncio
import gzip
import json
import re
import time
import zlib
from contextlib import asynccontextmanager
from html import unescape
from types import SimpleNamespace
from typing import NamedTuple
from urllib.parse import urlencode
from uuid import uuid4

from campaigns.live.views import PANEL_HEADER
from encounters.table.panel.parsing import SPENT
from tests.bench.web_seed import cookie_of, entries_of
from tests.driver import words
from tests.encounters.boards import tile_urls

PATIENCE = 30
TOKEN = "b" * 32
INPUT = re.compile(r"<(?:input|select|option) [^>]*>")
ATTRIBUTE = re.compile(r'([\w-]+)(?:="([^"]*)")?')
NEW_ENTRY = re.compile(rb' id="entry-([\w-]+)"(?![^>]*hx-swap-oob)')
CHANGED_REGION = re.compile(rb'<div id="live-(?!online")[\w-]+" hx-swap-oob')
CONNECTIONS = 6  # that a browser opens to one server


class Answer(NamedTuple):
    body: bytes
    seconds: float

    @property
    def text(self):
        return self.body.decode()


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

    async def connect(self, path, fields=None, *, htmx=True, headers=()):
        body = "" if fields is None else urlencode(fields | {"csrfmiddlewaretoken": TOKEN, "key": uuid4()}, doseq=True)
        lines = [
            f"{'GET' if fields is None else 'POST'} {path} HTTP/1.1",
            f"Host: 127.0.0.1:{self.port}",
            f"Cookie: {'; '.join(map('='.join, self.cookies.items()))}",
            "Accept-Encoding: gzip",
            "Connection: close",
            *headers,
            *["HX-Request: true"] * htmx,
            *["Content-Type: application/x-www-form-urlencoded", f"Content-Length: {len(body)}"] * bool(body),
        ]
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port, limit=2**24)
        writer.write("\r\n".join([*lines, "", body]).encode())
        head = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
        if not head.startswith(("http/1.1 200", "http/1.1 204")):
            body = await reader.read()
            writer.close()
            raise RuntimeError(f"{path}: {head.splitlines()[0]} {words(_unzipped(head, body).decode())[-1500:]}")
        return head, reader, writer

    async def ask(self, path, fields=None, *, htmx=True, headers=()):
        began = time.perf_counter()
        async with asyncio.timeout(PATIENCE):
            head, reader, writer = await self.connect(path, fields, htmx=htmx, headers=headers)
            length = re.search(r"content-length: (\d+)", head)
            body = await reader.readexactly(int(length[1])) if length else b""
        seconds = time.perf_counter() - began
        writer.close()
        return Answer(_unzipped(head, body), seconds)


def _unzipped(head, body):
    return gzip.decompress(body) if "content-encoding: gzip" in head else body


class OpenTable(Browser):
    """As in panel.js: it takes the stream's panel if that answers its latest request, and otherwise asks again."""

    def __init__(self, port, session, group):
        super().__init__(port, session)
        self.group, self.panel = group, group.at_table("panel")
        self.html, self.entries, self.errors = "", [], []
        self.page_id, self.request, self.held, self.stale, self.fresh_at = "", 0, None, False, 0
        self.turn, self.heard, self.tasks = asyncio.Lock(), asyncio.Event(), set()
        self.offered, self.tiles, self.awaits_options = [], set(), False
        self.options_put_off = self.has_board = False

    async def open(self, cursor):
        """Returns once the stream's first event has come, and the panel and any options have been drawn after it."""
        self.html = (await self.ask(self.panel)).text
        _, reader, self.stream = await self.connect(f"{self.group.at_table('table-stream')}?after={cursor}", htmx=False)
        self.listening = asyncio.create_task(self._noting_errors(self._listen(reader)))
        await asyncio.wait_for(self.heard.wait(), PATIENCE)
        self.awaits_options = False
        await self.at_rest()
        if self.has_board and (figure := fields_of(self.html)["actor"][0]):
            await self.ask_for_options(figure)

    def close(self):
        self.listening.cancel()
        self.stream.close()

    async def at_rest(self):
        """Until its panel and its options are as new as the last entry that it was sent."""
        async with asyncio.timeout(PATIENCE):
            while self.stale or self.tasks or self.awaits_options:
                await asyncio.sleep(0.005)

    async def baseline(self):
        """How long the bare view takes."""
        return (await self.ask(self.group.url("baseline", self.group.members[0].pk), {})).seconds

    async def fetch_tiles(self, level):
        """As in tiles.js: those of one level that it has not had, and at first the coarsest. Returns how many."""
        wanted = {url for url in self.offered if f"&tile={level}-" in url} - self.tiles
        if not self.tiles:
            wanted.add(self.offered[-1])
        connections = asyncio.Semaphore(CONNECTIONS)

        async def fetch(url):
            async with connections:
                assert (await self.ask(url, htmx=False)).body.startswith(b"RIFF")

        await asyncio.gather(*map(fetch, sorted(wanted, reverse=True)))
        self.tiles |= wanted
        return len(wanted)

    async def select(self, actor):
        """The one foe in contact is then ticked already."""
        is_new = fields_of(self.html)["actor"] != [actor]
        async with self._request() as header:
            self.html = (await self.ask(f"{self.panel}?actor={actor}&action=fight", headers=header)).text
        if is_new and self.has_board:
            await self.ask_for_options(actor)

    async def ask_for_options(self, figure):
        self.options_put_off = False
        await self.ask(f"{self.group.at_table('deeds')}?figure={figure}", htmx=False)

    async def measure(self, drag):
        if self.options_put_off:
            await self.ask_for_options(drag["figure"])
        await self.ask(f"{self.group.at_table('move-figure')}?{urlencode(drag)}", htmx=False)

    async def move(self, drag):
        """How long the answer took."""
        return (await self.ask(self.group.at_table("move-figure"), drag)).seconds

    async def throw(self):
        """How long the answer took."""
        fields = fields_of(self.html)
        async with self._request() as header:
            answer = await self.ask(self.panel, fields | {"do": "throw"}, headers=header)
            assert fields["action"] == ["fight"]
            assert SPENT in answer.text
            self.html += answer.text
        return answer.seconds

    async def arrival(self, index):
        """When its entry with this index came."""
        async with asyncio.timeout(PATIENCE):
            while len(self.entries) <= index:
                self.heard.clear()
                await self.heard.wait()
        return self.entries[index][1]

    @asynccontextmanager
    async def _request(self):
        async with self.turn:
            self.request, self.held = self.request + 1, None
            yield [f"{PANEL_HEADER}: {self.page_id} {self.request}"]
        if self.held:
            self._take(self.held)

    async def _listen(self, reader):
        unread, inflater = b"", zlib.decompressobj(wbits=31)
        while size := int(await reader.readline(), 16):
            unread += inflater.decompress((await reader.readexactly(size + 2))[:-2])
            *events, unread = unread.split(b"\n\n")
            for event in events:
                if b'id="live-scenery-picture"' in event:
                    self.offered = tile_urls(SimpleNamespace(html=event.decode()))
                self.has_board |= b'id="cloth"' in event
                self.awaits_options |= bool(CHANGED_REGION.search(event))
                if event.startswith(b"event: options"):
                    self.awaits_options, self.options_put_off = False, event.endswith(b'{"later": true}')
                elif event.startswith(b"event: panel"):
                    self._take(json.loads(event.partition(b"data: ")[2]))
                elif new := NEW_ENTRY.findall(event):
                    self.entries += [(each.decode(), time.perf_counter()) for each in new]
                    self.stale = True
                self.heard.set()
        raise RuntimeError("The stream ended.")

    def _take(self, drawn):
        self.page_id, self.held = drawn["page"], drawn if self.turn.locked() else None
        if self.held:
            return
        if drawn.get("request") == self.request and drawn["digest"] in (html := drawn.get("html", self.html)):
            self._show(html)
        else:
            self.tasks.add(task := asyncio.create_task(self._noting_errors(self._refresh())))
            task.add_done_callback(self.tasks.discard)

    async def _refresh(self):
        async with self._request() as header:
            self._show((await self.ask(self.panel, fields_of(self.html), headers=header)).text)

    def _show(self, html):
        self.html, self.stale, self.fresh_at = html, False, time.perf_counter()

    async def _noting_errors(self, work):
        try:
            await work
        except Exception as error:
            self.errors.append(error)


async def seat(port, group):
    """Open the table for each of a group's members."""
    pages = [OpenTable(port, cookie_of(each), group) for each in group.members]
    await asyncio.gather(*(page.open(entries_of(group)[-1]) for page in pages))
    return pages
