"""Adding the handouts that come with a shared adventure to a campaign's journal."""

from collections.abc import Iterable, Mapping
from itertools import count

from campaigns.journal.links import record_links
from campaigns.journal.models import JournalPage
from campaigns.journal.services import check_room_for_page
from campaigns.models import Member
from encounters.state.prepared_copies import renamed
from morval_site.exchange import playable
from rules.text.folding import name_key

MAX_TITLE = 80


def add_handouts(member: Member, pages: Iterable[JournalPage], picture_ids: Mapping[str, str]) -> dict[str, str]:
    """Save each as a secret page, unless the journal has one just like it. Return our ids by the file's."""
    present, ids = member.campaign.pages.filter(deleted=False), {}
    titles = list(present.values_list("title", flat=True))
    for theirs in pages:
        playable.check_page(theirs)
        text = renamed(theirs.text, picture_ids)
        ours = present.filter(title=theirs.title, text=text, secret=True).first()
        if ours is None:
            check_room_for_page(present)
            titles.append(unused_name(theirs.title, titles))
            ours = member.campaign.pages.create(title=titles[-1], kind=theirs.kind, text=text, secret=True)
            record_links(member, ours, "", text)
        ids[str(theirs.pk)] = str(ours.pk)
    return ids


def unused_name(name: str, taken: Iterable[str]) -> str:
    """Return a name, or if it is taken the first of "Name (2)", "Name (3)" and so on that is not."""
    keys = set(map(name_key, taken))
    if name_key(name) not in keys:
        return name
    others = (f"{name[: MAX_TITLE - 7]} ({number})" for number in count(2))
    return next(each for each in others if name_key(each) not in keys)
