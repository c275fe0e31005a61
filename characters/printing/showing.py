"""A card as the printing page receives it."""

from msgspec.structs import replace

from campaigns.models import Member
from characters.access import may_read
from characters.models import Character
from characters.showing import ShownCard, show_character, show_face_up
from rules.engine.display import Stat


def show_printed(viewer: Member, character: Character) -> ShownCard:
    """Return the card for paper, with its kit and ammunition. One with tables is a full sheet, with the purse too."""
    card = replace(show_face_up(viewer, character, str(character)), url="")
    if not may_read(viewer, character):
        return card
    kit, purse = _kit_and_purse(viewer, character)
    if not card.face.tables:
        return replace(card, face=replace(card.face, rows=(*card.face.rows, kit)))
    face = show_character(viewer.campaign, character).face
    return replace(card, face=replace(face, rows=(*face.rows, kit, purse)))


def _kit_and_purse(viewer: Member, character: Character) -> tuple[Stat, Stat]:
    kit = ", ".join(f"{name} × {count}" if count > 1 else name for name, count in character.read_kit().items())
    return Stat("Kit", kit or "nothing"), Stat("Purse", viewer.campaign.ruleset.money(character.pattern.coins))
