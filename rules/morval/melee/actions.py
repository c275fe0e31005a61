"""Fighting, closing in and breaking off."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from msgspec.structs import replace

from rules.engine import needs
from rules.engine.actions import Choice, Due, group_neighbours
from rules.engine.explain import signed
from rules.engine.fields import Field, Option, Pick, Picks, Toggle, Values, figure_options, options
from rules.engine.needs import CONTACT, Needs
from rules.morval.action import FigureAction
from rules.morval.chapter import DueOrder
from rules.morval.figure.aiming import is_measured, off_board_field, reach_options
from rules.morval.figure.arms import CHARGES, in_hand
from rules.morval.figure.condition import is_helpless, why_helpless
from rules.morval.figure.engagement import (
    MAX_FOES_AGAINST_ONE,
    LineUp,
    disengage,
    engage,
    engagements,
    line_up,
    meets_afresh,
)
from rules.morval.measuring.distances import has_charged, in_contact
from rules.morval.melee.round import FIRST_ROUND_ONLY, FOUGHT, Round
from rules.morval.state.status import MeleeAim
from rules.morval.terms import ROUNDS_A_MOVE, Figure, Play, Scene
from rules.refusal import Refusal
from rules.tactics.surprise import surprise

AIMS = {"strike": "Strike", "stun": "Stun", "dodge": "Dodge"}
OUT_OF_REACH = "No foe in sight is within reach. On the board, drag this figure onto one."
NOT_FIRST = (
    "Charges and surprise count only in the first round of an engagement, "
    "and against the same foe only after a whole move out of contact."
)
SURPRISES = ("full_surprise", "half_surprise")
EXCLUSIVE = (CHARGES, SURPRISES)
FIGHTING_ON = Needs()
ATTACKING = Needs(("attack",))
A_ROUND = Needs(action=FOUGHT)


class Melee(FigureAction, frozen=True, kw_only=True):
    """The base of the actions that choose a fight. An aim or circumstances left as None stay as last declared."""

    rule: ClassVar[str] = "melee"
    aimed_by: ClassVar[str] = "targets"

    targets: tuple[str, ...]
    allies: tuple[str, ...] = ()
    aim: MeleeAim | None = None
    circumstances: tuple[str, ...] | None = None
    their_aim: MeleeAim | None = None
    their_circumstances: tuple[str, ...] | None = None
    any_weapon_stuns: bool = False

    @property
    def actors(self) -> Sequence[str]:
        return (self.actor, *self.allies)

    @classmethod
    def requirements(cls, scene: Scene, actor: Figure) -> Needs:
        """Ask nothing of a figure that is already in melee, since it always fights back."""
        return FIGHTING_ON if actor.stance.foes else ATTACKING

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        """Refuse a figure that has spent its action on anything but a first round."""
        if actor.stance.foes or actor.stance.acted == FOUGHT:
            return ""
        return cls.gate.why_not(A_ROUND, scene, actor)

    def also_requires(self, scene: Scene) -> Needs | None:
        return ATTACKING if set(self.targets) - set(scene[self.actor].stance.foes) else None

    def aims(self, scene: Scene) -> Iterator[needs.Aim]:
        for target in self.targets:
            for figure_id in self.actors:
                yield needs.Aim("targets", CONTACT, figure=target, by=figure_id)

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        living = [other for other in scene.figures.values() if other.id != actor.id and other.status.harm != "dead"]
        friends = [each for each in living if scene.are_friendly(actor.side, each.side)]
        at_peace = {each.id for each in friends}.difference(actor.stance.foes)
        foes = [other for other in living if other.id not in at_peace]
        yield Toggle("friends_too", "Allow a friend as the target", not scene.in_encounter, section="More")
        yield from off_board_field(scene, actor)
        measured = is_measured(scene, actor, values)
        shown = reach_options(scene, actor, living if values["friends_too"] else foes, CONTACT, values)
        touching = tuple(each.id for each in foes if actor.may_heed(each) and in_contact(scene, actor, each))
        # Only those in sight count, or the hint's absence would tell of a lurker.
        alone = measured and all(each.why_not or scene[each.value].hidden for each in shown)
        chosen = actor.stance.foes
        if not chosen and len(touching) == 1:
            chosen = touching
        yield Picks("targets", "Against", chosen, OUT_OF_REACH if alone else "", options=shown)
        yield Pick("aim", "Aim", actor.stance.aim, options=options(AIMS))
        targets: tuple[str, ...] = tuple(values["targets"] or [])
        yield _circumstances_field(scene, "circumstances", "Circumstances", actor, targets, measured=measured)
        able = [friend for friend in friends if not friend.stance.foes and not cls.why_not(scene, friend)]
        if able:
            yield Picks("allies", "Together with", (), required=False, options=figure_options(able), own=True)
        if len(targets) == 1:
            foe = scene[targets[0]]
            yield Pick(
                "their_aim", "Foe's aim", foe.stance.aim, section="More", referee_only=True, options=options(AIMS)
            )
            label, name = "Foe's circumstances", "their_circumstances"
            yield _circumstances_field(scene, name, label, foe, (actor.id,), measured=measured, section="More")
        yield Toggle("any_weapon_stuns", "Let any weapon stun", False, section="More", referee_only=True)

    @classmethod
    def share_out(cls, scene: Scene, open_to: Mapping[str, Sequence[str]]) -> dict[str, Sequence[str] | Refusal]:
        """Share the foes among several figures.

        Those in melee stay in it. Each of the others takes whoever has the fewest foes.
        """
        foes = Counter(foe for each in scene.figures.values() for foe in each.stance.foes)
        shares: dict[str, Sequence[str] | Refusal] = {}
        picked = {}
        for actor_id, targets in open_to.items():
            actor = scene[actor_id]
            target = min(targets, key=lambda foe: foes[foe])
            if set(actor.stance.foes) & set(targets):
                shares[actor.id] = actor.stance.foes
            elif actor.stance.foes:
                shares[actor.id] = Refusal(f"{actor.name} is in another melee.")
            elif foes[target] >= MAX_FOES_AGAINST_ONE:
                shares[actor.id] = Refusal(f"{actor.name} finds no room: no more than four can fight one.")
            else:
                picked[actor.id] = target
                foes[target] += 1
        return {**shares, **group_neighbours(picked, open_to)}

    @classmethod
    def together(cls, scene: Scene, commands: Sequence["Melee"]) -> list["Melee"]:
        """Join the commands against the same foe. Where aims or circumstances differ, each figure keeps its own."""
        groups: dict[tuple[str, ...], list[Melee]] = {}
        for command in commands:
            key = command.targets if len(command.targets) == 1 else (command.actor, *command.targets)
            groups.setdefault(key, []).append(command)
        joined = []
        for first, *others in groups.values():
            differing = {
                name: None
                for name in ("aim", "circumstances")
                if any(getattr(each, name) != getattr(first, name) for each in others)
            }
            joined.append(replace(first, allies=tuple(each.actor for each in others), **differing))
        return joined

    def line_up(self, scene: Scene) -> LineUp:
        return line_up(scene, self.actor, self.targets, self.allies)

    def take_places(self, play: Play) -> LineUp:
        """Lock the figures in melee, with their aims and circumstances."""
        scene, fight = play.scene, self.line_up(play.scene)
        for target_id in self.targets:
            target = scene[target_id]
            if target.status.harm == "dead":
                raise Refusal(f"{target.name} is dead.", "targets")
            if target.id != fight.lone and (state := why_helpless(target, scene.rules)):
                raise Refusal(f"{target.name} is {state}, and is struck only by a figure with no other foe.", "targets")
        engage(play, fight)
        for figure_id in fight.everyone:
            play.reveal(figure_id)
        for figure_id in (self.actor, *self.allies):
            self._declare(play, figure_id, self.aim, self.circumstances, "")
            if self.circumstances is None and (earned := _surprise_earned(play.start, figure_id, self.targets)):
                play.set_stance(figure_id, circumstances=(*play[figure_id].stance.circumstances, earned))
        for each in self.targets:
            self._declare(play, each, self.their_aim, self.their_circumstances, "their_")
        return fight

    def _declare(
        self, play: Play, figure_id: str, aim: MeleeAim | None, chosen: tuple[str, ...] | None, whose: str
    ) -> None:
        """Set one figure's aim and circumstances. `whose` is the prefix of the fields to blame in a refusal."""
        figure = play[figure_id]
        starts_stunning = aim == "stun" and figure.stance.aim != "stun"
        if starts_stunning and in_hand(figure, play.rules).stun is None and not self.any_weapon_stuns:
            weapon = in_hand(figure, play.rules).weapon.name.lower()
            raise Refusal(
                f"{figure.name}'s {weapon} is no stunning weapon, unless the referee allows it.", whose + "aim"
            )
        if aim is not None:
            play.set_stance(figure_id, aim=aim)
        if chosen is not None:
            self._check_circumstances(play.scene, figure, chosen, whose + "circumstances")
            play.set_stance(figure_id, circumstances=tuple(dict.fromkeys(chosen)))
        elif figure.stance.fresh and (charge := _charge_made(play.scene, figure)):
            play.set_stance(figure_id, circumstances=tuple(dict.fromkeys((*figure.stance.circumstances, charge))))

    def _check_circumstances(self, scene: Scene, figure: Figure, chosen: tuple[str, ...], field: str) -> None:
        """Refuse circumstances that this figure cannot claim, or that contradict each other."""
        if not set(chosen) <= scene.rules.tables["circumstances"].rows.keys():
            raise Refusal("Choose from the circumstances that are listed.", field)
        for pair in EXCLUSIVE:
            if set(pair) <= set(chosen):
                one, other = (scene.rules.modifier("circumstances", key).label for key in pair)
                raise Refusal(f"Choose {one} or {other}, not both.", field)
        if not figure.stance.fresh and set(chosen) & set(FIRST_ROUND_ONLY):
            raise Refusal(NOT_FIRST, field)
        if "mounted_charge" in chosen and not figure.status.mounted:
            raise Refusal(f"{figure.name} is not mounted.", field)
        if "foot_charge" in chosen and figure.status.mounted:
            raise Refusal(f"{figure.name} is mounted, and cannot charge on foot.", field)
        if set(chosen) & set(CHARGES) and not self.off_board and (reason := _why_no_charge(scene, figure)):
            raise Refusal(f"{figure.name} has not charged: that {reason}.", field)


