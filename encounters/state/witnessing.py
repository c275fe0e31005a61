"""What the players see of one entry: who comes into view or leaves it, and what is explored on the way.

Every entry at a table passes through `Witness`, whether an action or the referee made it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from encounters.models import Presence
from encounters.state import numbering
from encounters.state.alerts import ALERTS_KEY, alerts_of
from encounters.state.draft import Draft
from encounters.state.exploring import Seen, record_look
from encounters.state.lookout import shows
from encounters.state.passing import Passing, Trails
from encounters.state.sight import Sight
from encounters.state.table import Table
from rules.board.cells import Cells
from rules.board.geometry import Point
from rules.board.shapes import NOWHERE
from rules.engine.explain import Line, listed
from rules.engine.scene import AnyScene
from rules.engine.secrecy import Audience, Part, either
from rules.interface.knowledge import LastSeen

# For one figure, and for several.
COMES = "comes into view", "come into view"
GOES = "goes out of sight", "go out of sight"
PASSES = "is glimpsed", "are glimpsed"


class Witness:
    """Compares what was seen before an entry with what is seen after it, and adds to its draft what follows.

    The table's rows must already be changed. An action gives its `scene` and the `trails` of those who moved.
    `before` is None at the start, when the players have seen nothing yet.
    """

    def __init__(
        self,
        table: Table,
        draft: Draft,
        before: Sight | None,
        scene: AnyScene | None = None,
        trails: Trails | None = None,
        actor: str | None = None,
    ) -> None:
        self.table, self.draft = table, draft
        self.is_start, self.is_action, self.actor = before is None, scene is not None, actor
        if before:
            self._lapse_giving_away(before)
        self.after = table.sight_after(scene, draft.touched) if scene else table.sight()
        self.before = before or self.after
        self.trails = trails or {}
        self.passing = Passing(self.after, self.trails)
        self._ever_seen = self.before.figures_in_view | self.after.figures_in_view | self.passing.glimpsed
        self._number_the_seen()

    def _lapse_giving_away(self, before: Sight) -> None:
        """Stop showing a figure out of sight once it moves or, on a board without sight, leaves the paint."""
        board = self.table.board
        for figure_id in before.given_away:
            was, row = before.figures[figure_id], self.table.rows[figure_id]
            if row.given_away and row.presence == Presence.PRESENT:
                if board.sight:
                    lasts = before.board.sight and was.at == (row.at and tuple(row.at))
                else:
                    lasts = row.at is not None and board.is_unrevealed(row.at)
                self.draft.set(row, given_away=lasts)

    def _number_the_seen(self) -> None:
        table, draft = self.table, self.draft
        rows = table.figures if self.is_start else {key: table.rows[key] for key in table.unnumbered()}
        seen = {each for each in rows.keys() & self._ever_seen if self._anyone_who_saw(each) != ()}
        if self.is_start:
            for figure_id, row in rows.items():
                if figure_id not in seen and row.number:
                    numbering.give_up_number(draft, table.encounter, row, list(table.rows.values()))
                    numbering.give_letter(draft, table.encounter, row)
        for figure_id, number in numbering.numbers_due(table.rows, table.encounter, seen).items():
            draft.set(table.rows[figure_id], number=number)

    # Who is told

    def of_figure(self, figure_id: str) -> Audience:
        """Return who is told what a figure does: all who saw it at any time, unless it moved off or was hidden."""
        if figure_id not in self._ever_seen:
            return ()
        was, now = self.before.figures.get(figure_id), self.after.figures[figure_id]
        if self.is_action and was and was.at and not now.at:  # it has left by the edge
            return self.before.of_figure(figure_id)
        moved_off = was and was.at != now.at and (figure_id == self.actor or not self.is_action)
        return self.after.of_figure(figure_id) if moved_off else self._anyone_who_saw(figure_id)

    def _anyone_who_saw(self, figure_id: str) -> Audience:
        audience = self.after.of_figure(figure_id)
        if audience is None or self.after.figures[figure_id].concealed:
            return audience
        if figure_id in self.before.figures:
            audience = either(audience, self.before.of_figure(figure_id))
        return either(audience, self.passing.of_figure(figure_id))

    @cached_property
    def _names(self) -> dict[str, str]:
        """The figures' names, which an action changes only by bringing someone into view or out of it."""
        if self.is_action and not self._sightings:
            return self.table.shown_names
        return self.table.names(self)

    @cached_property
    def _sightings(self) -> set[str]:
        """The figures that came into anyone's view or left it, or were glimpsed."""
        return self.after.differences_from(self.before) | self.passing.glimpsed

    def cast(self, only: Collection[str]) -> dict[str, Part]:
        """Return the parts that some figures and sides have in the entry."""
        return self.table.cast(self, only, self._names)

    def of_place(self, point: Point, radius: float = 0) -> Audience:
        """Return who saw a point, before the entry or after it."""
        now = self.after.of_place(point, radius)
        return now if now is None else either(self.before.of_place(point, radius), now)

    def announcements(self, cast: dict[str, Part]) -> list[Line]:
        """Return the lines that tell who came into view or left it, and add to the cast the parts that they need."""
        lines = []
        for index, ((wordings, audience), figure_ids) in enumerate(self._changes_of_view().items()):
            who = {f"who{number}": f"{each}/seen{index}" for number, each in enumerate(figure_ids)}
            cast |= {f"{each}/seen{index}": Part(self._names[each], audience, ()) for each in figure_ids}
            names = listed([f"{{{slot}}}" for slot in who])
            lines.append(Line(f"{names} {wordings[len(who) > 1]}", who, minor=wordings != COMES))
        return lines

    def _changes_of_view(self) -> dict[tuple[tuple[str, str], Audience], list[str]]:
        found = defaultdict(list)
        for figure_id in filter(self._sightings.__contains__, self.table.rows):
            row = self.table.rows[figure_id]
            was, now = self.before.figures.get(figure_id), self.after.figures[figure_id]
            if not (was and was.present and row.presence == Presence.PRESENT) or was.concealed or now.concealed:
                continue
            saw, sees = self.before.of_figure(figure_id), self.after.of_figure(figure_id)
            if now.given_away and not was.given_away:  # whatever gave it away tells of that
                continue
            glimpsed = self._but_for(self.passing.of_figure(figure_id), either(saw, sees))
            for wordings, audience in (
                (COMES, self._but_for(sees, saw)),
                (GOES, self._but_for(saw, sees)),
                (PASSES, glimpsed),
            ):
                if audience != ():
                    found[wordings, audience].append(figure_id)
        return found

    def _but_for(self, audience: Audience, others: Audience) -> Audience:
        if others is None:
            return ()
        if not others:
            return audience
        return tuple(sorted(set(self.after.groups if audience is None else audience).difference(others)))

    # What is remembered

    def observed(self) -> dict[str, Any]:
        """Return what the entry must keep: what each of the players' sides explored, and any alerts for the referee."""
        sides = {}
        if self.after.board.sight:
            changed = dict(self._changed_drawings())
            for side in sorted(self.after.sides):
                if not changed and self._sees_nothing_new(side):
                    continue
                seen = Seen(self._ground_seen(side).to_bytes(), self._missed_by(side, changed))
                if seen.cells or seen.missed:
                    sides[side] = seen
        observed = record_look(self.draft, self.table.encounter, sides)
        if alerts := list(alerts_of(self.table, self.before, self.after, self.trails)):
            observed[ALERTS_KEY] = alerts
        return observed

    def _sees_nothing_new(self, side: str) -> bool:
        """Return whether a side's view stayed as it was throughout, as it does for most actions."""
        return not self.trails and self._was_watching(side) and self.after.has_same_view(side, self.before)

    def _was_watching(self, side: str) -> bool:
        """Return whether a side had a view before the entry, on the same ground as now."""
        before = self.before
        return not self.is_start and before.board.sight and side in before.sides and self.draft.stretch == 1

    def _ground_seen(self, side: str) -> Cells:
        """Return what a side's movers saw on their way, and all that came into its view or left it.

        Nothing else goes in, or undoing an earlier entry would not take back what that one showed.
        """
        now = self.after.cells_in_view(side)
        if not self._was_watching(side):
            return now
        was = self.before.cells_in_view(side)
        on_the_way = self.passing.cells(side)
        return on_the_way if now is was else (now - was) | (was - now) | on_the_way

    def _changed_drawings(self) -> Iterator[tuple[str, LastSeen]]:
        """Yield each drawing that the entry opened, shut, breached or brought to light, with how it stood before."""
        before, after = self.before, self.after
        if not before.board.sight or (before.board is after.board and before.scene.ground == after.scene.ground):
            return
        breached = before.lookout.broken ^ after.lookout.broken
        for now in after.board.features:
            was = before.board.find(now.id)
            if was and (was is not now or now.id in breached):
                state = before.lookout.state_of(was)
                if not self.is_action and was.hidden and not now.hidden:  # the referee shows it to everyone
                    continue
                if state != after.lookout.state_of(now):
                    yield now.id, state

    def _missed_by(self, side: str, changed: Mapping[str, LastSeen]) -> dict[str, LastSeen | None]:
        """Return the changes that a side did not see, and None for each earlier one that it has now seen."""
        earlier = self.after.memory_of(side).missed
        if not (earlier or changed):
            return {}
        was = self.before.view_of(side) if self._was_watching(side) else NOWHERE
        views: Sequence[Any] = [was, self.after.view_of(side), *self.passing.views(side)]
        missed: dict[str, LastSeen | None] = {}
        for feature_id in {**earlier, **changed}:
            feature = self.after.board.find(feature_id)
            if feature and any(shows(view, feature) for view in views):
                if feature_id in earlier:
                    missed[feature_id] = None
            elif feature_id in changed:
                missed[feature_id] = changed[feature_id]
        return missed
