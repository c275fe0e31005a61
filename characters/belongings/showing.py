from typing import Any

from campaigns.models import Member
from characters.belongings.forms import KitForm, PurseForm
from characters.models import Character


def belongings(viewer: Member, character: Character) -> dict[str, Any]:
    """The context of belongings/panels.html."""
    ruleset = viewer.campaign.ruleset
    return {
        "kit": character.read_kit().items(),
        "purse": ruleset.money(character.coins),
        "kit_form": KitForm(),
        "purse_form": PurseForm(ruleset),
    }
