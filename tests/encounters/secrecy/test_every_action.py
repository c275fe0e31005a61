"""Every action of every rule set, by and against hidden figures and in secret, while a player reads every byte."""

import random
from typing import ClassVar
from uuid import uuid4

import msgspec
import pytest

from campaigns.log.undoing import undo
from campaigns.models import Entry
from encounters.access import standing_table
from encounters.play import services
from encounters.play.figures import save_side
from encounters.play.offers import actions_for
from encounters.play.orders import Order, make_command, questions
from encounters.play.overruling import NewFace, NewVerdict
from encounters.state.table import Table
from rules.dice.sources import Face, RandomDice
from rules.engine import fields
from rules.engine.actions import FigureAction
from rules.engine.resolve import resolve
from rules.morval.ruleset import ACTIONS
from rules.refusal import Refusal
from rules.registry import RULE_SETS
from tests import factories
from tests.encounters.boards import draw
from tests.encounters.chance import answer
from tests.encounters.secrecy.stages import STAGES, set_among_things
from tests.encounters.secrecy.watching import Spy
from tests.state import fresh, last_entry

BY, AGAINST, SECRET = MANNERS = "by the hidden", "against the hidden", "in secret"
TRIES = 8
OF_EACH_KIND = (
    "charm_person",
    "cling",
    "counter_spell",
    "earthquake",
    "magic_bolt",
    "smoke_screen",
    "stranger_sensing",
)
KEPT = 5  # actions that are left standing, for the recap and the replay


@pytest.fixture
def campaign(db, request):
    return factories.CampaignFactory(ruleset_key=getattr(request, "param", "morval"))


