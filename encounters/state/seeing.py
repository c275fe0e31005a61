"""Who sees each figure of a loaded encounter, what it is called, and who may read its card."""

from collections.abc import Callable, Collection, Mapping

from msgspec.structs import replace

from encounters.models import Encounter, Figure, Presence
from encounters.state.numbering import make_distinct, names_of, numbers_due
from encounters.state.rows import RowReader, TableRows
from encounters.state.sight import Log, Sight, Standing
from rules.board.state import Board
from rules.engine.scene import AnyFigure, AnyScene
from rules.engine.secrecy import Onlookers, Part, Seat, cast_of
from rules.recent import RecentCache


class SeenRows(TableRows):
    """The second layer of a `Table`: sight, names and the cast.

    The methods go by the rows as they now stand. What is `shown_` is kept until `read_again`.
    """

    def __init__(self, encounter: Encounter, as_side: str = "") -> None:
        """With `as_side`, that side takes the place of the players, for a referee who looks on as it does."""
        super().__init__(encounter)
        self.as_side = as_side
        self._standings_read, self._labels_read = RowReader[Standing](), RowReader[object]()
        self._figures_shown = RowReader[AnyFigure]()
        self._names = RecentCache(4)
        # The last of each, since one action in a batch mostly leaves them as they were.
        self._sight: Sight | None = None
        self._shown_names: dict[str, str] = {}
        self._out_of_sight: frozenset[str] = frozenset()
        self._standings_rest_on: object = None
        self._names_rest_on: object = None

    def read_again(self, figure_ids: Collection[str]) -> None:
        super().read_again(figure_ids)
        for reader in (self._standings_read, self._labels_read, self._figures_shown):
            reader.forget(figure_ids)

    # Sight

    def sight(self) -> Sight:
        """Return who sees each figure and place, as the rows now stand."""
        board = self.board
        standings = {figure_id: self._standing(row, board) for figure_id, row in self.rows.items()}
        return self._sight_of(lambda: {each: self._read_figure(row) for each, row in self.figures.items()}, standings)

    def sight_after(self, scene: AnyScene, touched: Collection[str]) -> Sight:
        """Return `sight` in the scene that an action leaves. Of the rows, only the `touched` have changed."""
        board = self.board
        changed = {each: self._standing(self.rows[each], board) for each in touched if each in self.rows}

        def read_figures() -> dict[str, AnyFigure]:
            read, shown, now = self._figures_read.values, self._figures_shown.values, scene.figures
            return {
                key: read[key]
                if now[key] is shown.get(key) and key not in touched
                else self._as_concealed(now[key], row)
                for key, row in self.figures.items()
            }

        return self._sight_of(read_figures, self._standings_as_read() | changed, scene)

    @property
    def shown_sight(self) -> Sight:
        """`sight`, cached for showing the table, like `shown_cast`."""
        return self.cache("sight", lambda: self._sight_of(self._figures_as_read, self._standings_as_read()))

    def _standings_as_read(self) -> dict[str, Standing]:
        """Return `_standing` of every row, reading each only once until `read_again`."""
        board = self.board
        if (rest_on := (board.laid, self.encounter.state, tuple(self.sides))) != self._standings_rest_on:
            self._standings_rest_on = rest_on
            self._standings_read.forget(self.rows)
        return self._standings_read.read(self.rows, lambda row: self._standing(row, board))

    def _sight_of(
        self,
        read_figures: Callable[[], dict[str, AnyFigure]],
        standings: dict[str, Standing],
        left: AnyScene | None = None,
    ) -> Sight:
        board, log = self.board, Log(self.encounter.pk, self.encounter.looks)
        scene = self._scene_of(read_figures() if board.laid and board.sight else {})
        if left:
            scene = replace(scene, ground=left.ground, move=left.move, hour=left.hour)
        if self._sight and self._sight.holds_for(scene, standings):
            self._sight = self._sight.carried_to(scene, log)
        else:
            self._sight = Sight(self.ruleset.board, scene, standings, log, self.as_side)
        return self._sight

    def _standing(self, row: Figure, board: Board) -> Standing:
        character, arrived = row.character, row.presence != Presence.ABSENT
        return Standing(
            side=self.side_of(row) if arrived else "",
            at=tuple(row.at) if row.at and board.laid else None,
            player=str(character.controller_id or ""),
            public=character.is_public,
            present=row.presence == Presence.PRESENT and not self._is_out_of_play(row),
            concealed=self.is_concealed(row) or not arrived,
            given_away=row.given_away and not row.hidden,
        )

    # Names

    def name(self, row: Figure) -> str:
        """Return a figure's name with its number or letter. Unlike those in `names`, another may share it."""
        return names_of(self.rows, self.encounter, {})[str(row.character_id)]

    def names(self, sight: Onlookers | None = None) -> dict[str, str]:
        """Return every figure's name by id, no two alike.

        Those in view choose first, so that no "(2)" betrays a hidden namesake. One that an undo has brought into view
        bears the number that the next entry will give it.
        """
        sight = sight or self.sight()
        seen = {figure_id for figure_id in self.unnumbered() if sight.of_figure(figure_id) != () and not self.as_side}
        due = numbers_due(self.rows, self.encounter, seen)
        parts = [(row.series, row.number, row.letter, row.character.name) for row in self.rows.values()]
        key = tuple(self.rows), tuple(parts), tuple(due.items()), tuple(self.encounter.numbers.items())
        names, are_distinct = self._names(key, lambda: self._plain_names(due))
        if are_distinct:
            return dict(names)

        def precedence(figure_id: str) -> tuple[bool, ...]:
            row, audience = self.rows[figure_id], sight.of_figure(figure_id)
            hiding = audience == (), audience is not None
            return row.presence == Presence.ABSENT, *hiding, not row.character.controller_id, not row.series

        return make_distinct({figure_id: names[figure_id] for figure_id in sorted(names, key=precedence)})

    def _plain_names(self, due: Mapping[str, int]) -> tuple[dict[str, str], bool]:
        """Return the names without any "(2)", and whether no two are alike."""
        names = names_of(self.rows, self.encounter, due)
        return names, make_distinct(names) == names

    def shown_name(self, row: Figure) -> str:
        """Return one of `names`. Like `scene`, it does not follow later changes to the rows."""
        return self.shown_names[str(row.character_id)]

    @property
    def shown_names(self) -> dict[str, str]:
        """`names`, cached for showing the table, like `shown_cast`."""
        return self.cache("names", self._names_as_read)

    def _names_as_read(self) -> dict[str, str]:
        """Return `names`, working them out only if something that they rest on has changed."""
        sight, labels = self.shown_sight, self._labels_read.read(self.rows, self._label)
        rest_on = labels, sight.audiences, dict(self.encounter.numbers), self.encounter.state
        if rest_on != self._names_rest_on:
            names, old = self.names(sight), self._shown_names
            self._figures_shown.forget(each for each, name in names.items() if name != old.get(each))
            self._names_rest_on, self._shown_names = rest_on, names
        return self._shown_names

    def _label(self, row: Figure) -> object:
        """Return all that `names` reads of one row."""
        character = row.character
        precedence = row.presence, character.controller_id, self._is_out_of_play(row)
        return row.series, row.number, row.letter, character.name, precedence

    def _figures_as_shown(self) -> dict[str, AnyFigure]:
        """Return those who are present with their names, and hidden if no player sees them."""
        names, unseen = self.shown_names, self.shown_sight.out_of_sight
        self._figures_shown.forget(unseen ^ self._out_of_sight)
        self._out_of_sight = unseen

        def show(figure: AnyFigure) -> AnyFigure:
            is_unseen = figure.id in unseen
            return replace(figure, name=names[figure.id], hidden=figure.hidden or is_unseen, out_of_sight=is_unseen)

        return self._figures_shown.read(self._figures_as_read(), show)

    # The cast

    @property
    def shown_cast(self) -> dict[str, Part]:
        """`cast`, cached for showing the table. Like `scene`, it does not follow later changes to the rows."""
        return self.cache(("cast", len(self.bystanders)), lambda: self.cast(self.shown_sight, names=self.shown_names))

    def cast(
        self,
        sight: Onlookers | None = None,
        only: Collection[str] | None = None,
        names: Mapping[str, str] | None = None,
    ) -> dict[str, Part]:
        """Return who can see each figure and side, and who can read its card, as the rows now stand.

        In a crowd it is much quicker to ask for `only` some of them, and to give `names` that are already known.
        """
        sight = sight or self.sight()
        names = names or self.names(sight)
        rows = self.rows
        if only is not None and self.sides.keys().isdisjoint(only):  # who reads a card depends on the players' figures
            rows = {key: rows[key] for key in (*only, *self.shown_sight.played) if key in rows}
        seats = [self.seat(row, names[figure_id]) for figure_id, row in rows.items()]
        sides = {side_id: side.name for side_id, side in self.sides.items()}
        cast = cast_of(seats, sides, sight, open_table=self.encounter.open_table)
        for character_id, character in self.bystanders.items():
            cast[character_id] = Part.all_or_none(str(character), public=character.is_public)
        return cast if only is None else {each: cast[each] for each in only if each in cast}

    def seat(self, row: Figure, name: str = "") -> Seat:
        """Return the facts about a figure from which the secrecy rules decide who may know of it."""
        character = row.character
        return Seat(
            id=str(row.character_id),
            name=name,
            side=self.side_of(row),
            players=(str(character.controller_id),) if character.controller_id else (),
            present=row.presence == Presence.PRESENT,
            face_up=row.revealed or character.is_public,
        )
