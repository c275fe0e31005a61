"""Changing what is in hand, mounting and dismounting."""

from collections.abc import Iterator
from typing import ClassVar

from rules.engine.explain import listed
from rules.engine.fields import Field, Pick, Toggle, Values, options
from rules.engine.needs import Ability, Needs
from rules.morval.action import FigureAction
from rules.morval.figure.arms import in_hand, set_mounted, weapon_for, weapons_to_hand, wield
from rules.morval.figure.hands import WEAPON, has_shield, launchers, light_in_hand, take_in_hand, thing_made_ready
from rules.morval.terms import Figure, Play, Scene
from rules.refusal import Refusal


class Equip(FigureAction, frozen=True, kw_only=True):
    """Change weapon, take something else in hand, mount or dismount."""

    key: ClassVar[str] = "equip"
    label: ClassVar[str] = "Change weapon or mount"
    rule: ClassVar[str] = "melee"
    group: ClassVar[str] = "Melee"
    verb: ClassVar[str] = "Change"
    throws: ClassVar[bool] = False
    edits: ClassVar[bool] = True
    routine: ClassVar[bool] = True

    weapon: str
    ready: str | None = None  # None: as it is
    mounted: bool = False

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        names = {key: weapon_for(actor.card, key, scene.rules).weapon.name for key in _choice_of_weapons(scene, actor)}
        yield Pick("weapon", "Fights with", in_hand(actor, scene.rules).key, options=options(names))
        if len(choices := _things_to_hold(scene, actor)) > 1:
            help = "It is what Disarm or deep water takes. Fighting or shooting changes it by itself."
            yield Pick("ready", "In hand", thing_made_ready(actor, scene.rules), help, options=options(choices))
        yield Toggle("mounted", "Mounted", actor.status.mounted)

    def also_requires(self, scene: Scene) -> Needs:
        """Ask only for the abilities that the chosen changes need.

        Mounting or dismounting can be a way of getting away, so it needs no calm.
        """
        actor = scene[self.actor]
        abilities: list[Ability] = []
        if self.weapon != in_hand(actor, scene.rules).key or self._changes_hands(scene):
            abilities.append("work")
        if self.mounted != actor.status.mounted:
            abilities.append("hands")
        return Needs(tuple(abilities))

    def _changes_hands(self, scene: Scene) -> bool:
        return self.ready not in (None, thing_made_ready(scene[self.actor], scene.rules))

    def resolve(self, play: Play) -> None:
        actor, deeds = play[self.actor], []
        if self.weapon not in _choice_of_weapons(play.scene, actor):
            raise Refusal(f"{actor.name} has no such weapon in the kit.", "weapon")
        changes_hands = self._changes_hands(play.scene)
        if self.weapon != in_hand(actor, play.rules).key:
            wield(play, actor.id, self.weapon)
            deeds.append("now fights with {weapon}")
        if self.ready and changes_hands:
            self._take_up(play, self.ready)
            deeds.append("takes up the {weapon}" if self.ready == WEAPON else "takes up the {thing}")
        if self.mounted != actor.status.mounted:
            set_mounted(play, actor.id, self.mounted)
            deeds.append("mounts" if self.mounted else "dismounts")
        if not deeds:
            raise Refusal("Choose another weapon or thing to hold, or mount or dismount.")
        weapon = in_hand(play[actor.id], play.rules).weapon.name.lower()
        play.tell("{who} " + listed(deeds), who=actor, weapon=weapon, thing=(self.ready or "").lower())

    def _take_up(self, play: Play, ready: str) -> None:
        actor = play[self.actor]
        if ready not in _things_to_hold(play.scene, actor):
            raise Refusal(f"{actor.name} has no such thing in the kit.", "ready")
        take_in_hand(play, actor.id, ready)
        if thing_made_ready(play[actor.id], play.rules) != ready:
            raise Refusal(f"{actor.name} is in melee, and has no hand free for that.", "ready")


def _choice_of_weapons(scene: Scene, actor: Figure) -> list[str]:
    return list(dict.fromkeys([in_hand(actor, scene.rules).key, *weapons_to_hand(actor, scene.rules)]))


def _things_to_hold(scene: Scene, actor: Figure) -> dict[str, str]:
    """Return the label of each thing that the figure could make ready."""
    found = {WEAPON: "Weapon and shield" if has_shield(actor) else "Weapon"}
    found |= {name: name for name in launchers(actor, scene.rules)}
    if light_in_hand(actor):
        found[actor.status.holding] = f"Weapon and {actor.status.holding.lower()}"
    return found
