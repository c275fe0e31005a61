"""One try at a spell: the checks before it, the payment and the casting throw."""

from collections.abc import Iterable

from rules.engine.explain import Modifier, Verdict, count
from rules.morval.figure.condition import penalties
from rules.morval.figure.gate import GATE
from rules.morval.magic.active_spells import next_serial
from rules.morval.magic.command import CastCommand
from rules.morval.magic.repertoire import mpu_left, spend_mpu, why_cannot_cast_unaided, why_cannot_pay
from rules.morval.measuring.areas import figures_caught
from rules.morval.rulebook import Rulebook
from rules.morval.spell import Spell
from rules.morval.state.effect import Casting
from rules.morval.terms import Figure, Play, Scene, d10
from rules.refusal import Refusal

WORKS = Verdict("works", "the spell works", success=True)
FAILS = Verdict("fails", "the spell fails")
MYLES_A_STEP = 100


def why_immune(figure: Figure, rules: Rulebook, spell: Spell) -> str:
    """Say why the spell could do nothing to this figure, where anyone can see that."""
    if figure.status.harm == "dead" and spell.effect != "detect_magic":
        return f"{figure.name} is dead"
    condition = rules.conditions.get(spell.condition)
    voiceless = figure.card.nature in ("beast", "steed") and not figure.card.speaks
    if voiceless and condition and condition.forbids == ("speak",):
        return f"{figure.name} is dumb by nature"
    return ""


def may_waive_sr(rules: Rulebook, spell: Spell) -> bool:
    """Whether a willing target may give up its SR against this spell, which is an optional rule."""
    return spell.resisted and rules.option("willing_targets") == "waive"


def is_taken_as_willing(scene: Scene, caster: Figure, target: Figure, spell: Spell, reverse: bool) -> bool:
    """Whether the target counts as willing if nobody says: a friend does, for help or for a reversal."""
    return (spell.helpful or reverse) and scene.are_friendly(caster.side, target.side)


def can_be_warned(scene: Scene, caster: Figure, figure: Figure) -> bool:
    """Whether the caster can tell this figure to shut its eyes, as a friend who understands."""
    if figure.id == caster.id or not scene.are_friendly(caster.side, figure.side):
        return False
    understands = not GATE.forbidden(figure, scene.rules, "hear") and not GATE.unable_by_nature(figure, "parley")
    return understands and not GATE.forbidden(caster, scene.rules, "speak")


