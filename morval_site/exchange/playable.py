"""Whether what was imported can be played: well-formed values must also be ones that the pages could have saved."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256

import msgspec
from django.db import DatabaseError
from django.db.models import QuerySet

from campaigns.house.services import HOUSE_RULES_ENTRY
from campaigns.journal.models import JournalPage
from campaigns.journal.services import MAX_PAGE_LENGTH
from campaigns.models import Campaign, Member, Role
from characters.amendments.approval import figure_if_approved, intent_of
from characters.amendments.intent import describe
from characters.models import Character, Proposal
from characters.plans.loading import task_of
from characters.plans.models import Plan
from characters.plans.planner import MAX_PLANS, Planner
from characters.showing import as_figure, show_character
from encounters.board.limits import MAX_BOARD_INCHES, MAX_POINTS, MIN_BOARD_INCHES, check_imported
from encounters.board.services import kind_of
from encounters.board.showing import board_regions
from encounters.effects.services import MAX_TRIGGERS
from encounters.limits import check_room_for_board, check_room_for_places
from encounters.models import Adventure, Encounter, Place, Presence, State
from encounters.play.real_dice import next_die
from encounters.play.roster import show_sides
from encounters.state.arrangement import MAX_FIGURES
from encounters.state.table import Table
from morval_site.exchange.archive import Damaged
from rules.chat_dice.notation import MAX_SIDES
from rules.interface.amending import check_answers, faults
from rules.refusal import Refusal

MAX_COORDINATE = 100 * MAX_BOARD_INCHES


@contextmanager
def catching_rule_failures(what: str) -> Iterator[None]:
    """Turn any failure of the rules on an imported value into `Damaged`.

    The rules assume values that their own forms gave them, so anything else may fail in any way.
    """
    try:
        yield
    except DatabaseError:
        raise
    except Refusal as refusal:
        raise Damaged(what, refusal.message) from None
    except Exception as error:
        raise Damaged(what, f"the rules cannot use it ({error}).") from error


def check_house_rules(campaign: Campaign, *, logged: bool = False) -> None:
    """Refuse house rules that the forms would.

    `logged` says that the campaign's log shows them being saved, perhaps before some numbers had their ranges.
    """
    if not campaign.house_rules:
        return
    with catching_rule_failures("the house rules"):
        for fault in faults(campaign.ruleset, campaign.rules):
            if not (logged and fault.form.once_unlimited):
                raise Refusal(f"{fault.form.title}: {fault.message}")


def check_card(campaign: Campaign, card: object) -> None:
    check_answers(campaign.ruleset.cards.fields(card, campaign.rules))


def check_characters(campaign: Campaign, characters: Iterable[Character]) -> None:
    """Refuse a character whose card the editor would, or that cannot be shown."""
    passed: set[bytes] = set()  # a long campaign has thousands of extras with one card
    for character in characters:
        with catching_rule_failures(f"the card of “{character.name}”"):
            if character.role == Character.Role.EXTRA and (character.type is None or character.type.card is None):
                raise Refusal("an extra has no type.")
            if character.role != Character.Role.EXTRA and character.card is None:
                raise Refusal("only an extra can follow a type.")
            if character.role == Character.Role.TYPE and character.type_id:
                raise Refusal("a type cannot be made from a type.")
            card = character.read_card(campaign)
            if (digest := sha256(msgspec.json.encode(card)).digest()) not in passed:
                check_card(campaign, card)
                passed.add(digest)
            show_character(campaign, character)


def check_encounter(encounter: Encounter) -> None:
    """Refuse an encounter whose sides, figures, board or waiting dice could not have come about in play."""
    with catching_rule_failures(f"the encounter “{encounter}”"):
        sides = encounter.sides.all()
        if encounter.figures.exclude(side__in=sides).exists():
            raise Refusal("a figure is on a side of another encounter.")
        if encounter.figures.filter(character__role=Character.Role.TYPE).exists():
            raise Refusal("a type cannot be a figure.")
        if encounter.triggers.filter(deleted=False).count() > MAX_TRIGGERS:
            raise Refusal(f"it has more than {MAX_TRIGGERS:,} triggers.")
        if encounter.adventure_id is None and encounter.places.exists():
            raise Refusal("it has places, but is in no adventure.")
        if encounter.state == State.BETWEEN:  # opening its table would seat newcomers
            if sides.filter(removed=False).count() != 2:
                raise Refusal("it must have two sides.")
        elif encounter.figures.filter(presence=Presence.PRESENT).count() > MAX_FIGURES:
            raise Refusal(f"it has more than {MAX_FIGURES} figures.")
        else:
            _check_table(Table(encounter))
        if any(not 1 <= next_die(each).sides <= MAX_SIDES for each in encounter.unfinished_throws.all()):
            raise Refusal(f"a die has no more than {MAX_SIDES} sides.")


def _check_table(table: Table) -> None:
    board = table.board
    if not MIN_BOARD_INCHES <= min(board.width, board.height) <= max(board.width, board.height) <= MAX_BOARD_INCHES:
        raise Refusal(f"its board must measure from {MIN_BOARD_INCHES} to {MAX_BOARD_INCHES} inches.")
    check_imported(board)
    for feature in board.features:
        min_points = {"spot": 1, "area": 3}.get(feature.shape, 2)
        if (
            feature.shape not in kind_of(table, feature.kind).shapes
            or not min_points <= len(feature.points) <= MAX_POINTS
        ):
            raise Refusal(f"a drawing of a {feature.kind} has the wrong shape.")
    positions = [row.at for row in table.rows.values() if row.at]
    if any(abs(inches) > MAX_COORDINATE for position in positions for inches in position):
        raise Refusal("a figure is far off the board.")
    if any(figure.side not in table.scene.sides for figure in table.scene.figures.values()):
        raise Refusal("a figure is on a side that was removed.")
    if table.encounter.under_way:
        table.ruleset.play.dues(table.scene)
        referee = Member(campaign=table.encounter.campaign, role=Role.REFEREE)
        list(show_sides(referee, table))
        for region in board_regions(referee, table).values():
            str(region)


def check_campaign(campaign: Campaign) -> None:
    """Run every check on a whole campaign."""
    saved = {"store": "campaign", "field": "house_rules", "after": campaign.house_rules}
    latest = (
        campaign.entries.filter(kind=HOUSE_RULES_ENTRY.key).order_by("-id").values_list("changes", flat=True).first()
    )
    check_house_rules(campaign, logged=any(saved.items() <= change.items() for change in latest or ()))
    check_calendar(campaign)
    check_people(campaign, campaign.characters.all())
    for encounter in campaign.encounters.iterator(20):
        check_encounter(encounter)
    for adventure in campaign.adventures.all():
        check_adventure(adventure)


def check_adventure(adventure: Adventure) -> None:
    """Refuse an adventure that is larger than the pages allow, or has a place that they could not have saved."""
    with catching_rule_failures(f"the adventure “{adventure}”"):
        check_room_for_board(adventure, more=0)
        check_room_for_places(adventure, 0)
        if adventure.boards.filter(state=State.BETWEEN).exists():
            raise Refusal("the standing table cannot be one of its boards.")
        places = Place.objects.filter(encounter__adventure=adventure)
        if places.exclude(leads_to=None).exclude(leads_to__encounter__adventure=adventure).exists():
            raise Refusal("an exit leads out of it.")
        for place in places.iterator(100):
            if max(len(place.read_aloud), len(place.notes)) > MAX_PAGE_LENGTH:
                raise Refusal(f"a text of {place} is longer than {MAX_PAGE_LENGTH:,} characters.")
            points = [*place.outline, *filter(None, [place.pin])]
            if len(place.outline) in (1, 2) or any(abs(inches) > MAX_COORDINATE for each in points for inches in each):
                raise Refusal(f"{place} is not properly drawn on its board.")


def check_calendar(campaign: Campaign) -> None:
    with catching_rule_failures("the calendar"):
        if min(month.days for month in campaign.calendar.months) < 1:
            raise Refusal("a month has no days.")
        campaign.calendar.words(campaign.hour)


def check_people(campaign: Campaign, characters: QuerySet[Character]) -> None:
    """Check these characters, and every change to a card that waits for the referee."""
    characters = characters.select_related("type", "party", "controller__user")
    check_characters(campaign, characters.prefetch_related("items", "type__items").iterator(500))
    if characters.exclude(engaged_in=None).exclude(engaged_in__in=campaign.encounters.values("pk")).exists():
        raise Damaged("the table character", "someone is in an encounter that is not in the file.")
    waiting = Proposal.objects.filter(character__campaign=campaign, state=Proposal.State.WAITING)
    for proposal in waiting.select_related("character__party").prefetch_related("character__items"):
        with catching_rule_failures(str(proposal)):
            figure = as_figure(campaign, proposal.character)
            amendment = intent_of(campaign, figure, proposal)
            describe(campaign, figure, None, amendment)
            with suppress(Refusal):  # one that no longer fits its card can still be declined
                figure_if_approved(campaign, figure, proposal, amendment)
    check_plans(campaign, characters)


def check_plans(campaign: Campaign, characters: QuerySet[Character]) -> None:
    """Refuse a plan that could not be carried out or shown. One that is merely impossible will say so itself."""
    plans = Plan.objects.filter(character__in=characters).select_related("character")
    for plan in plans.iterator(500):
        with catching_rule_failures(str(plan)):
            task = task_of(campaign, plan)
            if task.done > (task.terms.hours if task.terms else 0) or task.credited > task.done:
                raise Refusal("more of it is done than there is to do.")
            if task.face is not None and task.activity.die:
                task.activity.die.read(task.face)
    with catching_rule_failures("the plans"):
        planning = characters.filter(pk__in=plans.filter(state__in=Plan.OPEN).values("character"))
        planner = Planner(campaign, list(planning))
        for character in planner.characters:
            if len(planner.queue(character)) > 10 * MAX_PLANS:  # undo can bring some back beyond the limit
                raise Refusal(f"{character} has too many.")
            planner.forecast(character)


def check_page(page: JournalPage) -> None:
    if len(page.text) > 2 * MAX_PAGE_LENGTH:  # a player's full page, with the referee's secret passages besides
        raise Damaged(f"the page “{page}”", f"it is longer than {2 * MAX_PAGE_LENGTH:,} characters.")
