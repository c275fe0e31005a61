"""Uses the pages as a browser does: reads a form, changes some answers, and sends back all that it holds."""

import json
import re
from functools import cached_property
from html.parser import HTMLParser
from unittest.mock import patch
from urllib.parse import urlencode
from uuid import uuid4

from django.core.handlers.wsgi import WSGIRequest
from django.test import Client
from django.urls import reverse

from campaigns.live.updates import Update
from campaigns.live.views import WATCHER
from encounters.table.panel.parsing import SPENT

ONLINE = re.compile(r'<div id="live-online".*?</details>\ndata: </div>', re.DOTALL)


class _Reader(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.words, self.forms, self.buttons = [], [], []
        self._form = self._select = self._area = None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        has = dict(attributes)
        name, value = has.get("name"), has.get("value") or ""
        if tag == "button" and "hx-post" in has:
            self.buttons.append(has)
        if tag == "form":
            self._form = {}
            self.forms.append((has.get("action") or has.get("hx-post"), self._form))
        elif self._form is None:
            return
        elif tag == "input" and name and has.get("type") != "file":
            values = self._form.setdefault(name, [])
            if has.get("type") not in ("checkbox", "radio"):
                values.append(value)
            elif "checked" in has and "disabled" not in has:
                values.append(has.get("value", "on") or "")
        elif tag == "select":
            self._select = self._form.setdefault(name, [])
        elif tag == "option" and (not self._select or "selected" in has):
            self._select[:] = [value]
        elif tag == "textarea" and name:
            self._area = self._form[name] = [""]

    def handle_endtag(self, tag):
        if tag == "form":
            self._form = None
        elif tag == "textarea" and self._area:
            self._area[0] = self._area[0].removeprefix("\n").replace("\n", "\r\n")
            self._area = None

    def handle_data(self, data):
        self.words.append(data)
        if self._area:
            self._area[0] += data


def words(html):
    """What a reader sees of some HTML."""
    return " ".join(" ".join(_Reader(html).words).split())


def _as_typed(value):
    if isinstance(value, list | tuple):
        return [text for each in value for text in _as_typed(each)]
    if value is None or isinstance(value, bool):
        return ["on"] if value else []
    return [value if isinstance(value, bytes) else str(getattr(value, "pk", value))]


class Form:
    def __init__(self, person, url, fields):
        self.person, self.url, self.fields = person, url, {"key": [str(uuid4())]} | fields

    def send(self, **answers):
        """Sending the same answers again is a retry."""
        page = self.person.send(self.url, self.fields | answers)
        if "acted" in page.response.headers.get("HX-Trigger", ""):  # the page then asks for its panel afresh
            kept = {name: value for name, value in (self.fields | answers).items() if name != "do"}
            return self.person.send(self.url, kept | {SPENT: ""})
        return page


class Page:
    def __init__(self, person, url, response):
        self.person, self.url, self.response = person, url, response
        self.status, self.html = response.status_code, response.getvalue().decode(errors="replace")
        self.location = response.headers.get("Location")
        self.notice = json.loads(response.headers.get("HX-Trigger", "{}")).get("notice", {}).get("text", "")

    def __repr__(self):
        return f"<{self.status} {self.url}: {self.notice} {self.text[:1500]}>"

    def __contains__(self, text):
        return text in self.text or text in self.notice

    @cached_property
    def text(self):
        return words(self.html)

    @property
    def everything(self):
        """All that reached the browser."""
        return f"{self.response.headers}\n{self.html}"

    @property
    def errors(self):
        """Of the forms that the page was drawn with, by field."""
        contexts = self.response.context or ()
        values = [
            value for context in contexts for layer in getattr(context, "dicts", [context]) for value in layer.values()
        ]
        forms = [each for each in values if hasattr(each, "add_error")]
        return {name: " ".join(errors) for form in forms for name, errors in form.errors.items()}

    def form(self, field, url=None):
        """The last form that has this field, or the one with it that posts to `url`."""
        found = [(to or self.url, fields) for to, fields in _Reader(self.html).forms if field in fields]
        return Form(self.person, *[each for each in found if url in (None, each[0])][-1])

    @property
    def buttons(self):
        """The attributes of each that posts by itself."""
        return _Reader(self.html).buttons

    def button(self, ending):
        """A button that posts by itself, to an address with this ending."""
        has = next(each for each in self.buttons if each["hx-post"].endswith(ending))
        fields = {name: [value] for name, value in json.loads(has.get("hx-vals", "{}")).items()}
        return Form(self.person, has["hx-post"], fields | ({has["name"]: [has["value"]]} if "name" in has else {}))


class Stream:
    """An open page's stream, without the socket."""

    def __init__(self, person, url, **headers):
        scope = {}
        with patch.object(WSGIRequest, "scope", scope, create=True):  # which a request has under the real server
            self.first = person.client.get(url, headers=headers).content.decode()
        self.watcher, self.online, self.panel = scope[WATCHER], None, None

    def next(self):
        """Empty if there is nothing to send, and None if the stream is closed. Who is online is kept apart."""
        update = Update(self.watcher.campaign_id, [self.watcher])
        [event] = update.events()
        if not event:
            return event
        if online := ONLINE.search(event):
            self.online = [words(name) for name in re.findall('<li class="here">(.*?)</li>', online[0])]
        [panel] = update.panels()
        self.panel = json.loads(panel.partition("data: ")[2]) if panel else None
        return "" if ONLINE.sub("", event) == "data: \n\n" else event + panel


class Person:
    """Someone with a browser, looking at one campaign."""

    def __init__(self, campaign, user=None, member=None):
        self.campaign, self.user, self.member = campaign, user, member

    @cached_property
    def client(self):
        client = Client()
        if self.user:
            client.force_login(self.user, "django.contrib.auth.backends.ModelBackend")
        return client

    def url(self, route, *rows):
        return reverse(
            route, args=[self.campaign.pk, *(getattr(each, "uuid", None) or _as_typed(each)[0] for each in rows)]
        )

    def open(self, url, **query):
        url += f"?{urlencode({name: _as_typed(value) for name, value in query.items()}, doseq=True)}" * bool(query)
        return Page(self, url, self.client.get(url))

    def send(self, url, fields):
        body = urlencode({name: _as_typed(value) for name, value in fields.items()}, doseq=True)
        return Page(self, url, self.client.post(url, body, content_type="application/x-www-form-urlencoded"))

    def get(self, route, /, *rows, **query):
        return self.open(self.url(route, *rows), **query)

    def form(self, route, /, *rows):
        """An empty one, as for a button."""
        return Form(self, self.url(route, *rows), {})

    def post(self, route, /, *rows, **fields):
        return self.form(route, *rows).send(**fields)

    def watch(self, encounter=None):
        """Open the table, or the campaign's home, and then its stream."""
        if encounter is None:
            return Stream(self, self.url("home-stream"))
        cursor = self.get("table", encounter).response.context["cursor"]
        return Stream(self, f"{self.url('table-stream', encounter)}?after={cursor}")

    def look(self, encounter, actor, action, /, **answers):
        """The panel once an action is chosen and these answers are given."""
        page = self.get("panel", encounter, actor=actor, action=action)
        return page.form("stamp").send(**answers) if answers else page

    def order(self, encounter, actor, action, /, **answers):
        form = self.look(encounter, actor, action, **answers).form("stamp")
        assert form.fields["action"] == [action], f"{action} is not offered"
        form.fields |= answers
        return form

    def act(self, encounter, actor, action, /, do="throw", **answers):
        page = self.order(encounter, actor, action, **answers).send(do=do)
        assert page.status == 200, page
        return page

    def end_move(self, encounter):
        page = self.get("table", encounter).button("/end-move/").send()
        assert page.status == 204, page

    def undo(self, entry):
        """Through the preview."""
        return self.get("undo", entry).button("/undo/").send()
