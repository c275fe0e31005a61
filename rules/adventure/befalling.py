"""Applying effects to a `Play`. One that refers to something that has gone tells the referee so, and does nothing."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rules.adventure import effects as fx
from rules.adventure import squads
from rules.adventure.figures import is_drawn, living, named_by, party_of
from rules.adventure.judging import is_named
from rules.adventure.placing import put_at
from rules.adventure.sites import Site
from rules.adventure.tables import Band, ThrowTable
from rules.adventure.throwing import TableThrow
from rules.adventure.words import hazard_answers
from rules.board.geometry import along
from rules.engine.explain import Modifier
from rules.engine.play import AnyPlay
from rules.engine.progress import Finale
from rules.engine.scene import AnyFigure
from rules.interface.ruleset import RuleSet
from rules.refusal import Refusal

MAX_DEPTH = 6  # of tables within tables
MAX_FURTHER_THROWS = 100  # on tables that bands lead to, in one command
MAX_WAYS = 1000  # combinations of bands, beyond which the odds leave out a further table's

# What each state changes of a door, and what an onlooker is told. Nobody sees a lock turn.
DOORS = {
    "open": ({"open": True, "locked": False, "tried": False, "hidden": False}, "The {door} opens"),
    "shut": ({"open": False}, "The {door} shuts"),
    "locked": ({"open": False, "locked": True}, "The {door} shuts"),
    "unlocked": ({"locked": False}, ""),
    "found": ({"hidden": False}, "The {door} comes to light"),
}


class Setting(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Some effects, with who set them off and copies of the tables and places that they name."""

    effects: fx.Effects = ()
    actors: tuple[str, ...] = ()
    party: tuple[str, ...] = ()  # those of it who are there
    party_is_whole: bool = False  # no others count as the party, as between fights, where several may be free
    tables: dict[str, ThrowTable] = {}
    sites: dict[str, Site] = {}
    ticked: dict[str, tuple[int, ...]] = {}  # by table, the places of the modifiers that the referee ticked


class Appointment(Struct, frozen=True):
    """Something that an action leaves to come about later, and that goes on the calendar."""

    title: str
    hours: int  # from now


class Errand(Struct, frozen=True, omit_defaults=True):
    """An effect that a `Play` cannot carry out, left for whoever records it, with the figures that it befalls."""

    effect: fx.Show | fx.Handout | fx.Coins | fx.GoToBoard | fx.Meet | fx.EndAdventure | Appointment
    who: tuple[str, ...]
    exact: bool = False  # coins that come from the board or go to it: all of them, or the command is refused

    @property
    def audience(self) -> str:
        """The key in a story's cast that stands for these figures' players."""
        return "/".join((*self.who, "told"))


