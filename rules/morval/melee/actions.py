"""Fighting, closing in and breaking off."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from msgspec.structs import replace

from rules.actions import Choice, Due, in_runs
from rules.explain import signed
from rules.fields import Field, Option, Pick, Picks, Toggle, Values, figure_options, options
from rules.morval.action import FigureAction
from rules.morval.arms import CHARGES, in_hand
from rules.morval.board.measuring import in_contact, measures, out_of_reach, overrule_field
from rules.morval.condition import cannot_act, helpless, prevented
from rules.morval.engagement import MOST_AGAINST_ONE, ROUNDS_A_MOVE, LineUp, disengage, engage, engagements, line_up
from rules.morval.melee.round import FIRST_ROUND_ONLY, Round
from rules.morval.state.status import Aim
from rules.morval.terms import Figure, Play, Scene
from rules.refusal import Refusal

AIMS = {"strike": "Strike", "stun": "Stun", "dodge": "Dodge"}
OUT_OF_REACH = "No foe in sight is within reach. On the board, drag this figure onto one."
EXCLUSIVE = (CHARGES, ("full_surprise", "half_surprise"))


class Melee(FigureAction, frozen=True, kw_only=True):
    """Choosing a fight. An aim or circumstances left as None stay as each figure last declared them."""

    rule: ClassVar[str] = "melee"
    aimed_by: ClassVar[str] = "targets"
    self_contained: ClassVar[bool] = True

    targets: tuple[str, ...]
    allies: tuple[str, ...] = ()
    aim: Aim | None = None
    circumstances: tuple[str, ...] | None = None
    their_aim: Aim | None = None
    their_circumstances: tuple[str, ...] | None = None
    any_weapon_stuns: bool = False
    off_board: bool = False

    @property
    def actors(self) -> Sequence[str]:
        return (self.actor, *self.allies)

    @classmethod
    def why_not(cls, scene: Scene, actor: Figure) -> str:
        if actor.stance.foes:
            return prevented(actor, scene.rules)
        if actor.stance.acted == "fought":
            return prevented(actor, scene.rules, "attack")
        return cannot_act(scene, actor, "attack")

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        living = [each for each in scene.figures.values() if each.id != actor.id and each.status.harm != "dead"]
        friends = [each for each in living if scene.friendly(actor.side, each.side)]
        foes = [each for each in living if each not in friends or each.id in actor.stance.foes]
        yield Toggle("friends_too", "Allow a friend as the target", not scene.in_encounter, section="More")
        yield from overrule_field(scene, actor)
        measured = measures(scene, actor, values)
        shown = tuple(
            Option(each.id, each.name, _too_far(scene, actor, each) if measured else "", each.id)
            for each in (living if values["friends_too"] else foes)
        )
        shown = tuple(sorted(shown, key=lambda each: bool(each.why_not)))
        touching = tuple(each.id for each in foes if not each.hidden and in_contact(scene, actor, each))
        # Only those in sight count, or the hint's absence would tell of a lurker.
        alone = measured and all(each.why_not or scene[each.value].hidden for each in shown)
        chosen = actor.stance.foes or (touching if len(touching) == 1 else ())
        yield Picks("targets", "Against", chosen, OUT_OF_REACH if alone else "", options=shown)
        yield Pick("aim", "Aim", actor.stance.aim, options=options(AIMS))
        yield _circumstances(scene, "circumstances", "Circumstances", actor)
        able = [each for each in friends if not cls.why_not(scene, each) and not each.stance.foes]
        if able:
            yield Picks("allies", "Together with", (), required=False, options=figure_options(able), own=True)
        targets: tuple[str, ...] = tuple(values["targets"] or [])
        if len(targets) == 1:
            foe = scene[targets[0]]
            yield Pick("their_aim", "Foe's aim", foe.stance.aim, "", "More", True, options=options(AIMS))
            yield _circumstances(scene, "their_circumstances", "Foe's circumstances", foe, "More")
        yield Toggle("any_weapon_stuns", "Let any weapon stun", False, section="More", referee_only=True)

    @classmethod
    def share_out(cls, scene: Scene, open_to: Mapping[str, Sequence[str]]) -> dict[str, Sequence[str] | Refusal]:
        """Those in melee stay in it. Each of the others takes whoever has the fewest foes."""
        foes = Counter(foe for each in scene.figures.values() for foe in each.stance.foes)
        shares: dict[str, Sequence[str] | Refusal] = {}
        picked = {}
        for actor in map(scene.__getitem__, open_to):
            target = min(open_to[actor.id], key=foes.__getitem__)
            if set(actor.stance.foes) & set(open_to[actor.id]):
                shares[actor.id] = actor.stance.foes
            elif actor.stance.foes:
                shares[actor.id] = Refusal(f"{actor.name} is in another melee.")
            elif foes[target] >= MOST_AGAINST_ONE:
                shares[actor.id] = Refusal(f"{actor.name} finds no room: no more than four can fight one.")
            else:
                picked[actor.id] = target
                foes[target] += 1
        return {**shares, **in_runs(picked, open_to)}

    @classmethod
    def together(cls, scene: Scene, commands: Sequence["Melee"]) -> list["Melee"]:
        """Those with the same foe are one group. Where their aims or circumstances differ, each keeps its own."""
        groups: dict[tuple[str, ...], list[Melee]] = {}
        for each in commands:
            groups.setdefault(each.targets if len(each.targets) == 1 else (each.actor, *each.targets), []).append(each)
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
        scene, fight = play.scene, self.line_up(play.scene)
        for ally in self.allies:
            if reason := self.why_not(scene, scene[ally]):
                raise Refusal(reason, "allies")
        if set(self.targets) - set(scene[self.actor].stance.foes) and (
            reason := prevented(scene[self.actor], scene.rules, "attack")
        ):
            raise Refusal(reason, "targets")
        for target in map(scene.__getitem__, self.targets):
            if target.status.harm == "dead":
                raise Refusal(f"{target.name} is dead.", "targets")
            if target.id != fight.lone and (state := helpless(target, scene.rules)):
                raise Refusal(f"{target.name} is {state}, and is struck only by a figure with no other foe.", "targets")
            if scene.board and not self.off_board:
                self._check_contact(scene, target)
        engage(play, fight)
        for each in fight.everyone:
            play.reveal(each)
        for each in (self.actor, *self.allies):
            self._declare(play, each, self.aim, self.circumstances, "")
        for each in self.targets:
            self._declare(play, each, self.their_aim, self.their_circumstances, "their_")
        return fight

    def _check_contact(self, scene: Scene, target: Figure) -> None:
        for each in map(scene.__getitem__, (self.actor, *self.allies)):
            if reason := _too_far(scene, each, target):
                raise Refusal(f"{each.name} must first move into contact: {target.name} is {reason}.", "targets")

    def _declare(self, play: Play, figure_id: str, aim: Aim | None, chosen: tuple[str, ...] | None, whose: str) -> None:
        figure = play[figure_id]
        held = in_hand(figure, play.rules)
        if aim == "stun" != figure.stance.aim and held.stun is None and not self.any_weapon_stuns:
            weapon = held.weapon.name.lower()
            raise Refusal(
                f"{figure.name}'s {weapon} is no stunning weapon, unless the referee allows it.", whose + "aim"
            )
        if aim is not None:
            play.set_stance(figure_id, aim=aim)
        if chosen is None:
            return
        if not set(chosen) <= play.rules.tables["circumstances"].rows.keys():
            raise Refusal("Choose from the circumstances that are listed.", whose + "circumstances")
        for pair in EXCLUSIVE:
            if set(pair) <= set(chosen):
                one, other = (play.rules.modifier("circumstances", key).label for key in pair)
                raise Refusal(f"Choose {one} or {other}, not both.", whose + "circumstances")
        if not figure.stance.fresh and set(chosen) & set(FIRST_ROUND_ONLY):
            raise Refusal(
                "Charges and surprise count only in the first round of an engagement.", whose + "circumstances"
            )
        if "mounted_charge" in chosen and not figure.status.mounted:
            raise Refusal(f"{figure.name} is not mounted.", whose + "circumstances")
        if "foot_charge" in chosen and figure.status.mounted:
            raise Refusal(f"{figure.name} is mounted, and cannot charge on foot.", whose + "circumstances")
        play.set_stance(figure_id, circumstances=tuple(dict.fromkeys(chosen)))


def _too_far(scene: Scene, figure: Figure, foe: Figure) -> str:
    """Those who are already locked together fight on, wherever the referee has put them."""
    return "" if foe.id in figure.stance.foes else out_of_reach(scene, figure, foe)


def _circumstances(scene: Scene, name: str, label: str, figure: Figure, section: str = "") -> Picks:
    rows = scene.rules.tables["circumstances"].rows
    wrong_charge = "foot_charge" if figure.status.mounted else "mounted_charge"
    shown = tuple(Option(key, f"{row.label} {signed(row.value)}") for key, row in rows.items() if key != wrong_charge)
    return Picks(name, label, figure.stance.circumstances, "", section, bool(section), False, options=shown)


class Fight(Melee, frozen=True, kw_only=True):
    key: ClassVar[str] = "fight"
    label: ClassVar[str] = "Fight"

    @classmethod
    def why_not(cls, scene: Scene, actor: Figure) -> str:
        reason = super().why_not(scene, actor)
        if not reason and actor.stance.rounds >= ROUNDS_A_MOVE:
            return f"{actor.name} has fought both rounds of this move."
        return reason

    @classmethod
    def together(cls, scene: Scene, commands: Sequence[Melee]) -> list[Melee]:
        """A melee is thrown once, though figures on both sides of it call for the round."""
        once: list[Melee] = []
        for command in super().together(scene, commands):
            if not any(set(command.actors) & set(other.targets) and other.actor in command.targets for other in once):
                once.append(command)
        return once

    def decided_among(self, scene: Scene) -> set[str]:
        """Those whom it names, and all who are locked in melee with them at any remove."""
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
        for each in map(play.__getitem__, self.line_up(play.scene).everyone):
            if each.stance.rounds >= ROUNDS_A_MOVE and not helpless(each, play.rules):
                raise Refusal(f"{each.name} has fought both rounds of this move.", "targets")
        fight = self.take_places(play)
        Round(play, fight, self.actor, {self.actor: self.free}).fight_it()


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
    key: ClassVar[str] = "break_off"
    label: ClassVar[str] = "Break off"
    rule: ClassVar[str] = "melee"
    group: ClassVar[str] = "Melee"
    verb: ClassVar[str] = "Break off"
    throws: ClassVar[bool] = False

    @classmethod
    def why_not(cls, scene: Scene, actor: Figure) -> str:
        return "" if actor.stance.foes else f"{actor.name} is not in melee."

    def resolve(self, play: Play) -> None:
        disengage(play, self.actor)
        play.set_stance(self.actor, moved=True)
        play.tell("{who} breaks off", who=play[self.actor])


def rounds_due(scene: Scene) -> Iterator[Due]:
    for fight in engagements(scene):
        if (number := fight.round(scene)) <= ROUNDS_A_MOVE:
            command = Fight(actor=fight.group[0], targets=(fight.lone,))
            yield Due(
                f"melee:{fight.lone}:{number}",
                f"Round {number}: {fight.describe(scene)}",
                fight.everyone,
                (Choice("Throw", command),),
                owners=fight.everyone,
                order=50 + number,
            )
