"""`[[Links]]`. The text keeps the name as it was typed, and a row remembers what the name stood for."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from uuid import UUID

from django.db.models import Q
from msgspec import Struct

from campaigns.folding import folded
from campaigns.journal.access import pages_for, text_for
from campaigns.journal.models import JournalLink, JournalPage
from campaigns.models import Member

LINK = re.compile(r"\[\[\s?(?P<name>[^\[\]|\n]{1,100}?)(?:\\?\|(?P<label>[^\[\]\n]{0,200}))?\]\]")
MOST_BACKLINKS = 100


class Target(Struct, frozen=True):
    id: UUID
    name: str
    url: str


Targets = Callable[[Member], Iterable[Target]]


def _pages(viewer: Member) -> Iterable[Target]:
    return (Target(each.pk, each.title, each.get_absolute_url()) for each in pages_for(viewer).defer("text"))


_sources: list[Targets] = [_pages]


def register_targets(source: Targets) -> None:
    """Let links name what another app holds. The source gives only what the viewer may open."""
    _sources.append(source)


def name_key(name: str) -> str:
    return " ".join(folded(name).split())


def names_in(text: str) -> set[str]:
    return {name_key(found["name"]) for found in LINK.finditer(text)} - {""}


class Directory:
    """All that one viewer's links can lead to. Nothing secret is in it, so a link to a secret is a link to nothing."""

    def __init__(self, viewer: Member) -> None:
        self.viewer = viewer

    @cached_property
    def by_id(self) -> dict[UUID, Target]:
        return {target.id: target for source in _sources for target in source(self.viewer)}

    @cached_property
    def by_name(self) -> dict[str, Target]:
        return {name_key(target.name): target for target in reversed(self.by_id.values())}

    def find(self, key: str, tied_to: UUID | None) -> Target | None:
        return (self.by_id.get(tied_to) if tied_to else None) or self.by_name.get(key)


def ties_of(page: JournalPage | None) -> dict[str, UUID | None]:
    return dict(page.links.values_list("name", "target")) if page else {}


def note_links(author: Member, page: JournalPage, before: str, after: str) -> None:
    """A name that is typed anew means what now has that name. If nothing has, it keeps any earlier meaning."""
    directory, rows = Directory(author), {row.name: row for row in page.links.all()}
    changed = []
    for name in names_in(after) - names_in(before):
        target = directory.by_name.get(name)
        if target or name not in rows:
            row = rows.get(name) or JournalLink(page=page, name=name)
            row.target, row.by_player = target.id if target else None, not author.is_referee
            changed.append(row)
    fields = ["target", "by_player"]
    JournalLink.objects.bulk_create(changed, update_conflicts=True, unique_fields=["id"], update_fields=fields)


def keep_links(campaign_id: UUID, name: str, target_id: UUID, *, public: bool) -> None:
    """Call it before renaming something: links written before it existed have so far found it only by name."""
    loose = JournalLink.objects.filter(page__campaign_id=campaign_id, name=name_key(name), target=None)
    (loose if public else loose.filter(by_player=False)).update(target=target_id)


def backlinks(directory: Directory, target_id: UUID) -> list[Target]:
    """The pages whose text, as this viewer reads it, leads here."""
    viewer, target = directory.viewer, directory.by_id.get(target_id)
    if target is None:
        return []
    links = JournalLink.objects.filter(Q(target=target_id) | Q(name=name_key(target.name)), page__in=pages_for(viewer))
    found: dict[UUID, Target] = {}
    for link in links.exclude(page=target_id).select_related("page").defer("page__words", "page__open_words"):
        if len(found) == MOST_BACKLINKS:
            break
        if directory.find(link.name, link.target) == target and link.name in names_in(text_for(viewer, link.page.text)):
            found[link.page_id] = directory.by_id[link.page_id]
    return sorted(found.values(), key=lambda each: name_key(each.name))
