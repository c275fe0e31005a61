"""Which changes to a persona its player may make unasked."""

from rules.mythus.cards.editing import PEACEFUL, card_fields
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.status import Figure
from rules.mythus.tables import AREAS

ARMS = frozenset({"usual_weapons", "armour", "own_worn"})  # these count only while the item is in the kit
# Bought with STEEP, whose budget every card is held to. To drop one would give its cost back.
LEARNT = frozenset({"katas", "designs", *(f"techniques_{area}" for area in AREAS)})


def needs_approval(before: Figure, after: Figure, rules: Rulebook) -> bool:
    """Return whether the card has gained something that the rules have not charged for."""
    old, new = ({field.name: field.default for field in card_fields(each.card, rules)} for each in (before, after))
    changed = {name for name in old.keys() | new.keys() if old.get(name) != new.get(name)} - PEACEFUL - ARMS
    changed -= {name for name in LEARNT if set(old.get(name, ())) <= set(new.get(name, ()))}
    changed.discard("assumed")  # it changes nothing that the ticks do not show
    if after.card.averaged_armour is None:  # as when armour is put on or taken off
        changed.discard("averaged_armour")
    return bool(changed)
