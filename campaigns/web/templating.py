"""Django's template engine, with right-to-left text isolated in every page and fragment that it makes."""

import re
from typing import Any

from django.template.backends import django
from django.utils.safestring import SafeString

from rules.text.direction import needs_care, with_runs_isolated

# Left alone: what is sent back or run, tags, and elements that begin `<tag dir="auto"` and hold one person's own words.
_HTML = re.compile(
    r'<(textarea|script|style)\b.*?</\1>|<(\w+) dir="auto".*?</\2>|<(?:[^>"]|"[^"]*+")*+>|(?P<text>[^<]++)', re.DOTALL
)


def with_text_isolated(html: SafeString) -> SafeString:
    """Return the HTML with its right-to-left runs isolated, so that they cannot reorder the text around them."""
    if not needs_care(html):
        return html
    return SafeString(_HTML.sub(lambda found: with_runs_isolated(found[0]) if found["text"] else found[0], html))


class IsolatingTemplate(django.Template):
    def render(self, context: Any = None, request: Any = None) -> SafeString:
        return with_text_isolated(super().render(context, request))


class Templates(django.DjangoTemplates):
    """The backend that the settings name. Only HTML is isolated, and not plain text such as mail."""

    def get_template(self, template_name: str) -> django.Template:
        found = super().get_template(template_name)
        return IsolatingTemplate(found.template, self) if template_name.endswith(".html") else found
