"""An encounter's rows in memory, and the figures and sides that they hold, before anything that follows from sight."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, Generic, TypeVar
from uuid import UUID

import msgspec
from django.db.models import Q
from django.utils.functional import cached_property
from msgspec.structs import replace

from campaigns.caching import Cache
from campaigns.database.json_values import as_json
from campaigns.models import Member
from characters.access import controls
from characters.goods.kits import is_dead
from characters.models import Artefact, Character
from characters.natures import natures_among
from characters.showing import as_figure
from encounters.models import Encounter, Figure, Presence, State
from encounters.state import loading
from encounters.state.drawing_store import drawings_of
from encounters.state.progress import progress_of
from rules.adventure.script import Script
from rules.board.state import Board
from rules.engine.briefs import NEW_MIND, NO_BRIEF, Brief, Mind
from rules.engine.scene import AnyFigure, AnyScene, Scene, Side

Row = TypeVar("Row")
Value = TypeVar("Value")


class RowReader(Generic[Value]):
    """Keeps what was read from each figure's row, so that a step in a crowd costs only the rows that it changed."""

    def __init__(self) -> None:
        self.values: dict[str, Value] = {}
        self._changed: set[str] = set()

    def forget(self, figure_ids: Iterable[str]) -> None:
        self._changed.update(figure_ids)

    def read(self, rows: Mapping[str, Row], read_one: Callable[[Row], Value]) -> dict[str, Value]:
        """Return each row's value by id. Do not alter the result, which is returned again until a row changes."""
        known, changed = self.values, self._changed
        if known.keys() != rows.keys():
            kept = known.keys() - changed
            self.values = {key: known[key] if key in kept else read_one(row) for key, row in rows.items()}
        elif changed:
            self.values = known | {key: read_one(rows[key]) for key in changed if key in rows}
        changed.clear()
        return self.values


class TableRows:
    """The first layer of a `Table`. It is loaded in a number of queries that does not depend on its figures."""

    def __init__(self, encounter: Encounter) -> None:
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
        self._figures_read = RowReader[AnyFigure]()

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

    def _is_out_of_play(self, row: Figure) -> bool:
        return self.encounter.state == State.PREPARING and str(row.character_id) in self._out_of_play

    def unnumbered(self) -> list[str]:
        """Return the ids of the extras who are present and have yet to be given a number."""
        found = [figure_id for figure_id, row in self.rows.items() if not row.number and row.series]
        return list(filter(self.figures.__contains__, found)) if found else []

    @property
    def in_play(self) -> bool:
        """Whether figures can act: the fight is running, or this is the standing table."""
        return self.encounter.state in (State.RUNNING, State.BETWEEN)

    @property
    def board(self) -> Board:
        """The board as it now stands. Until it changes, every request of a process gets the same object."""
        return self.drawings.board(self.encounter.board)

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

    def read_again(self, figure_ids: Collection[str]) -> None:
        """Forget all that was worked out from the rows, which have changed. Of the figures, only these have."""
        self._figures_read.forget(figure_ids)
        vars(self).pop("_out_of_play", None)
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
        return self.cache("figures", lambda: self._figures_read.read(self.figures, self._read_figure))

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
