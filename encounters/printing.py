"""An encounter's cards on paper."""

import json
from collections import defaultdict
from uuid import UUID

from django.http import HttpRequest, HttpResponse

from campaigns.access import campaign_view
from campaigns.log.reading import reader_of
from campaigns.log.story import reads_all, sees
from campaigns.models import Member
from characters.models import Character
from characters.printing.views import print_page, printed
from encounters.table import Table


@campaign_view("member", "GET")
def cards(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Extras share a card for as long as theirs are alike. A player's count leaves out those that they cannot read."""
    table = Table.of(member, encounter_id)
    reader, cast = reader_of(member), table.cast()
    alike: defaultdict[object, list[Character]] = defaultdict(list)
    for each, row in table.figures.items():
        if sees(reader, cast, each) and reads_all(reader, cast, [each]):
            who = row.character
            is_extra = who.role == Character.Role.EXTRA
            alike[(str(who), json.dumps(who.pattern.card, sort_keys=True)) if is_extra else each].append(who)
    shown = (printed(member, group[0], len(group)) for group in alike.values())
    return print_page(request, table.encounter.name, table.encounter.get_absolute_url(), shown)