def charge_for(figure: Figure) -> str:
    """Return the kind of charge that is open to the figure: mounted or on foot."""
    return "mounted_charge" if figure.status.mounted else "foot_charge"


def _charge_made(scene: Scene, figure: Figure) -> str:
    """Return the charge that the figure's path on the board has earned, if any."""
    return charge_for(figure) if has_charged(scene, figure) else ""


def _surprise_earned(scene: Scene, figure_id: str, foes: Sequence[str]) -> str:
    """Return the surprise with which a figure would begin a melee: the least that it has over any of the foes."""
    figure = scene[figure_id]
    if figure.stance.foes or not foes:
        return ""
    found = {surprise(scene, figure, scene[each]) for each in foes}
    if "" in found or set(SURPRISES) & set(figure.stance.circumstances) or not meets_afresh(scene, figure, foes):
        return ""
    return "half_surprise" if "half" in found else "full_surprise"


def _why_no_charge(scene: Scene, figure: Figure) -> str:
    """Say why the board rules out a charge, if it does."""
    declared = charge_for(figure) in figure.stance.circumstances
    if not (scene.board and figure.at) or declared or has_charged(scene, figure):
        return ""
    return f"needs a straight run of {scene.rules.number('board', 'charge')}″ into contact"


def _circumstances_field(
    scene: Scene, name: str, label: str, figure: Figure, foes: Sequence[str], *, measured: bool, section: str = ""
) -> Picks:
    """Ask for one figure's circumstances, with any charge or surprise that it has earned already ticked."""
    charge, chosen = charge_for(figure), figure.stance.circumstances
    first_round = figure.stance.fresh or meets_afresh(scene, figure, foes)
    if first_round and _charge_made(scene, figure) and charge not in chosen:
        chosen = (*chosen, charge)
    # Only in contact, or choosing a target would tell whether it has noticed.
    is_beside = all(not scene.board or in_contact(scene, figure, scene[each]) for each in foes)
    if name == "circumstances" and is_beside and (earned := _surprise_earned(scene, figure.id, foes)):
        chosen = (*chosen, earned)
    shown = tuple(
        Option(key, f"{row.label} {signed(row.value)}")
        for key, row in scene.rules.tables["circumstances"].rows.items()
        if key not in CHARGES or (key == charge and not (measured and _why_no_charge(scene, figure)))
    )
    return Picks(name, label, chosen, section=section, referee_only=bool(section), required=False, options=shown)


