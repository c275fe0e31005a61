"""Uses the pages as a browser does: reads a form, changes some answers, and sends back all that it holds."""

import json
import re
import time
from functools import cached_property
from unittest.mock import patch
from urllib.parse import urlencode
from uuid import uuid4

from django.conf import settings
from django.contrib import auth
from django.core.handlers.wsgi import WSGIRequest
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from selectolax.lexbor import LexborHTMLParser

from campaigns.database.sessions import SessionStore
from campaigns.live.models import OpenPage
from campaigns.live.presence import FORGOTTEN_AFTER
from campaigns.live.updates import Update
from campaigns.live.views import WATCHER
from encounters.table.panel.parsing import SPENT

ONLINE = re.compile(r'<div id="live-online".*?</details>\ndata: </div>', re.DOTALL)
CSRF_TOKEN = re.compile(r'((?:csrfmiddlewaretoken" value=|X-CSRFToken": )")[A-Za-z0-9]{64}')


def _fields(form):
    """What a browser would send of a form."""
    fields = {}
    for each in form.css("input[name], select[name], textarea[name]"):
        has = each.attributes
        if each.tag == "textarea":
            fields[has["name"]] = [each.text().replace("\n", "\r\n")]
        elif each.tag == "select":
            values = fields.setdefault(has["name"], [])
            if chosen := each.css("option[selected]") or (not values and each.css("option")[:1]):
                values[:] = [chosen[-1].attributes.get("value") or ""]
        elif has.get("type") in ("checkbox", "radio"):
            values = fields.setdefault(has["name"], [])
            if "checked" in has and "disabled" not in has:
                values.append(has.get("value", "on") or "")
        elif has.get("type") != "file":
            fields.setdefault(has["name"], []).append(has.get("value") or "")
    return fields


def _words(tree):
    return " ".join(tree.root.text(separator=" ").split())


def words(html):
    """What a reader sees of some HTML."""
    return _words(LexborHTMLParser(html))


def _as_typed(value):
    if isinstance(value, list | tuple):
        return [text for each in value for text in _as_typed(each)]
    if value is None or isinstance(value, bool):
        return ["on"] if value else []
    return [value if isinstance(value, bytes) else str(getattr(value, "pk", value))]


def new_session(user):
    """The key of one that is signed in. `force_login` would take a dozen queries, for each person in each test."""
    session = SessionStore()
    session[auth.SESSION_KEY], session[auth.HASH_SESSION_KEY] = str(user.pk), user.get_session_auth_hash()
    session[auth.BACKEND_SESSION_KEY] = "django.contrib.auth.backends.ModelBackend"
    session.create()
    return session.session_key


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
    def tree(self):
        return LexborHTMLParser(self.html)

    @cached_property
    def text(self):
        return _words(self.tree)

    @property
    def everything(self):
        """All that reached the browser, but for the random tokens, which could spell a secret by chance."""
        return CSRF_TOKEN.sub(r"\1token", f"{self.response.headers}\n{self.html}")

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
        for form in reversed(self.tree.css("form")):
            to = form.attributes.get("action") or form.attributes.get("hx-post") or self.url
            if url in (None, to) and field in (fields := _fields(form)):
                return Form(self.person, to, fields)
        raise IndexError(f"No form has the field {field}: {self}")

    @property
    def buttons(self):
        """The attributes of each that posts by itself."""
        return [each.attributes for each in self.tree.css("button[hx-post]")]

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
        self.watcher, self.online, self.panel, self.options = scope[WATCHER], None, None, None
        self._renewed = time.monotonic()

    def next(self):
        """Empty if there is nothing to send, and None if the stream is closed. Who is online is kept apart."""
        if time.monotonic() - self._renewed > FORGOTTEN_AFTER.total_seconds() / 2:  # as a server keeps its pages open
            OpenPage.objects.filter(pk=self.watcher.page_id).update(seen_at=timezone.now())
            self._renewed = time.monotonic()
        update = Update(self.watcher.campaign_id, [self.watcher])
        [event] = update.events()
        if not event:
            return event
        if online := ONLINE.search(event):
            self.online = [words(name) for name in re.findall('<li class="here">(.*?)</li>', online[0])]
        [panel] = update.panels()
        self.panel = json.loads(panel.partition("data: ")[2]) if panel else None
        options = update.options(self.watcher) if update.option_viewers else ""
        self.options = json.loads(options.partition("data: ")[2]) if options else None
        return "" if ONLINE.sub("", event) == "data: \n\n" else event + panel + options


class Person:
    """Someone with a browser, looking at one campaign."""

    def __init__(self, campaign, user=None, member=None):
        self.campaign, self.user, self.member = campaign, user, member

    @cached_property
    def client(self):
        client = Client()
        if self.user:
            client.cookies[settings.SESSION_COOKIE_NAME] = new_session(self.user)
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