class Game:
    """A referee who plays in one manner, and a player who must learn nothing of it."""

    def __init__(self, referee, player, party, manner, monkeypatch):
        self.referee, self.player, self.party, self.manner = referee, player, party, manner
        self.ruleset, self.rng, self.seed = referee.campaign.ruleset, random.Random(0), 0
        self.stage = STAGES[self.ruleset.key](referee.campaign, referee, player, party)
        self.company = [str(each.pk) for each in self.stage.company]
        self.played, self.revealing = set(), set()
        monkeypatch.setattr(services, "server_dice", lambda: RandomDice(self.seed))
        if manner == SECRET:  # they are in view, so their names are no secret
            for each in self.stage.company:
                type(each).objects.filter(pk=each.pk).update(name=each.name.removeprefix("Zq"))

    def start_a_fight(self):
        referee, by = self.referee, self.referee.member
        encounter = factories.EncounterFactory(by=by, party=self.party)
        factories.add_figures(by, encounter, self.stage.rival)
        side = factories.add_side(by, encounter, "Lurkers" if self.manner == SECRET else "Zqside")
        allies = factories.add_side(by, encounter, "Allies" if self.manner == SECRET else "Zqallies")
        save_side(by, uuid4(), encounter.pk, allies.pk, {"allies": [str(side.pk)]})
        for each in self.stage.company:
            factories.add_figures(
                by, encounter, each, side=allies if each in self.stage.beaten else side, hidden=self.manner != SECRET
            )
        referee.get("prepare", encounter).form("notes").send(notes="Zqnotes")
        referee.get("character", self.stage.hero).form("referee_notes").send(referee_notes="Zqtraitor")
        referee.post("board", encounter, width=30, height=20)
        for index, kind in enumerate(self.ruleset.board.kinds(referee.campaign.rules)):
            if kind.opens or kind.secret:
                corners = [f"{index + 1} 1", f"{index + 1.5} 3"]
                drawing = draw(referee, encounter, kind.key, ",".join(corners[: 1 if kind.shape == "spot" else 2]))
                referee.get("feature", encounter, drawing).form("name").send(name="Zqdrawing")
        set_among_things(referee, encounter, self.stage.company[-1])
        factories.start(by, encounter)
        self.sit_at(encounter)

    def sit_at(self, encounter):
        self.encounter, stage = encounter, self.stage
        stage.give_occasions(encounter)
        encounter.figures.filter(character__in=stage.company).update(hidden=self.manner != SECRET)
        encounter.figures.filter(character=stage.rival).update(hidden=False)
        words = set() if self.manner == AGAINST else set(stage.words)
        if self.manner != SECRET:
            words |= {*self.company, *(str(each.pk) for each in encounter.sides.filter(name__startswith="Zq"))}
        if self.manner == BY:
            own = {item.name.lower() for item in stage.hero.items.all()}
            arms = {item.name for item in stage.company[0].items.all() if item.name.lower() not in own}
            words |= {form for each in arms & {"Self bow", "Dagger"} for form in (each, each.lower())}
        self.spy = Spy(self.player, stage.hero, encounter, words)

    def table(self):
        member = fresh(self.referee.member)
        return member, Table.of(member, self.encounter.pk)

    def orders(self):
        """One for each action that has not been played yet and can be, and for each spell of one that asks for it."""
        member, table = self.table()
        actors = [str(self.stage.rival.pk)] if self.manner == AGAINST else self.company
        for action in self.ruleset.play.actions.values():
            if action.key in self.played:
                continue
            figures = actors if issubclass(action, FigureAction) else [None]
            able = [each for each in figures if actions_for(member, table, each, key=action.key)]
            if issubclass(action, FigureAction):
                able = [each for each in able if not action.why_not(table.scene, table.scene[each])]
            spells = list(table.scene.rules.spells) if action.key == "cast" else [None]
            if self.manner != BY:  # a hidden caster's words differ with each spell, and these differ only by kind
                spells = [each for each in spells if each in (None, *OF_EACH_KIND)]
            for spell in spells:
                given = {"spell": spell} if spell else self.stage.answers.get(action.key, {})
                if found := self.best_order(member, table, action, able, given):
                    self.played.add(action.key)
                    yield found

    def best_order(self, member, table, action, actors, given):
        """Of those that the rules accept, one that is aimed where it would do most harm to a secret."""
        wanted = self.company if self.manner == AGAINST else [str(self.stage.hero.pk)]
        fallback = None
        for actor in actors * TRIES:
            seed = self.rng.randrange(10**6)
            try:
                command = self.command(member, table, action, actor, given, wanted)
                play = resolve(command, table.scene_for(action), RandomDice(seed))
            except (Refusal, msgspec.ValidationError):
                continue
            if any(table.scene[each].hidden and not play[each].hidden for each in self.company):
                self.revealing.add(action.key)
            elif any(each in msgspec.json.encode(command).decode() for each in wanted):
                return Order(command, self.manner == SECRET), seed
            elif self.manner != AGAINST or not actor:
                fallback = fallback or (Order(command, self.manner == SECRET), seed)
        return fallback

    def command(self, member, table, action, actor, given, wanted):
        """Random answers. What is typed for a figure or deed that players cannot see is a marker."""
        values, private = {}, self.manner == SECRET or (self.manner == BY and actor)
        for spec in questions(member, table, action, actor, values):
            offered = [each.value for each in getattr(spec, "options", ()) if not each.why_not]
            aimed = [each for each in offered if each in wanted]
            if spec.name in given:
                values[spec.name] = given[spec.name]
            elif aimed and self.rng.random() < 0.8:
                values[spec.name] = aimed if isinstance(spec, fields.Picks) else self.rng.choice(aimed)
            elif isinstance(spec, fields.Text) and spec.name != "spot":
                # An obstacle that is placed in secret is still there to be seen.
                values[spec.name] = f"Zqtyped{spec.name}" if private and (actor or spec.name != "name") else "words"
            elif spec.name == "bonus":
                values["bonus"] = 9  # so that most things work, until they are overruled
            else:
                values[spec.name] = answer(self.rng, spec)
        return make_command(values, action, actor)

    def act(self, order, seed=0):
        self.seed = seed
        return services.act(self.referee.member, uuid4(), self.encounter.pk, lambda *_: order)[0]

    def play_and_take_back(self, order, seed):
        """Act, end with Set status whatever that left on the hero, overrule the action, and undo it."""
        name, entry = repr(order.command), self.act(order, seed)
        if any(each["subject"] == str(self.stage.hero.pk) for each in entry.changes):
            self.spy.follow(name)
            self.end_the_heros_states()
        if words := self.overrulings(entry):
            through = last_entry(chained=True).uuid
            services.overrule(self.referee.member, uuid4(), entry.uuid, through, self.rng.choice(words))
        self.spy.follow(name)
        for each in Entry.objects.filter(pk__gte=entry.pk, chained=True, undone=False).order_by("-pk"):
            undo(self.referee.member, uuid4(), each.uuid, each.uuid)

    def overrulings(self, entry):
        """Another face for the first die, and each other outcome of the first verdict."""
        words = []
        for face in msgspec.convert(entry.data["faces"][:1], list[Face]):
            words.append(NewFace(0, next(each for each in face.die.faces if each != face.value)))
        for ruling in entry.data["rulings"][:1]:
            words += [NewVerdict(0, index) for index, each in enumerate(ruling["among"]) if each != ruling["verdict"]]
        return words

    def end_the_heros_states(self):
        (member, table), hero, action = self.table(), str(self.stage.hero.pk), self.ruleset.play.actions["set_status"]
        values = {}
        for spec in questions(member, table, action, hero, values):
            values[spec.name] = [each.value for each in spec.options] if spec.name == "end" else spec.default
        if values.get("end"):
            self.act(Order(make_command(values, action, hero)))

    def play_through(self):
        """Returns what leaked."""
        self.start_a_fight()
        orders = list(self.orders())
        for order, seed in orders:
            self.play_and_take_back(order, seed)
        self.spy.follow("the last undo")
        charms = [each for each in orders if getattr(each[0].command, "spell", "") == "charm_person"]
        for order, seed in charms + self.rng.sample(orders, min(KEPT, len(orders))):
            self.keep(order, seed)
        self.spy.look_round_the_table()
        assert self.referee.post("encounter-step", self.encounter, step="finish").status < 400
        self.played.add(self.ruleset.play.finish.key)
        self.spy.look_back()
        leaks = self.spy.leaks
        self.sit_at(Table(standing_table(fresh(self.referee.campaign))).encounter)
        for order, seed in list(self.orders()):
            self.play_and_take_back(order, seed)
        self.spy.look_round_the_campaign()
        return leaks + self.spy.leaks

    def keep(self, order, seed):
        """Do it again and leave it standing, if the rules still allow it and it brings nobody into view."""
        _, table = self.table()
        try:
            play = resolve(order.command, table.scene_for(type(order.command)), RandomDice(seed))
        except Refusal:
            return
        if all(play[each].hidden == table.scene[each].hidden for each in self.company):
            self.act(order, seed)
            self.act(Order(self.ruleset.play.end_move()))