class Fight(Melee, frozen=True, kw_only=True):
    """Fight one round of melee."""

    key: ClassVar[str] = "fight"
    label: ClassVar[str] = "Fight"
    shown_as: ClassVar[str] = "blow"

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        reason = super().other_reason(scene, actor)
        if not reason and actor.stance.rounds >= ROUNDS_A_MOVE:
            return f"{actor.name} has fought both rounds of this move."
        return reason

    @classmethod
    def together(cls, scene: Scene, commands: Sequence[Melee]) -> list[Melee]:
        """Join the commands so that each melee is thrown once, though figures on both sides call for the round."""
        once: list[Melee] = []
        for command in super().together(scene, commands):
            if not any(set(command.actors) & set(other.targets) and other.actor in command.targets for other in once):
                once.append(command)
        return once

    def decided_among(self, scene: Scene) -> set[str]:
        """Return those whom the command names, and all who are locked in melee with them at any remove."""
        found: set[str] = set()
        new = {self.actor, *self.allies, *self.targets}
        while new:
            found |= new
            new = {foe for each in new for foe in scene[each].stance.foes} - found
        return found

    def occasion(self, scene: Scene) -> str:
        return f"move {scene.move}, round {self.line_up(scene).round(scene)}"

    def summary(self, scene: Scene) -> str:
        fight = self.line_up(scene)
        return f"Round {fight.round(scene)}: {fight.describe(scene)}"

    def resolve(self, play: Play) -> None:
        Round(play, self.take_places(play), self.actor, {self.actor: self.free}).resolve()

    def take_places(self, play: Play) -> LineUp:
        for figure_id in self.line_up(play.scene).everyone:
            figure = play[figure_id]
            if figure.stance.rounds >= ROUNDS_A_MOVE and not is_helpless(figure, play.rules):
                raise Refusal(f"{figure.name} has fought both rounds of this move.", "targets")
        return super().take_places(play)


