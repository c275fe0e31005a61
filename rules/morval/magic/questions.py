"""What Cast asks once the spell is chosen."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from rules.engine.explain import signed
from rules.engine.fields import Field, Number, Option, Pick, Picks, Text, Toggle, Values, figure_options, options
from rules.engine.secrecy import countable
from rules.morval.figure.aiming import is_measured, off_board_field, reach_options
from rules.morval.hazards.fire import fire_factors_field
from rules.morval.hazards.obstacles import material_of, obstacle_field, obstacles_for
from rules.morval.magic.active_spells import active_spells
from rules.morval.magic.attempt import can_be_warned, is_taken_as_willing, may_waive_sr, why_immune
from rules.morval.magic.command import reach_of
from rules.morval.magic.counter import JUST_CAST, is_same_casting
from rules.morval.magic.detection import attempt_mark, lurkers
from rules.morval.magic.last_spell import last_spell_option, last_spells
from rules.morval.magic.repertoire import mpu_left
from rules.morval.measuring.areas import has_area
from rules.morval.measuring.distances import inches_between
from rules.morval.terms import Figure, Scene

_TRUTHS = {
    "detect_magic": {"yes": "There is magic", "no": "There is none"},
    "sense_life": {"yes": "Something is in the arc", "no": "Nothing is in the arc"},
    "detect_lie": {"yes": "It was a lie", "no": "It was no lie"},
}


class Questions:
    """The fields of the form for one spell.

    `values` gains each answer as its field is yielded, so later questions depend on earlier ones.
    """

    def __init__(self, scene: Scene, caster: Figure, key: str, values: Values, *, from_artefact: bool) -> None:
        self.scene, self.rules, self.caster, self.values = scene, scene.rules, caster, values
        self.key, self.spell, self.from_artefact = key, scene.rules.spells[key], from_artefact

    def __iter__(self) -> Iterator[Field]:
        spell = self.spell
        yield from off_board_field(self.scene, self.caster)
        if spell.reversible:
            yield Toggle("reverse", "Cast its reversal", False)
        yield from self._counter_fields() if spell.effect == "counter" else self._target_fields()
        if spell.variant:
            price = "" if spell.variant_cost is None or self.from_artefact else f" ({spell.variant_cost} MPU)"
            yield Toggle("variant", spell.variant + price, False)
        yield from self._particular_fields()
        yield from self._manner_fields()
        if spell.effect in _TRUTHS and not self.values.get("variant"):
            yield from self._truth_fields()

    def _target_fields(self) -> Iterator[Field]:
        """Ask on whom or what the spell is cast."""
        spell = self.spell
        if spell.target == "obstacle":
            yield from self._obstacle_fields()
            return
        if self._is_area_measured:
            yield from self._point_fields()
            yield from self._warning_fields()
            return
        if spell.target == "figures":
            label = "In the open" if spell.effect == "quake" else "Caught in it"
            yield Picks("targets", label, (), required=False, options=self._figure_options())
        elif spell.target in ("figure", "either"):
            required = spell.target == "figure"
            foes = () if self._is_kindly else self.caster.stance.foes
            blank = None if required else ""
            default = foes[0] if len(foes) == 1 else blank
            yield Pick("target", "On", default, required=required, options=self._target_options())
        if spell.effect == "sense_life":
            yield Text("thing", "Where", "", "One attempt is allowed in each place.", required=False)
        elif spell.target == "either" and not self.values["target"]:
            yield Text("thing", spell.asks or "Or on a thing", "", required=False)
        elif spell.target == "thing" or (spell.asks and not self.values.get("reverse")):
            yield Text("thing", spell.asks or "On what", "", required=False)

    def _obstacle_fields(self) -> Iterator[Field]:
        field = obstacle_field(self.scene, self.caster)
        if self.spell.effect == "crumble":
            yield from self._wood_fields(field)
            return
        if self.spell.power_on_figures is not None:
            shown = (Option("", "A door or wall"), *self._target_options()) if field.options else self._target_options()
            yield Pick("target", "On", "" if field.options else None, required=not field.options, options=shown)
            if self.values["target"] or not field.options:
                return
        yield field

    def _wood_fields(self, field: Pick) -> Iterator[Field]:
        """Ask which wooden obstacle, or other piece of wood, is to rot."""
        wooden = {each.id for each in obstacles_for(self.scene, self.caster) if material_of(self.scene, each) == "wood"}
        if field.options:
            shown = tuple(
                option if option.value in wooden else replace(option, why_not="not wood") for option in field.options
            )
            yield replace(
                field, default=field.default if field.default in wooden else "", required=False, options=shown
            )
        if not self.values.get("obstacle"):
            yield Text("thing", "Which piece of wood", "", "If it is not one of the doors or walls.")

    def _warning_fields(self) -> Iterator[Field]:
        """Ask which friends are warned to shut their eyes."""
        friends = [each for each in self.scene.figures.values() if can_be_warned(self.scene, self.caster, each)]
        if self.spell.spares_warned and friends:
            everyone = tuple(each.id for each in friends)
            # Asking a player would tell of a hidden friend.
            only_hidden, shown = not countable(friends), figure_options(friends)
            label = "Warned to shut their eyes"
            yield Picks("warned", label, everyone, referee_only=only_hidden, required=False, options=shown)

    @property
    def _is_area_measured(self) -> bool:
        return is_measured(self.scene, self.caster, self.values) and has_area(self.spell)

    def _point_fields(self) -> Iterator[Field]:
        """Ask where on the board an area is aimed."""
        placed = tuple(each for each in self._figure_options() if self.scene[each.value].at)
        label = "Centred on" if self.spell.shape == "patch" else "Towards"
        yield Pick("towards", label, "", required=False, options=(Option("", "A point"), *placed))
        if not self.values["towards"]:
            yield Text("spot", "The point", "", "Pick it on the board, or type the inches across and down.", limit=20)

    @property
    def _is_kindly(self) -> bool:
        """Whether the spell is meant for friends, as a helpful one or a reversal is."""
        return self.spell.helpful or bool(self.values.get("reverse"))

    def _candidates(self, but: Iterable[str] = ()) -> list[Figure]:
        """Return the possible targets: friends first for a kindly spell, and foes first for any other."""
        caster, left_out = self.caster, set(but)
        if not self._is_kindly:
            left_out.add(caster.id)
        figures = [each for each in self.scene.figures.values() if each.id not in left_out]
        if self.spell.effect != "detect_magic":
            figures = [each for each in figures if each.status.harm != "dead"]
        return sorted(figures, key=lambda each: self.scene.are_friendly(caster.side, each.side) != self._is_kindly)

    def _figure_options(self, but: Iterable[str] = ()) -> tuple[Option, ...]:
        figures = self._candidates(but)
        return tuple(
            Option(figure.id, figure.name, self._why_not(figure), figure.id, self._gap(figure)) for figure in figures
        )

    def _target_options(self) -> tuple[Option, ...]:
        """Return options as `_figure_options` does, with any that are out of the spell's reach last."""
        reach = reach_of(self.spell, extendable=not self.from_artefact)
        shown = reach_options(self.scene, self.caster, self._candidates(), reach, self.values)
        return tuple(
            replace(option, why_not=option.why_not or self._why_not(self.scene[option.value])) for option in shown
        )

    def _gap(self, figure: Figure) -> str:
        gap = inches_between(self.scene, self.caster, figure)
        return f"{gap:g}″" if gap else ""

    def _why_not(self, figure: Figure) -> str:
        if attempt_mark(self.key, figure.id) in self.caster.stance.marks:
            return "one attempt only"
        return why_immune(figure, self.rules, self.spell)

    def _counter_fields(self) -> Iterator[Field]:
        """Ask which spell is to be countered, and with how many MPU."""
        scene, caster = self.scene, self.caster
        yield Toggle("unseen_too", "List spells that cannot be seen", False, section="More", referee_only=True)
        known = [
            active.option(scene)
            for active in active_spells(scene)
            if self.values["unseen_too"]
            or not active.is_unseen(scene)
            or caster.id == active.casting.caster
            or (caster.side == scene[active.bearers[0]].side and not active.effect.secret)
        ]
        lasting = active_spells(scene)
        known += [
            last_spell_option(scene, key, last)
            for key, last in last_spells(scene).items()
            if not any(is_same_casting(each, last) for each in lasting)
        ]
        yield Pick("undo", "Against", options=(*known, Option(JUST_CAST, "Another spell just cast")))
        if self.values["undo"] == JUST_CAST:
            yield Number("their_mpu", "MPU that it cost", low=0)
            yield Number("their_margin", "Its margin", None, "If blank, a D6 stands in.", required=False, low=1)
        affordable = mpu_left(caster) // max(self.spell.cost, 1)
        most = max(self.rules.number("casting", "artefact") if self.from_artefact else affordable, 1)
        yield Number("amount", "MPU to put in", most, low=1, high=most)

    def _particular_fields(self) -> Iterator[Field]:
        """Ask what only some spells need to know: an amount, myles, the wind, or the ground."""
        spell = self.spell
        if spell.unit and spell.effect != "counter":
            yield Number("amount", "How much", 1, f"{spell.cost} MPU for each {spell.unit}.", low=1)
        if spell.far:
            yield Number("myles", "Myles away", None, required=False, low=0, high=9999)
        if spell.duration == "wind":
            yield Pick("wind", "Wind", "still", options=self._row_options("wind"))
        if spell.effect == "fire":
            yield fire_factors_field(self.rules)
        if spell.effect == "quake":
            yield from self._quake_fields()

    def _quake_fields(self) -> Iterator[Field]:
        yield Pick("rock", "Ground", "igneous", options=self._row_options("rock"))
        yield Pick("building", "Buildings", "", required=False, options=self._row_options("buildings"))
        placed = list(self.values.get("targets") or ())
        if self.values["building"]:
            yield Picks("indoors", "Indoors", (), required=False, options=self._figure_options(placed))
            placed += self.values["indoors"] or ()
        if self.spell.terror and not self._is_area_measured:
            label = f'Others within {self.rules.number("board", "quake")}"'
            yield Picks("onlookers", label, (), required=False, options=self._figure_options(placed))

    def _manner_fields(self) -> Iterator[Field]:
        """Ask how the spell is cast: on the willing, as a super spell, held, or from further away."""
        spell, rules, caster = self.spell, self.rules, self.caster
        target = self.scene.figures.get(self.values.get("target") or "")
        if target and may_waive_sr(rules, spell):
            willing = is_taken_as_willing(self.scene, caster, target, spell, bool(self.values.get("reverse")))
            friend = self.scene.are_friendly(caster.side, target.side)
            yield Toggle("willing", "The target is willing", willing, referee_only=not friend)
        if spell.super_cast and not self.from_artefact:
            bonus, times = rules.number("casting", "super"), max(rules.number("casting", "super_cost"), 1)
            yield Toggle("super_cast", f"Super spell: {signed(bonus)} for {times} times the MPU", False)
        if spell.holdable and caster.card.mpu_max and not self.values.get("reverse"):
            yield Toggle("hold", f"Hold it, for {max(rules.number('casting', 'hold'), 0)} MPU a move", False)
        measured = self._is_area_measured or (is_measured(self.scene, caster, self.values) and target and target.at)
        if spell.inches and spell.extendable and not self.from_artefact and not measured:
            help = f"Beyond {spell.reach} it costs more MPU."
            yield Number("distance", "Distance in inches", None, help, "More", required=False, low=0, decimals=1)

    def _truth_fields(self) -> Iterator[Field]:
        """Ask the referee what there is to detect."""
        effect = self.spell.effect
        help = "If blank, the cards decide where they can. You can also overrule the entry afterwards."
        yield Pick("truth", "The truth", "", help, referee_only=True, required=False, options=options(_TRUTHS[effect]))
        if effect == "sense_life":
            beings = figure_options(lurkers(self.scene, self.caster))
            help = f"If none is picked, {'the board decides' if self._is_area_measured else 'all of them are'}."
            yield Picks("sensed", "Within the arc", (), help, referee_only=True, required=False, options=beings)
        if effect != "detect_lie":
            help = "Told only if the spell works."
            yield Text(
                "finding", "What the caster makes out", "", help, "More", referee_only=True, required=False, limit=160
            )

    def _row_options(self, table: str) -> tuple[Option, ...]:
        return options({key: row.label for key, row in self.rules.tables[table].rows.items()})
