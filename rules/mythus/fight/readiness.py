"""What a figure has in hand and on its back, and how it answers a hit."""

from collections.abc import Iterator
from typing import ClassVar

from rules.engine.explain import listed
from rules.engine.fields import Field, Option, Pick, Picks, Toggle, Values, options
from rules.engine.needs import Needs
from rules.mythus.action import DECIDING, FigureAction
from rules.mythus.figure.armour import check_outfit, dress, pieces, worn
from rules.mythus.state.status import BARE_HANDS, Figure, Guard, Play, Scene
from rules.mythus.turn.hands import in_hand, take_in_hand, wieldable
from rules.refusal import Refusal
from rules.text.sorting import alphabetical

GUARDS = {
    "spare": "With attacks that the plan leaves over",
    "always": "Whenever possible, giving up planned attacks",
    "never": "Never",
}


class Equip(FigureAction, frozen=True, kw_only=True):
    """Change the weapon in hand, or the armour that is worn."""

    key: ClassVar[str] = "equip"
    label: ClassVar[str] = "Wield or wear"
    rule: ClassVar[str] = "armour"
    group: ClassVar[str] = "Fighting"
    verb: ClassVar[str] = "Change"
    throws: ClassVar[bool] = False
    edits: ClassVar[bool] = True
    requires: ClassVar[Needs] = Needs(("hands",))
    routine: ClassVar[bool] = True

    wielding: str | None = None
    wearing: tuple[str, ...] | None = None

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        rules = scene.rules
        held = in_hand(actor, rules) or BARE_HANDS
        yield Pick(
            "wielding",
            "In hand",
            held,
            "It parries, and is the default attack.",
            options=options(wieldable(actor, rules)),
        )
        items = [item for item in sorted(actor.kit, key=alphabetical) if actor.kit[item]]
        if owned := pieces(items, actor.card, rules):
            yield Picks(
                "wearing",
                "Worn",
                tuple(piece.name for piece in worn(actor, rules)),
                referee_only=scene.in_encounter,
                required=False,
                options=tuple(Option(piece.name, piece.name) for piece in owned),
            )

    def resolve(self, play: Play) -> None:
        actor, rules = play[self.actor], play.rules
        if self.wearing is not None and set(self.wearing) != {piece.name for piece in worn(actor, rules)}:
            outfit = pieces((item for item in self.wearing if actor.kit.get(item)), actor.card, rules)
            if len(outfit) < len(self.wearing):
                raise Refusal("Only armour that is in the kit can be worn.", "wearing")
            check_outfit(outfit, actor.card, rules, "wearing")
            dress(play, self.actor, self.wearing)
            play.say("{who} now wears {armour}", who=actor, armour=listed(list(self.wearing)) or "no armour")
        if self.wielding is not None:
            if self.wielding not in wieldable(actor, rules):
                raise Refusal("That weapon is not to hand.", "wielding")
            if self.wielding != (in_hand(actor, rules) or BARE_HANDS):
                play.set_stance(self.actor, usual=())
            take_in_hand(play, self.actor, self.wielding)
        item = in_hand(play[self.actor], rules)
        play.tell("{who} stands ready with {item}", who=actor, item=item or "bare hands")


class Defend(FigureAction, frozen=True, kw_only=True):
    """Give standing orders for parrying, so that an attack needs no prompt and has exact odds."""

    key: ClassVar[str] = "defend"
    label: ClassVar[str] = "How to defend"
    rule: ClassVar[str] = "parrying"
    group: ClassVar[str] = "Fighting"
    verb: ClassVar[str] = "Set"
    throws: ClassVar[bool] = False
    edits: ClassVar[bool] = True
    requires: ClassVar[Needs] = DECIDING
    routine: ClassVar[bool] = True

    guard: Guard = "spare"
    wards: bool = False

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield Pick("guard", "Parry or block", actor.status.guard, options=options(GUARDS))
        yield Toggle("wards", "Spend 1 Joss to move an Ultra- or Super-Vital hit one location down", actor.status.wards)

    def resolve(self, play: Play) -> None:
        actor = play[self.actor]
        play.set_status(self.actor, guard=self.guard, wards=self.wards)
        play.tell("{who} changes guard", who=actor)
        text = "{who} parries: {when}"
        if self.wards:
            text += "; and spends Joss against the worst hits"
        play.say(text, who=actor, when=GUARDS[self.guard].lower(), gives_away=[self.actor])
