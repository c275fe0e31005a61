"""The template tags that every app uses: `{% load morval %}`."""

from collections.abc import Iterable
from typing import Any
from uuid import uuid4

from django import template
from django.conf import settings
from django.template.backends.utils import csrf_input
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from campaigns.live import redrawing
from campaigns.log.batches import fold_batches
from campaigns.web import fragments

register = template.Library()

# The section of the navigation that a page is under, by the part of its address that follows the campaign's.
FILED_UNDER = {
    "parties": "characters",
    "belongings": "characters",
    "calendar": "camp",
    "plans": "camp",
    "region": "camp",
    "persons": "camp",
    "share": "settings",
    "adventures": "encounters",
    "places": "encounters",
}


@register.simple_tag(takes_context=True)
def form_keys(context: Any) -> SafeString:
    """Render what every form posts: the CSRF token, and a key that makes a repeat of the request count once."""
    return format_html('{}<input type="hidden" name="key" value="{}">', csrf_input(context["request"]), uuid4())


@register.simple_tag(takes_context=True)
def nav_link(context: Any, route: str, label: str) -> SafeString:
    """Render a link of the campaign's navigation, marked if this page is in its section."""
    request = context["request"]
    url = reverse(route, args=[request.member.campaign_id])
    part = request.path.removeprefix(request.member.campaign.get_absolute_url()).partition("/")[0]
    if route == "home":
        is_current = request.path == url
    else:
        is_current = request.path.startswith(url) or FILED_UNDER.get(part) == route
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, "page" if is_current else "false", label)


@register.simple_tag
def fragment(name: str, /, **context: Any) -> SafeString:
    """Render a template as `include … only` does, but only once for equal values."""
    return fragments.fragment(name, context)


@register.simple_tag
def fragments_of(name: str, items: Iterable[Any], item_name: str, /, **context: Any) -> SafeString:
    """Render a fragment for each item. A loop in the template would cost several times as much as finding them."""
    return SafeString("".join(fragments.fragment(name, {item_name: item, **context}) for item in items))


@register.simple_tag
def question(item: dict[str, Any], form_id: str) -> SafeString:
    """Render an item of `Questions.sections` for the action panel, which is drawn again after every action.

    A field keeps what was typed in it only while its `data-shape`, and so the form's id, stays the same.
    """
    field = item["field"]
    made_from = "question", item["asks"], field.value(), list(field.errors)
    html = fragments.cached_html(made_from, lambda: render_to_string("forms/field.html", item))
    # The form's id is new for every throw, so it is put in afterwards. Nobody's text can hold an unescaped quote.
    return SafeString(html.replace('data-shape="', format_html('data-shape="{}-', form_id), 1))


@register.simple_tag(takes_context=True)
def log_version(context: Any) -> str:
    """Return the version of the log that this page is drawn from."""
    request = context["request"]
    return getattr(request, "log_version", "") or redrawing.log_version(request.member)


@register.simple_tag
def csrf_cookie_name() -> str:
    return settings.CSRF_COOKIE_NAME


@register.simple_tag
def term(word: str, meaning: str) -> str:
    """Render a word that explains itself on hover, focus and tap."""
    if not meaning:
        return format_html("{}", word)
    return format_html('<abbr tabindex="0" title="{}">{}</abbr>', meaning, word)


register.filter(fold_batches)
