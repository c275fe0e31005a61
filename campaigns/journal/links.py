"""Resolves `[[links]]`. The text keeps the name as it was typed, and a row ties the name to what it stood for."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import islice
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.urls import reverse
from msgspec import Struct

from campaigns.database.batches import in_batches
from campaigns.journal.access import pages_for, text_for
from campaigns.journal.models import JournalLink, JournalPage
from campaigns.log.reading import Pieces
from campaigns.models import Member
from rules.text.folding import name_key
from rules.text.sorting import alphabetical

LINK = re.compile(r"\[\[\s?(?P<name>[^\[\]|\n]{1,100}?)(?:\\?\|(?P<label>[^\[\]\n]{0,200}))?\]\]")
MAX_BACKLINKS = 100


class Target(Struct, frozen=True):
    """Something that a link can lead to, such as a page or a character."""

    id: UUID
    name: str
    route: str  # which takes the campaign's id and its own
    campaign_id: UUID

    @property
    def url(self) -> str:
        """Made only when it is wanted, since a page has links to few of a campaign's targets."""
        return reverse(self.route, args=[self.campaign_id, self.id])


def targets(viewer: Member, route: str, rows: QuerySet[Any], name: str) -> Iterable[Target]:
    """Return a target for each row, named by one of its columns."""
    return (Target(pk, text, route, viewer.campaign_id) for pk, text in rows.values_list("pk", name))


Targets = Callable[[Member], Iterable[Target]]


def _pages(viewer: Member) -> Iterable[Target]:
    return targets(viewer, "page", pages_for(viewer), "title")


_sources: list[Targets] = [_pages]


def register_targets(source: Targets) -> None:
    """Let links name what another app holds. The source gives only what the viewer may open."""
    _sources.append(source)


_linkers: list[Callable[["Directory", UUID], Iterable[Target]]] = []


def register_linkers(source: Callable[["Directory", UUID], Iterable[Target]]) -> None:
    """Let another app's texts be among the backlinks. The source gives those of the viewer's that link to an id."""
    _linkers.append(source)


def possible_names(key: str) -> tuple[str, str]:
    """Return the names that a link may stand for: itself, or else what is left of `folder/Name.md#Heading`."""
    path = re.split(r"(?<=\S)#", key)[0]
    return key, re.split(r"(?<! )/(?! )", path)[-1].removesuffix(".md")


def names_in(text: str) -> set[str]:
    """Return the folded names of the text's links."""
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
        """Return what a link is tied to, if the viewer may see that, or else whatever has its name."""
        if tied_to and tied_to in self.by_id:
            return self.by_id[tied_to]
        return next((self.by_name[name] for name in possible_names(key) if name in self.by_name), None)

    def pieces(self, text: str) -> Pieces:
        """Split a chat message at its links. One that leads nowhere for this viewer is just its words."""
        found, start = [], 0
        for link in LINK.finditer(text):
            target, words = self.find(name_key(link["name"]), None), (link["label"] or link["name"]).strip()
            found += [(text[start : link.start()], ""), (words, target.url if target else "")]
            start = link.end()
        return (*found, (text[start:], ""))


def ties_of(page: JournalPage | None) -> dict[str, UUID | None]:
    """Return the id that each name in the page's links is tied to."""
    return {link.name: link.target for link in page.links.all()} if page else {}


def record_links(author: Member, page: JournalPage, before: str, after: str) -> None:
    """Tie each newly typed name to what now has that name. If nothing has, the name keeps any earlier tie."""
    directory, rows = Directory(author), {row.name: row for row in page.links.all()}
    changed = []
    for name in names_in(after) - names_in(before):
        target = directory.find(name, None)
        if target or name not in rows:
            row = rows.get(name) or JournalLink(page=page, name=name)
            row.target = target.id if target else None
            row.by_player = not author.is_referee
            changed.append(row)
    fields = ["target", "by_player"]
    JournalLink.objects.bulk_create(changed, update_conflicts=True, unique_fields=["id"], update_fields=fields)


def tie_loose_links(campaign_id: UUID, name: str, target_id: UUID, *, public: bool) -> None:
    """Tie to a target the links that have so far found it only by name. Call it before renaming the target."""
    key = name_key(name)
    loose = JournalLink.objects.filter(page__campaign_id=campaign_id, name__contains=key, target=None)
    if not public:
        loose = loose.filter(by_player=False)
    names = [typed for typed in loose.values_list("name", flat=True).distinct() if key in possible_names(typed)]
    loose.filter(name__in=names).update(target=target_id)


def backlinks(directory: Directory, target_id: UUID) -> list[Target]:
    """Return the pages whose text, as this viewer reads it, links to the target."""
    viewer, target = directory.viewer, directory.by_id.get(target_id)
    if target is None:
        return []
    likely = Q(target=target_id) | Q(name__contains=name_key(target.name))
    links = JournalLink.objects.filter(likely, page__in=pages_for(viewer)).exclude(page=target_id)
    leading_here = defaultdict(set)
    for page_id, name, tied_to in links.values_list("page", "name", "target").iterator():
        if directory.find(name, tied_to) == target:
            leading_here[page_id].add(name)
    found: dict[UUID, Target] = {}
    for page_id, text in in_batches(pages_for(viewer).filter(pk__in=leading_here).values_list("pk", "text")):
        if len(found) == MAX_BACKLINKS:
            break
        if any(name_key(link["name"]) in leading_here[page_id] for link in LINK.finditer(text_for(viewer, text))):
            found[page_id] = directory.by_id[page_id]
    for linker in _linkers:
        found |= {each.id: each for each in islice(linker(directory, target_id), MAX_BACKLINKS)}
    return sorted(found.values(), key=lambda page: alphabetical(page.name))