class Engage(Melee, frozen=True, kw_only=True):
    """Join a fight, or declare an aim in one, and leave the throw until everyone is in."""

    key: ClassVar[str] = "engage"
    label: ClassVar[str] = "Close in or change aim"
    group: ClassVar[str] = "Melee"
    verb: ClassVar[str] = "Declare"
    throws: ClassVar[bool] = False

    def summary(self, scene: Scene) -> str:
        return self.line_up(scene).describe(scene)

    def resolve(self, play: Play) -> None:
        closing = set(self.targets) - set(play[self.actor].stance.foes)
        self.take_places(play)
        foes = {f"foe{index}": play[each] for index, each in enumerate(self.targets)}
        names = ", ".join(f"{{{slot}}}" for slot in foes)
        actor = play[self.actor]
        verb = "closes with" if closing else "faces"
        play.tell(f"{{who}} {verb} {names}, meaning to {actor.stance.aim}", who=actor, **foes)
        for ally in self.allies:
            play.say("{who} joins in", who=play[ally])


class BreakOff(FigureAction, frozen=True, kw_only=True):
    """Leave a melee."""

    key: ClassVar[str] = "break_off"
    label: ClassVar[str] = "Break off"
    rule: ClassVar[str] = "melee"
    group: ClassVar[str] = "Melee"
    verb: ClassVar[str] = "Break off"
    throws: ClassVar[bool] = False
    requires: ClassVar[Needs] = Needs(("move",))

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        return "" if actor.stance.foes else f"{actor.name} is not in melee."

    def resolve(self, play: Play) -> None:
        disengage(play, self.actor)
        play.set_stance(self.actor, moved=True)
        play.tell("{who} breaks off", who=play[self.actor])


def rounds_due(scene: Scene) -> Iterator[Due]:
    """Yield the next round of each melee that has one left in this move."""
    for fight in engagements(scene):
        if (number := fight.round(scene)) <= ROUNDS_A_MOVE:
            command = Fight(actor=fight.group[0], targets=(fight.lone,))
            yield Due(
                f"melee:{fight.lone}:{number}",
                f"Round {number}: {fight.describe(scene)}",
                fight.everyone,
                (Choice("Throw", command),),
                owners=fight.everyone,
                order=DueOrder.MELEE + number,
            )
