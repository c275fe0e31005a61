"""A battle of hundreds, from adding its figures to Finish, as the requests that the referee's browser would send."""

import re
from collections.abc import Generator
from typing import NamedTuple
from urllib.parse import urlencode
from uuid import uuid4

from campaigns.log import undoing
from campaigns.models import Role
from characters.belongings.services import change_kit
from characters.cards.services import Newcomer, add_characters
from encounters.board.drawing import svg_point
from encounters.board.laying import lay, lay_from_file
from encounters.models import Figure
from encounters.play.due import digest, due_for
from encounters.play.figures import add_figures
from encounters.play.offers import ID_SEPARATOR, MAX_SELECTED
from encounters.state.table import Table
from tests import factories
from tests.bench.web_pages import fields_of
from tests.bench.web_seed import Group
from tests.dungeons import dungeon, room_centres

GROUNDS = NO_BOARD, OPEN_BOARD, DUNGEON = "no board", "open board", "dark dungeon"
PLAYERS = 5
APART = 2  # inches between the ranks, until they close


class Troops(NamedTuple):
    """What differs between the rule sets."""

    hero: str
    ours: str
    theirs: str
    added: str
    wall: str
    closing: str  # the action that makes a fight fall due


TROOPS = {
    "morval": Troops("Sir Hardasbras", "Spearman", "Bandit", "Bandit archer", "inner_wall", "engage"),
    "mythus": Troops("Martial artist", "Guardsman", "Watchman", "Watchman", "wall", "plan"),
}


class Press(NamedTuple):
    """One request. It is a GET if it has no fields, and is not timed if it has no name."""

    name: str
    path: str
    fields: dict | None = None
    changes_the_table: bool = False


Presses = Generator[Press, str, None]  # each is sent the text of its answer


