"""The page that prints an encounter's cards."""

from collections import defaultdict
from uuid import UUID

import msgspec
from django.db.models import prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from msgspec.structs import replace

from campaigns.log.reading import reader_of
from campaigns.models import Member
from campaigns.web.access import campaign_view
from characters.models import Character
from characters.printing.showing import show_printed
from characters.printing.views import print_page
from characters.showing import ShownCard
from encounters.state.table import Table
from rules.engine.secrecy import reads_all, sees


@campaign_view("member", "GET")
def cards(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Lay out for printing each card that the member can read.

    Extras share a card for as long as theirs look alike. A player's count leaves out those that they cannot read.
    """
    table = Table.of(member, encounter_id)
    reader, cast = reader_of(member), table.cast()
    prefetch_related_objects([row.character for row in table.figures.values()], "controller__user")
    alike: defaultdict[bytes | str, list[ShownCard]] = defaultdict(list)
    for figure_id, row in table.figures.items():
        if sees(reader, cast, figure_id) and reads_all(reader, cast, [figure_id]):
            card, is_extra = show_printed(member, row.character), row.character.role == Character.Role.EXTRA
            alike[msgspec.json.encode(card) if is_extra else figure_id].append(card)
    shown = (replace(group[0], count=len(group)) for group in alike.values())
    return print_page(request, table.encounter.name, table.encounter.get_absolute_url(), shown)