class Attempt:
    """One casting in progress. Making one refuses whatever is wrong with the command, and pays for the spell."""

    def __init__(self, play: Play, command: CastCommand) -> None:
        self.play, self.rules, self.command = play, play.rules, command
        self.caster = play[command.actor]
        self.spell = command.chosen_spell(play.scene)
        self.thing = " ".join(command.thing.split())
        self.condition = self.spell.condition
        if command.variant and self.spell.variant_condition:
            self.condition = self.spell.variant_condition
        self.artefact = command.artefact(play.scene)
        self._check_manner()
        self.aim_point = command.aim_point(play.scene)
        self.onlookers = command.onlookers
        self.targets = self._targets()
        self.mpu = command.cost(play.scene)
        self.margin = 0
        self.worked = False
        self.serial = next_serial(play.scene)
        self._pay()

    @property
    def target(self) -> Figure | None:
        """The one figure at which the spell is aimed, unless it covers an area or is cast on a thing."""
        return self.targets[0] if self.targets and self.spell.target != "figures" else None

    @property
    def name(self) -> str:
        return f"{self.spell.name} reversal" if self.command.reverse else self.spell.name

    def casting(self) -> Casting:
        """Return the record of this casting that its effects keep."""
        return Casting(self.command.spell, self.caster.id, self.mpu, self.margin, self.command.hold, self.serial)

    def figures(self, ids: Iterable[str], field: str) -> list[Figure]:
        """Return these figures, each once, refusing any that is immune."""
        found = [self.play[each] for each in dict.fromkeys(ids)]
        for figure in found:
            if reason := why_immune(figure, self.rules, self.spell):
                raise Refusal(f"{reason}.", field)
        return found

    def figures_caught(self, across: float) -> list[Figure]:
        """Return whoever the board puts in the area. Nobody is refused, since that could tell of a hidden figure."""
        assert self.aim_point
        found = figures_caught(self.play.scene, self.spell, self.caster, self.aim_point, across)
        return [each for each in found if not why_immune(each, self.rules, self.spell)]

    def row(self, table: str, key: str, field: str) -> Modifier:
        """Return a table's row as a modifier, refusing a key that the table lacks."""
        if key not in self.rules.tables[table].rows:
            raise Refusal("Choose from the list.", field)
        return self.rules.modifier(table, key)

    def modifiers(self) -> list[Modifier]:
        """Return everything that is added to the casting throw."""
        command, rules = self.command, self.rules
        found = [rules.modifier("casting", "casting")]
        if command.super_cast:
            found.append(rules.modifier("casting", "super"))
        if self.spell.resisted and self.target:
            found += self._resistance(self.target)
        steps = (command.myles or 0) // MYLES_A_STEP
        if self.spell.far and steps > 0:
            found.append(Modifier(f"{command.myles} myles", steps * rules.number("casting", "myles")))
        if self.spell.effect == "quake":
            found.append(self.row("rock", command.rock, "rock"))
        return [*found, *penalties(self.caster, rules, "spell"), *command.free]

    def throw(self, *, unnoticed: bool = False, more_to_throw: bool = False) -> bool:
        """Make the casting throw, and return whether the spell works.

        With `more_to_throw`, a success leaves the verdict to the effect's own throw.
        """
        # An unnoticed die has no owner, so that the caster's player is never asked to throw it.
        die = d10(f"casting {self.name}", None if unnoticed else self.caster.id)
        against = [self.caster.id] if unnoticed else []
        if self.spell.resisted:
            against += [each.id for each in self.targets]
        total = self.play.throw(die, *self.modifiers(), needs=1, against=against, unnoticed=unnoticed)
        self.margin = max(total, 1)
        if total >= 1 and more_to_throw:
            self.worked = True
        else:
            self.worked = self.play.settle(WORKS if total >= 1 else FAILS, lambda: (WORKS, FAILS)) == WORKS
        return self.worked

    def tell(self, text: str, /, *, outward: bool = False, **slots: object) -> None:
        """Set a headline with `{who}`, `{spell}` and `{target}` to hand.

        It is `outward` if it tells of something plain to see. Even then, only those who see the caster learn the spell.
        """
        given = {"who": self.caster, "spell": self.name, "target": self.target or self.thing, **slots}
        used = {slot: value for slot, value in given.items() if f"{{{slot}}}" in text}
        nameless = text.replace("{spell}", "a spell") if outward else ""
        self.play.tell(text, outward=nameless, **used)

    def _resistance(self, target: Figure) -> list[Modifier]:
        """Return the modifiers for the target's SR, which a willing target may waive."""
        willing = self.command.willing
        if willing is None:
            willing = is_taken_as_willing(self.play.scene, self.caster, target, self.spell, self.command.reverse)
        if willing and target.card.sr > 0 and may_waive_sr(self.rules, self.spell):
            return [Modifier("SR waived", 0)]
        return [Modifier("SR", -target.card.sr), *penalties(target, self.rules, "resistance", low_wins=True)]

    def _check_manner(self) -> None:
        """Refuse a way of casting that this spell, caster or artefact does not allow."""
        command, spell = self.command, self.spell
        for key in (self.condition, spell.backfire):
            if key and key not in self.rules.conditions:
                raise Refusal(f"{spell.name} names a condition, “{key}”, that these rules do not have.", "spell")
        if not self.artefact and (reason := why_cannot_cast_unaided(self.caster, self.rules, command.spell)):
            raise Refusal(f"{spell.name} {reason}.", "spell")
        if command.super_cast and (self.artefact or not spell.super_cast):
            what = "An artefact's spell" if self.artefact else spell.name
            raise Refusal(f"{what} cannot be super cast.", "super_cast")
        if command.reverse and not spell.reversible:
            raise Refusal(f"{spell.name} has no reversal.", "reverse")
        if command.hold and not spell.holdable:
            raise Refusal(f"{spell.name} cannot be held.", "hold")
        if command.hold and not self.caster.card.mpu_max:
            raise Refusal(f"{self.caster.name} has no MPU with which to hold a spell.", "hold")
        if spell.duration == "wind":
            self.row("wind", command.wind, "wind")
        if spell.by_amount and command.amount < 1:
            raise Refusal("It must be at least 1.", "amount")
        most = max(self.rules.number("casting", "artefact"), 1)
        if spell.by_amount and self.artefact and command.amount > most:
            raise Refusal(f"An artefact manages at most {count(most, spell.unit or 'point')}.", "amount")

    def _targets(self) -> list[Figure]:
        """Return the figures on which the spell is cast, refusing a command that lacks a target."""
        command, kind = self.command, self.spell.target
        if kind == "caster":
            return [self.caster]
        if kind == "figures" and self.aim_point:
            inside = self.figures_caught(self.spell.across) if self.spell.across else []
            return [each for each in inside if not self._is_warned(each)]
        if kind == "figures":
            return self.figures(command.targets, "targets")
        if command.figure_aimed_at(self.play.scene):
            return self.figures([command.target], "target")
        if kind == "figure":
            raise Refusal("Choose whom to cast it on.", "target")
        if kind == "either" and not self.thing:
            raise Refusal("Choose a figure, or name a thing.", "target")
        return []

    def _is_warned(self, figure: Figure) -> bool:
        is_told = self.spell.spares_warned and figure.id in self.command.warned
        return is_told and can_be_warned(self.play.scene, self.caster, figure)

    def _pay(self) -> None:
        """Spend the MPU, refusing if there are too few. An artefact costs none."""
        play, caster = self.play, self.caster
        if self.artefact:
            play.say("{who} uses {item}, for no MPU", who=caster, item=self.artefact, gives_away=[caster.id])
            return
        if reason := why_cannot_pay(caster, self.mpu):
            raise Refusal(f"Cast in this way, {self.spell.name} {reason}.", self._dearest_choice())
        spend_mpu(play, caster.id, self.mpu)
        left = mpu_left(play[caster.id])
        play.say(
            "{who} pays {mpu} MPU and has {left} left", who=caster, mpu=self.mpu, left=left, gives_away=[caster.id]
        )

    def _dearest_choice(self) -> str:
        """Return the field to change in order to afford the spell."""
        command, spell = self.command, self.spell
        choices = {
            "super_cast": command.super_cast,
            "distance": command.range(self.play.scene) > spell.inches,
            "variant": command.variant and spell.variant_cost is not None,
            "amount": spell.by_amount,
            "target": spell.other_cost is not None,
        }
        return next((field for field, chosen in choices.items() if chosen), "spell")