@pytest.mark.parametrize("manner", MANNERS)
@pytest.mark.parametrize("campaign", list(RULE_SETS), indirect=True)
def test_no_marker_reaches_a_player(campaign, referee, player, party, manner, monkeypatch):
    game = Game(referee, player, party, manner, monkeypatch)

    leaks = game.play_through()

    assert not leaks, "\n".join(list({each.partition(": ")[2]: each for each in leaks}.values())[:40])

    unplayed = set(campaign.ruleset.play.actions) - game.played - game.revealing - {"craft"}  # which is a plan
    if manner == SECRET:
        assert unplayed == set(), "Give each of these its occasion in stages.py"
    elif manner == BY:
        assert unplayed <= game.stage.in_view_only, "Give each of these its occasion in stages.py"
    else:  # only some actions can be aimed at a figure
        assert any(issubclass(campaign.ruleset.play.actions[key], FigureAction) for key in game.played | game.revealing)


class Curse(FigureAction, frozen=True, kw_only=True):
    """A new action, whose author gave no thought to secrets."""

    key: ClassVar[str] = "curse"
    label: ClassVar[str] = "Curse"
    facts: ClassVar[dict] = {}

    def resolve(self, play):
        victim = next(each for each in play.scene.figures.values() if each.played)
        play.show("against Zqcurse", victim.id, (), **self.facts)
        play.tell("{who} lays Zqcurse on {victim}", who=play[self.actor], victim=victim, **self.facts)
        play.say("{victim} has {what}", victim=victim, what="Zqcurse", **self.facts)
        play.say("Zqcurse is in the air", **self.facts)


@pytest.mark.parametrize(
    ("facts", "leaks_in"),
    [({}, set()), ({"outward": True}, {"stream", "table", "log", "copy", "recap", "replay", "shared-screen"})],
)
def test_a_new_action_is_safe_if_it_states_nothing_and_caught_if_it_states_a_falsehood(
    referee, player, party, monkeypatch, facts, leaks_in
):
    monkeypatch.setitem(ACTIONS, Curse.key, Curse)
    monkeypatch.setattr(Curse, "facts", facts)
    game = Game(referee, player, party, BY, monkeypatch)
    game.played = set(ACTIONS) - {Curse.key}

    leaks = game.play_through()

    assert Entry.objects.filter(kind=Curse.key, undone=False).exists()
    assert {place for place in leaks_in if any(place in each.partition(": Zq")[0] for each in leaks)} == leaks_in
    assert bool(leaks) == bool(leaks_in)
