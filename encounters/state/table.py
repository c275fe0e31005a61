"""An encounter as it stands: its rows, the scene that the rules read, and who may know what."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any
from uuid import UUID

import msgspec
from django.db.models import Q
from django.utils.functional import cached_property
from msgspec.structs import replace

from campaigns.caching import Cache
from campaigns.database.json_values import as_json
from campaigns.models import Member
from campaigns.not_found import NotFound
from characters.access import controls
from characters.goods.kits import is_dead
from characters.models import Artefact, Character
from characters.natures import natures_among
from characters.showing import as_figure
from encounters.access import access_encounter
from encounters.models import Encounter, Figure, Presence, State, UnfinishedMove, UnfinishedThrow
from encounters.state import loading
from encounters.state.drawing_store import drawings_of
from encounters.state.numbering import make_distinct, names_of, numbers_due
from encounters.state.progress import progress_of
from encounters.state.scripts import names_at, script_of
from encounters.state.sight import Log, Sight, Standing
from rules.adventure.danger import is_in_danger
from rules.adventure.script import Script
from rules.board.state import Board
from rules.engine.actions import Action, Due
from rules.engine.briefs import NEW_MIND, NO_BRIEF, Brief, Mind
from rules.engine.scene import AnyFigure, AnyScene, Scene, Side
from rules.engine.secrecy import Onlookers, Part, Seat, cast_of
from rules.recent import RecentCache


class Table:
    """An encounter loaded into memory, in a number of queries that does not depend on its number of figures."""

    def __init__(self, encounter: Encounter, as_side: str = "") -> None:
        """With `as_side`, that side takes the place of the players, for a referee who looks on as it does."""
        self.as_side = as_side
        self.encounter, self.campaign = encounter, encounter.campaign
        self.ruleset = self.campaign.ruleset
        self.between_fights = encounter.state == State.BETWEEN
        self.drawings = drawings_of(encounter)
        self.sides = {str(side.pk): side for side in loading.sides(encounter.pk)}
        if self.between_fights:
            self._seat_newcomers()
        rows = loading.figures(encounter.pk)
        if self.between_fights:
            rows = [row for row in rows if _is_free(row.character)]
        loading.load_kits(row.character for row in rows)
        for row in rows:
            row.encounter = encounter
        # By character, which is how the rules and the log know a figure.
        self.rows = {str(row.character_id): row for row in rows}
        self.others: list[Character] = []  # see `load_others`
        self._has_loaded_others = False
        self.bystanders: dict[str, Character] = {}  # those in `scene_for` who are not at the table
        self.cache = Cache()  # for what its viewers have in common
        self.members: list[Member] | None = None  # see `players.players_at`
        self.script: Script | None = None  # see `scripts.script_of`
        # By figure, until `read_again` is told that its rows have changed.
        self._figures_read: dict[str, AnyFigure] = {}
        self._standings_read: dict[str, Standing] = {}
        self._figures_shown: dict[str, AnyFigure] = {}
        self._read_under: object = None  # all else that those rest on
        self._names = RecentCache(4)

    @classmethod
    def of(cls, viewer: Member, encounter_id: UUID) -> "Table":
        """Load an encounter, or raise `NotFound` if the viewer may not see it."""
        return cls(access_encounter(viewer, encounter_id))

    @classmethod
    def of_fight(cls, viewer: Member, encounter_id: UUID) -> "Table":
        """Load an encounter other than the standing table, which has no preparation, board or rehearsals."""
        table = cls.of(viewer, encounter_id)
        if table.between_fights:
            raise NotFound
        return table

    @property
    def figures(self) -> dict[str, Figure]:
        """The rows of those who are present, by id.

        A character who has died, retired or been let go takes no part in what is still being prepared.
        """
        present = Presence.PRESENT.value
        rows = {figure_id: row for figure_id, row in self.rows.items() if row.presence == present}
        if self.encounter.state == State.PREPARING:
            return {figure_id: row for figure_id, row in rows.items() if figure_id not in self._out_of_play}
        return rows

    @cached_property
    def _out_of_play(self) -> set[str]:
        """The ids of the characters who are dead or archived."""
        characters = (row.character for row in self.rows.values() if row.character.role != Character.Role.EXTRA)
        return {str(each.pk) for each in characters if each.archived or is_dead(self.campaign, each)}

    @property
    def in_play(self) -> bool:
        """Whether figures can act: the fight is running, or this is the standing table."""
        return self.encounter.state in (State.RUNNING, State.BETWEEN)

    @property
    def board(self) -> Board:
        """The board as it now stands. Until it changes, every request of a process gets the same object."""
        return self.drawings.board(self.encounter.board)

    def name(self, row: Figure) -> str:
        """Return a figure's name with its number or letter. Unlike those in `names`, another may share it."""
        return names_of(self.rows, self.encounter, {})[str(row.character_id)]

    def names(self, sight: Onlookers | None = None) -> dict[str, str]:
        """Return every figure's name by id, no two alike.

        Those in view choose first, so that no "(2)" betrays a hidden namesake. One that an undo has brought into view
        bears the number that the next entry will give it.
        """
        sight = sight or self.sight()
        unnumbered = (key for key, row in self.figures.items() if row.series and not row.number)
        seen = {figure_id for figure_id in unnumbered if sight.of_figure(figure_id) != () and not self.as_side}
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
        return self.cache("names", lambda: self.names(self.shown_sight))

    def portrait_of(self, figure_id: str) -> UUID | None:
        """Return the id of a figure's portrait. An extra wears its type's."""
        character = self.rows[figure_id].character
        if character.portrait_id is None and character.type:
            return character.type.portrait_id
        return character.portrait_id

    def is_concealed(self, row: Figure) -> bool:
        """Return whether the referee has hidden a figure. One that is not may still be out of sight."""
        if self.between_fights:
            return row.hidden and not row.character.is_public
        return row.hidden and not (row.veiled and self.board.laid)

    def brief_of(self, row: Figure) -> Brief:
        """Return a figure's orders: those for this encounter, or else its character's standing orders."""
        stored = row.brief if row.brief.get("duty") else row.character.standing_orders or row.brief
        return msgspec.convert(stored, Brief) if stored and not self.between_fights else NO_BRIEF

    def side_of(self, row: Figure) -> str:
        """Return the id of a figure's side. At the standing table, public characters are on the first."""
        if not self.between_fights:
            return str(row.side_id)
        side_ids = list(self.sides)
        return side_ids[0] if row.character.is_public else side_ids[1]

    def controlled_by(self, member: Member) -> frozenset[str]:
        """Return the ids of the member's figures. Like `scene`, it does not follow later changes to the rows."""
        return self.cache(
            ("controlled", member.pk),
            lambda: frozenset(each for each, row in self.figures.items() if controls(member, row.character)),
        )

    def read_again(self, figure_ids: Iterable[str]) -> None:
        """Forget all that was worked out from the rows, which have changed. Of the figures, only these have."""
        for each in figure_ids:
            for read in (self._figures_read, self._standings_read, self._figures_shown):
                read.pop(each, None)
        for name in ("_out_of_play", "scene", "due", "_scene_with_everyone"):
            vars(self).pop(name, None)
        self.cache = Cache()

    @cached_property
    def _artefacts(self) -> list[Artefact]:
        return loading.artefacts(self.campaign.pk)

    def _read_figure(self, row: Figure) -> AnyFigure:
        """Return the figure as its rows have it, before sight and numbering."""
        figure = as_figure(
            self.campaign,
            row.character,
            side=self.side_of(row),
            stance=row.stance,
            brief=self.brief_of(row),
            mind=msgspec.convert(row.mind, Mind) if row.mind else NEW_MIND,
            at=tuple(row.at) if row.at else None,
            natures=natures_among(self._artefacts, row.character),
        )
        return self._as_concealed(figure, row)

    def _as_concealed(self, figure: AnyFigure, row: Figure) -> AnyFigure:
        """Return a figure with nothing that follows from sight: hidden only if the referee hid it, and unnumbered."""
        if not self.is_concealed(row):
            return replace(figure, name="", hidden=False, out_of_sight=False)
        # Between fights, one can pass out of sight in mid-melee by leaving the party.
        stance = self.ruleset.play.withdrawn(figure.stance)
        return replace(figure, name="", hidden=True, out_of_sight=False, stance=stance)

    def _figures_as_read(self) -> dict[str, AnyFigure]:
        """Return `_read_figure` of all who are present, reading each only once until `read_again`."""
        rows = self.figures
        for figure_id in rows.keys() - self._figures_read.keys():
            self._figures_read[figure_id] = self._read_figure(rows[figure_id])
        return {figure_id: self._figures_read[figure_id] for figure_id in rows}

    def _read_side(self, side_id: str, figures: Mapping[str, AnyFigure]) -> Side[Any]:
        """Return the side as the rules see it, without a leader who has gone or an ally that was removed."""
        row = self.sides[side_id]
        leader = figures.get(str(row.leader_id))
        return Side(
            side_id,
            row.name,
            msgspec.convert(row.state, self.ruleset.stored.side_state),
            leader.id if leader and leader.side == side_id else None,
            tuple(ally for ally in row.allies if ally in self.sides),
            row.neutral,
        )

    @cached_property
    def scene(self) -> AnyScene:
        """The frozen state that the rules read. It is cached until `read_again`."""
        sight, names, figures = self.shown_sight, self.shown_names, {}
        for figure_id, figure in self._figures_as_read().items():
            unseen, name = sight.is_out_of_sight(figure_id), names[figure_id]
            shown = self._figures_shown.get(figure_id)
            if shown is None or shown.out_of_sight != unseen or shown.name != name:
                shown = replace(figure, name=name, hidden=figure.hidden or unseen, out_of_sight=unseen)
            figures[figure_id] = shown
        self._figures_shown = figures.copy()
        scene, encounter = self._scene_of(figures), self.encounter
        may_be_at_ease = encounter.adventure_id and encounter.under_way and not encounter.moves_counted
        if may_be_at_ease and not is_in_danger(self.ruleset, scene):
            scene = replace(scene, in_encounter=False)
        return self.ruleset.play.mend(scene)

    @property
    def at_ease(self) -> bool:
        """Whether this is a board of an adventure with no danger on it, where all are as free as between fights."""
        return self.encounter.adventure_id is not None and not self.scene.in_encounter

    def _scene_of(self, figures: dict[str, AnyFigure]) -> AnyScene:
        campaign, board = self.campaign, self.board
        return Scene(
            campaign.rules,
            figures,
            {side_id: self._read_side(side_id, figures) for side_id in self.sides},
            msgspec.convert(self.encounter.ground, self.ruleset.stored.ground),
            self.encounter.move,
            campaign.hour,
            not self.between_fights,
            board if board.laid else None,
            progress_of(self.encounter),
        )

    @cached_property
    def due(self) -> Sequence[Due]:
        """All that the rules now call for, whoever may know of it."""
        due = self.ruleset.play.dues(self.scene)
        if self.scene.progress.waiting:
            return [*script_of(self).dues(self.scene, names_at(self)), *due]
        return due

    @cached_property
    def unfinished_throws(self) -> list[UnfinishedThrow]:
        return loading.unfinished_throws(self.encounter.pk)

    @cached_property
    def unfinished_moves(self) -> list[UnfinishedMove]:
        return loading.unfinished_moves(self.encounter.pk)

    def look_alike(self, figure: AnyFigure) -> AnyFigure | None:
        """Return the rule set's typical figure of the same looks. It is cached for every viewer of the table."""
        return self.cache(("look-alike", figure.id), lambda: self.ruleset.play.look_alike(figure, self.campaign.rules))

    def scene_for(self, action: type[Action]) -> AnyScene:
        """Return the scene that an action is resolved on, with the whole campaign in it if the action needs that."""
        return self._scene_with_everyone if action.everyone else self.scene

    def load_others(self) -> None:
        """Load the campaign's characters in play that have no row here, unless that has been done."""
        if not self._has_loaded_others:
            self._has_loaded_others = True
            living = Q(role=Character.Role.CHARACTER, archived=False) | Q(engaged_in__isnull=False)
            others = self.campaign.characters.filter(living).exclude(pk__in=self.rows)
            self.others = list(others.select_related("party", "type"))
            loading.load_kits(self.others)

    def character(self, figure_id: str) -> Character:
        """Return the character of a figure in `scene_for`, which may be a bystander."""
        return self.rows[figure_id].character if figure_id in self.rows else self.bystanders[figure_id]

    @cached_property
    def _scene_with_everyone(self) -> AnyScene:
        """The scene with the bystanders, for what touches the whole campaign, such as passing hours."""
        self.load_others()
        away = [row.character for each, row in self.rows.items() if each not in self.scene.figures]
        self.bystanders = {
            str(each.pk): each
            for each in sorted([*self.others, *away], key=lambda each: each.created_at)
            if each.engaged_in or (each.role == Character.Role.CHARACTER and not each.archived)
        }
        figures = {
            character_id: as_figure(self.campaign, character, hidden=not character.is_public)
            for character_id, character in self.bystanders.items()
        }
        return replace(self.scene, figures={**self.scene.figures, **figures})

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
            played = self.cache(
                "played", lambda: [key for key, each in self.shown_sight.figures.items() if each.player]
            )
            rows = {key: rows[key] for key in (*only, *played) if key in rows}
        seats = [self.seat(row, names[figure_id]) for figure_id, row in rows.items()]
        sides = {side_id: side.name for side_id, side in self.sides.items()}
        cast = cast_of(seats, sides, sight, open_table=self.encounter.open_table)
        for character_id, character in self.bystanders.items():
            cast[character_id] = Part.all_or_none(str(character), public=character.is_public)
        return cast if only is None else {each: cast[each] for each in only if each in cast}

    def sight(self) -> Sight:
        """Return who sees each figure and place, as the rows now stand."""
        board = self.board
        standings = {figure_id: self._standing(row, board) for figure_id, row in self.rows.items()}
        return self._sight_of(lambda: {each: self._read_figure(row) for each, row in self.figures.items()}, standings)

    def sight_after(self, scene: AnyScene, touched: Collection[str]) -> Sight:
        """Return `sight` in the scene that an action leaves. Of the rows, only the `touched` have changed."""
        board, rows = self.board, self.figures
        changed = {each: self._standing(self.rows[each], board) for each in touched if each in self.rows}
        standings = self._standings_as_read() | changed

        def read_figures() -> dict[str, AnyFigure]:
            read, shown, now = self._figures_read, self._figures_shown, scene.figures
            return {
                key: read[key]
                if now[key] is shown.get(key) and key not in touched
                else self._as_concealed(now[key], row)
                for key, row in rows.items()
            }

        return self._sight_of(read_figures, standings, scene)

    @property
    def shown_sight(self) -> Sight:
        """`sight`, cached for showing the table, like `shown_cast`."""
        return self.cache("sight", lambda: self._sight_of(self._figures_as_read, self._standings_as_read()))

    def _standings_as_read(self) -> dict[str, Standing]:
        """Return `_standing` of every row, reading each only once until `read_again`."""
        board, read = self.board, self._standings_read
        if (under := (board.laid, self.encounter.state, tuple(self.sides))) != self._read_under:
            self._read_under = under
            read.clear()
        for figure_id in self.rows.keys() - read.keys():
            read[figure_id] = self._standing(self.rows[figure_id], board)
        return {figure_id: read[figure_id] for figure_id in self.rows}

    def _sight_of(
        self,
        read_figures: Callable[[], dict[str, AnyFigure]],
        standings: dict[str, Standing],
        left: AnyScene | None = None,
    ) -> Sight:
        board = self.board
        scene = self._scene_of(read_figures() if board.laid and board.sight else {})
        if left:
            scene = replace(scene, ground=left.ground, move=left.move, hour=left.hour)
        return Sight(self.ruleset.board, scene, standings, Log(self.encounter.pk, self.encounter.looks), self.as_side)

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

    def _is_out_of_play(self, row: Figure) -> bool:
        return self.encounter.state == State.PREPARING and str(row.character_id) in self._out_of_play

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

    def _seat_newcomers(self) -> None:
        """Give a row at the standing table to each character who lacks one. The referee's own start hidden."""
        characters = self.campaign.characters.filter(role=Character.Role.CHARACTER)
        if newcomers := list(characters.exclude(figures__encounter=self.encounter).values_list("pk", flat=True)):
            seated = self.encounter.figures.count()
            place = {"encounter": self.encounter, "side_id": next(iter(self.sides)), "presence": Presence.PRESENT}
            stance = as_json(self.ruleset.stored.stance())
            rows = [
                Figure(character_id=each, position=seated + index, hidden=True, stance=stance, **place)
                for index, each in enumerate(newcomers)
            ]
            Figure.objects.bulk_create(rows, ignore_conflicts=True)


def _is_free(character: Character) -> bool:
    """Return whether a character belongs at the standing table. One whose naming was undone is an extra again."""
    return character.role == Character.Role.CHARACTER and not character.archived and not character.engaged_in
