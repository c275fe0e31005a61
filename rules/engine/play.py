"""The working copy on which a resolver throws dice, changes state and explains itself."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, Generic

from msgspec.structs import replace

from rules.board.geometry import Point
from rules.board.state import Board, Feature
from rules.dice.sources import SUM, Alike, Dice, Die, Face, Tally
from rules.engine import secrecy
from rules.engine.briefs import Brief, Mind
from rules.engine.explain import Line, Modifier, Ruling, Throw, Verdict
from rules.engine.progress import Event, Progress
from rules.engine.scene import CardT, Figure, GroundT, RulesT, Scene, Side, SideT, StanceT, StatusT

_NAMED = Figure, Side  # what a line holds by its id


class Play(Generic[CardT, StatusT, StanceT, SideT, GroundT, RulesT]):
    """One action in progress. `scene` always shows the changes made so far; the scene passed in is never touched."""

    def __init__(
        self,
        scene: Scene[CardT, StatusT, StanceT, SideT, GroundT, RulesT],
        dice: Dice,
        overrules: Mapping[int, Verdict] | None = None,
    ) -> None:
        self.scene = replace(scene, figures=scene.figures.copy())
        self.start = scene  # as it was before the action
        self.rules = scene.rules
        self.headline: Line | None = None
        self.details: list[Line | Throw] = []
        self.faces: list[Face] = []
        self.spared: tuple[str, ...] = ()  # figures for which no time passes as the move ends
        self.rulings: list[Ruling] = []
        self.verdicts: list[Verdict] = []
        self.touched: dict[str, None] = {}  # ids of changed figures, in order
        self.minded: dict[str, None] = {}  # and of those whose minds changed, which never shows
        self.trails: dict[str, tuple[Point, ...]] = {}  # of those that moved, from start to finish
        self.events: list[Event] = []  # for the triggers that wait for them
        self.errands: list[Any] = []  # effects that only a service can carry out, such as giving coins
        self._dice = dice
        self._overrules = overrules or {}

    def __getitem__(self, figure_id: str) -> Figure[CardT, StatusT, StanceT]:
        return self.scene.figures.get(figure_id) or self.scene[figure_id]

    # Dice

    def roll(self, die: Die, alike: Alike | None = None) -> Face:
        """Roll one die without showing it. `alike` is as for `Dice.roll`."""
        face = self._dice.roll(die, alike)
        self.faces.append(face)
        return face

    def roll_all(self, dice: Sequence[Die], tally: Tally = SUM) -> tuple[Face, ...]:
        """Roll several dice without showing them. `tally` tells the odds what matters about them."""
        faces = self._dice.roll_all(dice, tally)
        self.faces.extend(faces)
        return faces

    def throw(
        self,
        die: Die,
        *modifiers: Modifier,
        needs: int | None = None,
        note: str = "",
        against: Iterable[str] = (),
        unnoticed: bool = False,
        outward: bool = False,
        caused_by: str = "",
    ) -> int:
        """Throw one die, show the sum and return it.

        Give `needs` only when nothing but reaching it matters. `against` names those besides the thrower whose cards
        the sum, or what it is read against, gives away. `outward` marks another figure's response to the action,
        such as a parry, which tells nothing of the actor. The other facts are as for `say`.
        """
        if unnoticed:
            die = replace(die, secret=True)
        if needs is None:
            face = self.roll(die)
        else:
            least = needs
            for modifier in modifiers:
                least -= modifier.value
            face = self.roll(die, lambda value: value >= least)
            note = note or f"needs {needs}+"
        return self.show(
            die.purpose,
            die.by,
            (face,),
            *modifiers,
            note=note,
            against=against,
            unnoticed=unnoticed,
            outward=outward,
            caused_by=caused_by,
        )

    def show(
        self,
        label: str,
        by: str | None,
        faces: tuple[Face, ...],
        *modifiers: Modifier,
        note: str = "",
        against: Iterable[str] = (),
        unnoticed: bool = False,
        outward: bool = False,
        caused_by: str = "",
    ) -> int:
        """Add up faces already thrown, or none, with modifiers; show the sum and return it."""
        total = 0
        for face in faces:
            total += face.value
        for modifier in modifiers:
            total += modifier.value
        gives_away = (by, *against) if by else tuple(against)
        causes = (caused_by,) if caused_by else ()
        self.details.append(Throw(label, by, faces, modifiers, total, note, gives_away, unnoticed, causes, outward))
        return total

    def decide(self, rest: Callable[[], None]) -> None:
        """Run the part of a resolver that throws the dice and always reaches `settle`.

        It is only for speed: the odds then run that part again for each way of the dice, and not all that led up to it.
        So `rest` must not rely on anything outside the play that an earlier run of it has changed.
        """
        rest()

    def settle(self, verdict: Verdict, among: Callable[[], Iterable[Verdict]], *, more: bool = False) -> Verdict:
        """Declare what the dice decided, and get back what is to happen: the same, unless the referee overruled it.

        The odds stop here, unless `more` says that further verdicts of the same throw follow.
        """
        self.verdicts.append(verdict)
        if not more:
            self._dice.settled()
        choices = tuple(among())
        imposed = self._overrules.get(len(self.rulings))
        if imposed is not None and imposed not in choices:  # an earlier version may have worded it differently
            imposed = next((each for each in choices if (each.key, each.who) == (imposed.key, imposed.who)), None)
        if imposed is not None and imposed != verdict:
            self.details.append(self._overrule_line(imposed))
            verdict = imposed
        self.rulings.append(Ruling(verdict, choices))
        return verdict

    def _overrule_line(self, imposed: Verdict) -> Line:
        """Return the line that tells of an overrule, for those who saw the throw that it sets aside."""
        who = {"who": imposed.who} if imposed.who else {}
        throws = [each for each in self.details if isinstance(each, Throw)]
        causes = (*throws[-1].causes, *secrecy.named_in(throws[-1])) if throws else ()
        secret = any(face.die.secret for face in self.faces)
        return Line(f"The referee overrules the dice: {imposed.text}", who, secret=secret, causes=causes)

    # Words

    def tell(self, text: str, /, **facts_and_slots: Any) -> None:
        """Set the one plain sentence that heads the entry. It takes what `say` takes.

        Players from whom it is withheld get only the lines beneath it that they may see, and no link to the rule.
        """
        self.headline = self._line(text, **facts_and_slots)

    def tell_first_line(self, otherwise: str) -> None:
        """Make a headline of the first line that players may read, or else of the first, or else of a secret text."""
        lines = [each for each in self.details if isinstance(each, Line)]
        if headline := min(lines, key=lambda each: each.secret, default=None):
            self.details.remove(headline)
            self.headline = headline
        else:
            self.tell(otherwise, unnoticed=True, minor=True)

    def say(self, text: str, /, **facts_and_slots: Any) -> None:
        """Add a sentence beneath the headline. Pass figures and sides themselves as slots, never their names.

        With no facts, it is for whoever sees the actor and at least one figure that it names. The facts are:

        - `outward`: it is plain to see even if the actor is not. True, or the wording that leaves out the cause.
        - `about`: it is about this state of a figure.
        - `gives_away`: it rests on the cards of these figures.
        - `unnoticed`: no figure could know it.
        - `known_to`: only these figures know it. With `kept_from`, those others must not find out.
        - `caused_by`: it tells of something that this figure did earlier, such as by naming its spell.
        - `at`: it happens at this place on the board.
        - `minor`: it is no part of the story, so a recap leaves it out.
        """
        self.details.append(self._line(text, **facts_and_slots))

    def _line(
        self,
        text: str,
        /,
        *,
        outward: bool | str = False,
        about: secrecy.State | None = None,
        gives_away: Iterable[str] = (),
        unnoticed: bool = False,
        known_to: Collection[str] = (),
        kept_from: Collection[str] = (),
        caused_by: str = "",
        at: Point | None = None,
        minor: object = False,
        **slots: object,
    ) -> Line:
        """Build a line from the facts that `say` lists. Every other keyword fills a slot."""
        if "secret" in slots:  # it would pass for a slot, and the line would be public
            raise TypeError("A line states facts, such as `unnoticed`, and does not choose its audience.")
        who, values = {}, {}
        for slot, value in slots.items():
            if isinstance(value, _NAMED):
                who[slot] = value.id
            else:
                values[slot] = str(value)
        secret = unnoticed or (bool(known_to) and not secrecy.players_know(self.scene, known_to, kept_from))
        causes = (caused_by,) if caused_by else ()
        wording = text if outward is True else outward or ""
        line = Line(text, who, values, (*gives_away, *known_to), secret, bool(minor), causes, wording, at)
        return secrecy.with_state(line, about) if about else line

    # Changes

    def set_card(self, figure_id: str, **values: Any) -> None:
        """Change fields of a figure's card."""
        card: Any = self[figure_id].card
        self._set(figure_id, card=replace(card, **values))

    def set_status(self, figure_id: str, **values: Any) -> None:
        """Change fields of a figure's status, which outlasts the encounter."""
        status: Any = self[figure_id].status
        self._set(figure_id, status=replace(status, **values))

    def set_stance(self, figure_id: str, **values: Any) -> None:
        """Change fields of a figure's stance, which ends with the encounter."""
        figure: Any = self.scene[figure_id]
        self.scene.figures[figure_id] = replace(figure, stance=replace(figure.stance, **values))
        self.touched[figure_id] = None

    def set_mind(self, figure_id: str, **values: Any) -> None:
        """Change fields of what a figure remembers."""
        figure = self[figure_id]
        self.scene.figures[figure_id] = replace(figure, mind=replace(figure.mind, **values))
        self.minded[figure_id] = None

    def set_brief(self, figure_id: str, brief: Brief, mind: Mind) -> None:
        """Give a figure new orders, and what it remembers under them."""
        self.scene.figures[figure_id] = replace(self[figure_id], brief=brief, mind=mind)
        self.minded[figure_id] = None

    def change_kit(self, figure_id: str, item: str, difference: int) -> None:
        """Add to the count of an item in a figure's kit, or take from it."""
        kit = self[figure_id].kit
        self._set(figure_id, kit={**kit, item: kit.get(item, 0) + difference})

    def reveal(self, figure_id: str) -> None:
        """Bring a hidden figure into view."""
        if self[figure_id].hidden:
            self._set(figure_id, hidden=False, out_of_sight=False)

    def conceal(self, figure_id: str) -> None:
        """Hide a figure where it stands."""
        self._set(figure_id, hidden=True, out_of_sight=False)

    def place(self, figure_id: str, at: Point, via: Sequence[Point] = ()) -> None:
        """Put a figure at a point on the board. `via` are the corners of its way there."""
        if start := self[figure_id].at:
            self.trails[figure_id] = (*self.trails.get(figure_id, (start,)), *via, at)
        self._set(figure_id, at=at)

    def take_off(self, figure_id: str) -> None:
        """Take a figure off the board, and out of everyone's sight."""
        self._set(figure_id, at=None, hidden=True, out_of_sight=False)

    def set_board(self, board: Board) -> None:
        """Change what is on the board."""
        self.scene = replace(self.scene, board=board)

    def reveal_feature(self, feature_id: str) -> None:
        """Bring a hidden drawing on the board, such as a trap, into view."""
        if self.scene.board and (feature := self.scene.board.find(feature_id)):
            self.redraw(replace(feature, hidden=False))

    def redraw(self, feature: Feature, *added: Feature) -> None:
        """Put a drawing in the place of the one that has its id, and add any others on top."""
        assert self.scene.board
        board = self.scene.board.with_feature(feature)
        self.scene = replace(self.scene, board=replace(board, features=(*board.features, *added)))

    def set_side(self, side_id: str, **values: Any) -> None:
        """Change fields of a side's state."""
        side = self.scene.sides[side_id]
        state: Any = side.state
        sides = {**self.scene.sides, side_id: replace(side, state=replace(state, **values))}
        self.scene = replace(self.scene, sides=sides)

    def set_ground(self, **values: Any) -> None:
        """Change fields of the rule set's record of the place."""
        ground: Any = self.scene.ground
        self.scene = replace(self.scene, ground=replace(ground, **values))

    def set_progress(self, progress: Progress) -> None:
        """Change the adventure's flags, or what its triggers have done."""
        self.scene = replace(self.scene, progress=progress)

    def advance(self, *, moves: int = 0, hours: int = 0) -> None:
        """Move on the encounter's count of moves, or the campaign's clock."""
        self.scene = replace(self.scene, move=self.scene.move + moves, hour=self.scene.hour + hours)

    def _set(self, figure_id: str, **values: Any) -> None:
        self.scene.figures[figure_id] = replace(self[figure_id], **values)
        self.touched[figure_id] = None


AnyPlay = Play[Any, Any, Any, Any, Any, Any]
