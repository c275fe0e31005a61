"""An adventure as it is to be playtested: its boards, the ways between them, and the order of places to visit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from rules.adventure.figures import party_of
from rules.adventure.script import Script
from rules.engine.scene import AnyScene
from rules.interface.ruleset import RuleSet
from rules.refusal import Refusal


@dataclass(frozen=True)
class Level:
    """One of an adventure's boards, as it was prepared."""

    name: str
    scene: AnyScene  # only the first has the party in it
    script: Script
    party_side: str  # which the party joins here


@dataclass(frozen=True)
class Plan:
    """What a playtest plays. Boards and places go by their ids."""

    ruleset: RuleSet
    levels: Mapping[str, Level]  # the party starts on the first
    exits: Mapping[str, str]  # from a place to the one that it leads to
    route: Sequence[str]
    secret_exits: frozenset[str] = frozenset()  # taken only where the route goes straight through them
    furtive: bool = False
    searches: bool = True

    @cached_property
    def start(self) -> str:
        return next(iter(self.levels))

    @cached_property
    def party(self) -> list[str]:
        return party_of(self.levels[self.start].scene)

    @cached_property
    def board_of(self) -> dict[str, str]:
        """The board that each place is on."""
        return {place: key for key, level in self.levels.items() for place in level.script.sites}

    def name_of(self, place: str) -> str:
        return self.levels[self.board_of[place]].script.sites[place].name

    def check(self) -> None:
        """Refuse a plan that cannot be played."""
        level = self.levels[self.start]
        scene = level.scene
        if self.ruleset.autopilot is None:
            raise Refusal("Adventures under these rules cannot be playtested.")
        if not any(self.ruleset.tactics.can_fight(scene, scene[each]) for each in self.party):
            raise Refusal("Put the party on the board where it starts. One of it, at least, must be fit to go.")
        if scene.board and (unplaced := [scene[each].name for each in self.party if not scene[each].at]):
            raise Refusal(f"{unplaced[0]} has no place on {level.name}. Set the party out where it starts.")
        for place in (each for each in self.exits.values() if each in self.board_of):
            beyond = self.levels[self.board_of[place]]
            if beyond.scene.board and not beyond.script.sites[place].middle:
                raise Refusal(f"An exit leads to {self.name_of(place)}, which has no pin. Set it down first.")

    def exits_towards(self, board: str, goal: str) -> list[str]:
        """Return the exits of a board from which another can be reached, those with the fewest boards between first."""
        ways = {key: far for key, far in self.exits.items() if key not in self.secret_exits and far in self.board_of}
        reached, found = [goal], []
        for nearer in reached:  # which grows
            for way, far in ways.items():
                if self.board_of[far] == nearer and self.board_of[way] == board:
                    found.append(way)
                elif self.board_of[far] == nearer and self.board_of[way] not in reached:
                    reached.append(self.board_of[way])
        return found