class Battle:
    """Two equal sides, in preparation and short of the third of their figures that the first press adds."""

    def __init__(self, ruleset, ground, figures):
        self.troops, self.ground, self.figures = TROOPS[ruleset], ground, figures
        self.referee = referee = factories.MemberFactory(role=Role.REFEREE, campaign__ruleset_key=ruleset)
        campaign = referee.campaign
        players = factories.MemberFactory.create_batch(PLAYERS, campaign=campaign)
        party = factories.PartyFactory(campaign=campaign, open_to_players=True)
        hero = next(each for each in campaign.ruleset.cards.ready_made() if each.name == self.troops.hero)
        heroes = [
            Newcomer(f"Hero {number}", hero.card, hero.kit, party_id=party.pk, controller_id=player.pk)
            for number, player in enumerate(players, 1)
        ]
        for character in add_characters(referee, uuid4(), heroes):
            change_kit(referee, uuid4(), character.pk, "Torch", 1)
        encounter = factories.EncounterFactory(by=referee, party=party)
        self.sides = ours, theirs = [side.pk for side in encounter.sides.all()]
        add_figures(referee, uuid4(), encounter.pk, ours, f"ready:{self.troops.ours}", figures // 2 - PLAYERS)
        add_figures(referee, uuid4(), encounter.pk, theirs, f"ready:{self.troops.theirs}", figures // 6)
        if ground == OPEN_BOARD:
            lay(referee, uuid4(), encounter.pk, 90, 40)
        elif ground == DUNGEON:
            drawn = dungeon(20, 600, wall=self.troops.wall, dark=True, open_doors=1, lights=1 / 2)
            lay_from_file(referee, uuid4(), encounter.pk, drawn, None, may_replace=False)
        self.group = Group(campaign.pk, encounter.pk, [referee, *players], [])

    def table(self):
        return Table.of(self.referee, self.group.encounter)

    def before_the_start(self) -> Presses:
        who = {"who": f"ready:{self.troops.added}", "count": self.figures // 3}
        yield Press("Add a third of them", self.group.url("add-figures", self.group.encounter, self.sides[1]), who)
        self._form_ranks(APART)
        yield Press("Start", self.group.at_table("encounter-step"), {"step": "start"})

    def in_play(self) -> Presses:
        at_table, table = self.group.at_table, self.table()
        theirs = [each.id for each in table.scene.members(str(self.sides[1]))]
        third = theirs[-self.figures // 3 :]
        if "shoot" in table.ruleset.play.actions:
            yield from self._act("Shoot with a third", third, "shoot", inches=APART)
            yield from self._undo()
        if self.ground != NO_BOARD:
            x, y = start = table.scene[third[0]].at
            drag = {"figure": third[0], "group": ID_SEPARATOR.join(third), "move": 1}
            drag |= {"start": svg_point(start), "to": svg_point((x - APART / 2, y))}
            yield Press("Move a third: the drag", f"{at_table('move-figure')}?{urlencode(drag)}")
            yield Press("Move a third", at_table("move-figure"), drag, True)
            yield from self._undo()
        self._form_ranks(0)
        if "fight" in table.ruleset.play.actions:
            yield from self._act("Fight with a third", third, "fight")
            yield from self._undo()
        yield from self._close()
        table = self.table()
        yield Press("Settle all", at_table("settle"), {"all": digest(table, due_for(self.referee, table))}, True)
        yield Press("The table page after it", at_table("table"))
        yield Press("The log page after it", self.group.url("log"))
        yield from self._undo("The preview of its undo", "Its undo")
        yield Press("Its redo", self.group.url("redo", undoing.redoable_undo(self.group.encounter).uuid), {}, True)
        yield Press("End move", at_table("end-move"), {"move": 1}, True)
        yield Press("Finish", at_table("encounter-step"), {"step": "finish"}, True)

    def _form_ranks(self, gap):
        """Stand the sides face to face in pairs: in long files on an open board, and four pairs to a room."""
        if self.ground == NO_BOARD:
            return
        table = self.table()
        base = 2 * max(map(table.ruleset.board.radius, table.scene.figures.values()))
        if self.ground == DUNGEON:
            places = [(x - 2, y - 2 + file) for x, y in room_centres(table.board) for file in range(4)]
        else:
            places = [(4 + 8 * rank, 4 + 2 * file) for rank in range(10) for file in range(15)]
        for across, side in enumerate(self.sides):
            rows = [row for row in table.figures.values() if row.side_id == side]
            for row, (x, y) in zip(rows, places, strict=False):
                row.at = [round(x + across * (base + gap), 2), y]
        Figure.objects.bulk_update(table.figures.values(), ["at"])

    def _close(self) -> Presses:
        """Give everyone a fight that is due. In Morval Earth, one side's engaging does it for both."""
        scene, closing = self.table().scene, self.troops.closing
        for side in self.sides if closing == "plan" else self.sides[:1]:
            ids = [each.id for each in scene.members(str(side))]
            size = min(self.figures // 3, MAX_SELECTED)
            for first in range(0, len(ids), size):
                name = f"{closing.title()} with a third" if (side, first) == (self.sides[0], 0) else ""
                yield from self._act(name, ids[first : first + size], closing)

    def _act(self, name, actors, action, **answers) -> Presses:
        """Select figures, aim them at the whole of the other side, and throw."""
        panel, table = self.group.at_table("panel"), self.table()
        html = yield Press(name and f"{name}: the panel", f"{panel}?actor={ID_SEPARATOR.join(actors)}&action={action}")
        foes = next(side for side in map(str, self.sides) if side != table.scene[actors[0]].side)
        if self.ground == NO_BOARD or action != "plan":  # left alone, a plan is against the nearest
            answers[table.ruleset.play.actions[action].aimed_by] = foes
        html = yield Press(name and f"{name}: the odds", panel, fields_of(html) | answers)
        yield Press(name, panel, fields_of(html) | {"do": "throw"}, True)

    def _undo(self, preview_name="", name="") -> Presses:
        url = self.group.url("undo", undoing.last_action(self.group.encounter).uuid)
        html = yield Press(preview_name, f"{url}?scope=lot")
        through, shown = re.search(r'name="through" value="([\w-]+)".*"shown": "([\w ]+)"', html).groups()
        yield Press(name, url, {"scope": "lot", "through": through, "shown": shown}, True)
