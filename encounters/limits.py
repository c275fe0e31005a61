"""How much an adventure holds."""

from encounters.access import boards_of, campaign_places
from encounters.models import Adventure
from rules.refusal import Refusal

MAX_BOARDS = 20
MAX_PLACES = 500


def check_room_for_board(adventure: Adventure, field: str | None = None, *, more: int = 1) -> None:
    if boards_of(adventure).count() + more > MAX_BOARDS:
        raise Refusal(f"An adventure holds no more than {MAX_BOARDS} boards, and {adventure} is full.", field)


def check_room_for_places(adventure: Adventure, more: int) -> None:
    held = campaign_places(adventure.campaign).filter(encounter__adventure=adventure.pk).count()
    if held + more > MAX_PLACES:
        raise Refusal(f"An adventure holds no more than {MAX_PLACES} places, and {adventure} would have {held + more}.")