class Befalling:
    """The applying of one command's effects."""

    def __init__(self, ruleset: RuleSet, setting: Setting, play: AnyPlay, free: Sequence[Modifier] = ()) -> None:
        self.ruleset, self.setting, self.play, self.free = ruleset, setting, play, free
        self.within: list[ThrowTable] = []  # the tables whose bands are being applied, from the outermost
        self.further_throws = 0

    def apply(self, effects: Sequence[fx.Effect], actors: Sequence[str]) -> None:
        """Apply effects in order, each to the figures as those before it left them."""
        for effect in effects:
            if isinstance(effect, fx.WorkDoor):
                self._work_door(effect)
            elif isinstance(effect, fx.SetFlag):
                self._set_flag(effect)
            elif isinstance(effect, fx.EndAdventure):
                self._end(effect)
            elif isinstance(effect, fx.Meet):
                self.play.errands.append(Errand(effect, ()))
                self._note("The party meets an encounter, which waits in Camp")
            elif isinstance(effect, fx.Show) and effect.whom.kind in ("party", "referee"):
                self.play.say("{text}", text=effect.text, unnoticed=effect.whom.kind == "referee")
            elif figures := self._figures(effect.whom, actors):
                self._befall(effect, figures, actors)
            elif isinstance(effect, fx.ThrowOn) and effect.whom.kind in ("actor", "party"):
                self._throw(effect, [])  # the referee can throw for nobody in particular
            else:
                self._note("An effect finds nobody: those whom it names are dead, elsewhere or deleted")

    def _figures(self, whom: fx.Whom, actors: Sequence[str]) -> list[AnyFigure]:
        scene = self.play.scene
        if whom.kind == "party" and self.setting.party_is_whole:
            return living(self.ruleset, scene, self.setting.party)
        return living(self.ruleset, scene, named_by(self.ruleset, whom, scene, actors, self.setting.sites))

    def _befall(self, effect: fx.Effect, figures: Sequence[AnyFigure], actors: Sequence[str]) -> None:
        match effect:
            case fx.Show() | fx.Handout() | fx.Coins() | fx.GoToBoard():
                errand = Errand(effect, tuple(each.id for each in figures))
                self.play.errands.append(errand)
                if isinstance(effect, fx.Show):
                    self.play.say("{text}", text=effect.text, gives_away=[errand.audience])
            case fx.ThrowOn():
                self._throw(effect, figures)
            case fx.Harm():
                self._harm(effect, figures)
            case fx.GiveCondition() | fx.EndCondition():
                self._change_condition(effect, figures)
            case fx.BringIn():
                self._bring_in(effect, figures)
                self._alert(figures, actors)
            case fx.Alert():
                self._alert(figures, actors)
            case fx.GiveOrder():
                squads.give_order(self.play, figures, effect, self.setting.sites)
            case fx.MoveTo():
                self._move(effect.place, figures)
            case fx.Goods() if effect.count > 0 and effect.item.strip():
                self._give(effect, figures if effect.each else figures[:1])
            case fx.Goods():
                for group in [[each] for each in figures] if effect.each else [figures]:
                    self._take(effect, group)

    def _note(self, text: str, **slots: Any) -> None:
        """Tell the referee, and nobody else."""
        self.play.say(text, unnoticed=True, minor=True, **slots)

    # Tables

    def _throw(self, effect: fx.ThrowOn, figures: Sequence[AnyFigure]) -> None:
        table = self.setting.tables.get(effect.table)
        if table is None:
            self._note("An effect throws on a table that has been deleted")
            return
        for throwers in [[each] for each in figures] if table.for_each else [figures]:
            self.further_throws += bool(self.within)
            if len(self.within) >= MAX_DEPTH or (self.within and self.further_throws > MAX_FURTHER_THROWS):
                names = " → ".join(each.name for each in (*self.within, table))
                self._note("These tables lead on to one another, and were stopped: {names}", names=names)
                return
            throw = TableThrow(
                ruleset=self.ruleset,
                table=table,
                throwers=[self.play[each.id] for each in throwers],
                party=self.setting.party,
                ticked=self.setting.ticked.get(effect.table, ()),
                free=() if self.within else self.free,
                depth=len(self.within),
                with_odds=[index for index, band in enumerate(table.bands) if self._leads_on(table, band)],
            )
            if band := throw.make(self.play):
                self.within.append(table)
                self.apply(band.effects, [each.id for each in throwers])
                self.within.pop()

    def _leads_on(self, table: ThrowTable, band: Band) -> bool:
        """Return whether a band's first dice are those of a further table, whose odds are few enough to list."""
        first = next((each for each in band.effects if isinstance(each, fx.ThrowOn | fx.Harm)), None)
        further = self.setting.tables.get(first.table) if isinstance(first, fx.ThrowOn) else None
        if further is None or further is table or further in self.within or len(self.within) + 1 >= MAX_DEPTH:
            return False
        ways = 1
        for each in (*self.within, table, further):
            ways *= len(each.bands) + 1
        return ways <= MAX_WAYS

    # Figures

    def _harm(self, effect: fx.Harm, figures: Sequence[AnyFigure]) -> None:
        try:
            answers = hazard_answers(effect, self.ruleset, self.play.rules)
        except Refusal as refusal:
            self._note("An effect cannot be applied: {why}", why=refusal.message)
            return
        for figure in figures:
            self.ruleset.effects.hazards[effect.hazard].befall(self.play, figure.id, answers)

    def _change_condition(self, effect: fx.GiveCondition | fx.EndCondition, figures: Sequence[AnyFigure]) -> None:
        rules = self.ruleset.effects
        if effect.condition not in rules.givable(self.play.rules):
            self._note("An effect names a condition that these rules do not have: {key}", key=effect.condition)
            return
        for figure in figures:
            if isinstance(effect, fx.GiveCondition):
                rules.give_condition(self.play, figure.id, effect.condition, effect.clock, effect.time)
            else:
                rules.end_condition(self.play, figure.id, effect.condition)

    def _bring_in(self, effect: fx.BringIn, figures: Sequence[AnyFigure]) -> None:
        if effect.place:
            self._move(effect.place, figures, say=False)
        for figure in figures:
            if figure.concealed:
                self.play.reveal(figure.id)
            if figure.concealed or effect.place:
                self.play.say("{who} appears", who=figure)

    def _alert(self, figures: Sequence[AnyFigure], actors: Sequence[str]) -> None:
        """Alert figures, and draw them to where the first of the actors stands."""
        lead = next((each.at for each in living(self.ruleset, self.play.scene, actors)), None)
        squads.alert(self.play, self.ruleset, figures, lead)

    def _move(self, site_id: str, figures: Sequence[AnyFigure], *, say: bool = True) -> None:
        play, site = self.play, self.setting.sites.get(site_id)
        if site is None:
            self._note("An effect leads to a place that has been deleted, or is on another board")
            return
        if not is_drawn(play.scene, site) and any(each.id in party_of(play.scene) for each in figures):
            play.set_progress(replace(play.scene.progress, here=site_id))
        for figure in figures:
            if play.scene.board and site.middle:
                put_at(play, self.ruleset, figure.id, site)
            if say:
                self._note("{who} is moved to {place}", who=figure, place=site.name)

    def _give(self, effect: fx.Goods, figures: Sequence[AnyFigure]) -> None:
        for figure in figures:
            item = self.ruleset.kit.item_name(effect.item, self.play.rules)
            item = next((each for each in figure.kit if each.casefold() == item.casefold()), item)
            self.play.change_kit(figure.id, item, effect.count)
            self._say_goods("{who} gains {what}", figure, item, effect.count)

    def _take(self, effect: fx.Goods, figures: Sequence[AnyFigure]) -> None:
        """Take the goods from each figure in turn, until there are enough or they have no more."""
        wanted = max(-effect.count, 0)
        for figure in figures:
            for item, held in figure.kit.items():
                if (taken := min(wanted, held)) > 0 and is_named(self.ruleset, item, effect.item):
                    self.play.change_kit(figure.id, item, -taken)
                    self._say_goods("{who} loses {what}", figure, item, taken)
                    wanted -= taken
        if wanted:
            self._note("There is not enough to take: {what} short", what=self.ruleset.trade.some(effect.item, wanted))

    def _say_goods(self, text: str, figure: AnyFigure, item: str, count: int) -> None:
        self.play.say(text, who=figure, what=self.ruleset.trade.some(item, count), gives_away=[figure.id])

    # The board and the adventure

    def _work_door(self, effect: fx.WorkDoor) -> None:
        play, board = self.play, self.play.scene.board
        door = board.find(effect.door) if board else None
        if door is None:
            self._note("An effect works a door that is no longer on the board")
            return
        changes, seen = DOORS[effect.state]
        now = replace(door, **changes)
        play.redraw(now)
        word = self.ruleset.board.kinds_by_key(play.rules)[door.kind].label.lower()
        if seen and not now.hidden and (now.open, now.hidden) != (door.open, door.hidden):
            play.say(seen, door=word, at=along(door.points[0], door.points[-1], 0.5))
        self._note("{door} is now {state}", door=door.name or f"The {word}", state=effect.state)

    def _set_flag(self, effect: fx.SetFlag) -> None:
        self.play.set_progress(self.play.scene.progress.with_flag(effect.flag, on=effect.on))
        self._note("The flag “{flag}” is {state}", flag=effect.flag, state="set" if effect.on else "cleared")

    def _end(self, effect: fx.EndAdventure) -> None:
        progress = self.play.scene.progress
        if progress.finale != self.play.start.progress.finale:
            self._note("The adventure has already ended")
            return
        self.play.set_progress(replace(progress, finale=Finale(effect.won, effect.text)))
        self.play.errands.append(Errand(effect, ()))
        text = f"The adventure is {'won' if effect.won else 'lost'}"
        self.play.say(text + (": {text}" if effect.text else ""), text=effect.text)
