"""Renders a page's Markdown as safe HTML."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

import nh3
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from campaigns.journal.allowance import Allowance, TooIntricate, block_allowance_plugin
from campaigns.journal.hiding import without_markers
from campaigns.journal.links import LINK, Directory, possible_names
from campaigns.journal.passages import split_at_passages
from campaigns.journal.pasted import pasted_notes_plugin
from campaigns.journal.pictures import PICTURE_ADDRESS
from rules.text.direction import needs_care
from rules.text.folding import name_key

_CLEANER = nh3.Cleaner(
    attributes={"a": {"href", "title"}, "img": {"src", "alt", "loading"}, "ol": {"start"}, "li": {"value"}},
    allowed_classes={"a": {"missing"}, "blockquote": {"callout"}},
    url_schemes={"http", "https", "mailto"},
)
# Around a secret within a line, while the line is parsed. Unicode keeps these codes for a program's own use.
_MARK, _UNMARK = "\ufdd0", "\ufdd1"


def _parse_journal_link(state: StateInline, silent: bool) -> bool:
    found = LINK.match(state.src, state.pos, state.posMax)
    if not found or not name_key(found["name"]):
        return False
    if not silent:
        state.push("journal_link", "", 0).meta = {"name": found["name"].strip(), "label": found["label"] or ""}
    state.pos = found.end()
    return True


def _render_journal_link(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: dict[str, Any]) -> str:
    """Render a `[[link]]`. One that leads nowhere offers to write the page."""
    name, label = tokens[index].meta["name"], tokens[index].meta["label"].strip()
    directory, key = env["directory"], name_key(name)
    if target := directory.find(key, env["ties"].get(key)):
        if name_key(target.name) not in possible_names(key):  # it has been renamed since
            name = target.name
        return format_html('<a href="{}">{}</a>', target.url, label or name)
    url = f"{env['new_page']}?{urlencode({'title': name})}"
    return format_html('<a class="missing" href="{}" title="Write this page">{}</a>', url, label or name)


def _render_image(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: dict[str, Any]) -> str:
    """Render one of the journal's pictures.

    One from elsewhere would tell its host who reads the page, so it becomes a link.
    """
    address, caption = str(tokens[index].attrs["src"]), tokens[index].content
    if found := PICTURE_ADDRESS.fullmatch(address):
        url = reverse("page-picture", args=[env["directory"].viewer.campaign_id, UUID(found[1])])
        return format_html('<a href="{0}"><img src="{0}" alt="{1}" loading="lazy"></a>', url, caption or "Picture")
    return format_html('<a href="{}">{}</a>', address, caption or address)


def _lower_headings(state: StateCore) -> None:
    """Turn first-level headings into second-level ones, so that the page's title is the only one."""
    for token in state.tokens:
        if token.tag == "h1":
            token.tag = "h2"


def _render_link_open(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: dict[str, Any]) -> str:
    return str(renderer.renderToken(tokens, index, options, env))


def _charging_allowance(rule: Callable[..., str]) -> Callable[..., str]:
    """Wrap a render rule so that what it writes is charged to the page's allowance."""

    def render(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: dict[str, Any]) -> str:
        html = rule(renderer, tokens, index, options, env)
        env["allowance"].spend(len(html))
        return html

    return render


_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
_MARKDOWN.use(pasted_notes_plugin).use(block_allowance_plugin)
_MARKDOWN.inline.ruler.before("link", "journal_link", _parse_journal_link)
_MARKDOWN.core.ruler.push("lower_headings", _lower_headings)
_MARKDOWN.add_render_rule("journal_link", _charging_allowance(_render_journal_link))
_MARKDOWN.add_render_rule("image", _charging_allowance(_render_image))
_MARKDOWN.add_render_rule("link_open", _charging_allowance(_render_link_open))


def render_text(text: str, directory: Directory, ties: Mapping[str, UUID | None]) -> SafeString:
    """Render a page's text.

    Give it only what the directory's viewer may read: a secret passage is marked here, and not removed.
    """
    new_page = reverse("new-page", args=[directory.viewer.campaign_id])
    env = {"directory": directory, "ties": ties, "new_page": new_page, "allowance": Allowance(text)}
    html = []
    try:
        for index, block in enumerate(_blocks(text)):
            body = _MARKDOWN.render(block, env) if block.strip() else ""
            body = _CLEANER.clean(body.replace(_MARK, "<mark>").replace(_UNMARK, "</mark>"))
            if body and index % 2:
                body = f'<div class="secret"><span class="tag">referee only</span>{body}</div>'
            html.append(body)
    except TooIntricate:
        why = "This page has too many links, table cells or levels for its length, so it is shown as it was typed."
        return format_html('<p class="remark">{}</p><pre dir="auto">{}</pre>', why, text)
    if needs_care(text):  # its paragraphs are the writer's own, so nothing in them is isolated
        html = ['<section dir="auto">', *html, "</section>"]
    return mark_safe("".join(html))


def _blocks(text: str) -> list[str]:
    """Split the text into open and secret blocks by turns.

    A secret within a line is marked there, to keep its list whole.
    """
    parts = split_at_passages(text.replace(_MARK, "").replace(_UNMARK, ""))
    blocks = [[parts[0]]]
    for before, hidden, after in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
        alone = not (before.rpartition("\n")[2] + after.partition("\n")[0]).strip()
        if alone or "\n" in hidden:
            blocks += [[without_markers(hidden)], [after]]
        else:
            blocks[-1] += [_MARK, without_markers(hidden), _UNMARK, after]
    return ["".join(block) for block in blocks]


def plain_words(text: str) -> str:
    """Return roughly what a reader sees, for an excerpt. It is quick, because it does not parse."""
    text = LINK.sub(lambda found: found["label"] or found["name"], text)
    text = "".join(
        f" {without_markers(piece)} " if index % 2 else piece for index, piece in enumerate(split_at_passages(text))
    )
    return re.sub(r"!\[|\]\(\)|[*#>`|\\]", "", PICTURE_ADDRESS.sub("", text))


def escape_markdown(text: str) -> str:
    """Return Markdown that reads as this text, and can be neither a link nor a marker that hides text."""
    text = re.sub(r"[\\`*_\[\]<>#|~&]|(?<=:):|(?<=%)%|(?<=<)!|^[-+]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", text)
