"""Mythus, as the rest of the product sees it."""

from rules.engine.actions import Action, FigureAction
from rules.engine.display import Words
from rules.interface.cards import Guide
from rules.interface.passing import Downtime
from rules.interface.ruleset import CardRules, DisplayRules, KitRules, PlayRules, ReferenceRules, RuleSet, Stored
from rules.mythus import display
from rules.mythus.cards import editing, guide
from rules.mythus.cards.advances import ADVANCEMENT
from rules.mythus.cards.approval import needs_approval
from rules.mythus.cards.budget_notes import field_notes
from rules.mythus.cards.face import advice, card_face, card_numbers
from rules.mythus.cards.following import follow_tables
from rules.mythus.cards.reading import read_cards
from rules.mythus.cards.ready_made import ready_made
from rules.mythus.cards.report import REPORTS
from rules.mythus.cards.writing import write_card
from rules.mythus.checks.actions import Check, Kata
from rules.mythus.checks.joss import RollJoss, SpendJoss, roll_for_copy
from rules.mythus.clock.actions import EndCT, Finish, PassCTs, PassTime
from rules.mythus.dues import dues, routine_dues
from rules.mythus.fight.acting import Act, Break, Release
from rules.mythus.fight.board import BOARD
from rules.mythus.fight.deeds import deeds
from rules.mythus.fight.giving_up import GiveUp
from rules.mythus.fight.lighting import TendLight
from rules.mythus.fight.look_alike import look_alike
from rules.mythus.fight.planning import Forgo, Initiative, Plan
from rules.mythus.fight.readiness import Defend, Equip
from rules.mythus.fight.talking import Sway, Talk
from rules.mythus.fight.things import DisarmTrap, Drop, Force, OpenChest, PickLock, Search, Take, ways_to_force
from rules.mythus.figure.gate import GATE
from rules.mythus.figure.items import COINS, item_name, starting_kit
from rules.mythus.house import HOUSE
from rules.mythus.market.crafting import Craft
from rules.mythus.market.fares import cannot_walk, fares
from rules.mythus.market.trade import TRADE, as_armed
from rules.mythus.martial.designs import Design, Judge
from rules.mythus.martial.learning import Learn
from rules.mythus.plans.plan_rules import PLANS
from rules.mythus.referee.prepared_effects import EFFECTS
from rules.mythus.referee.rewards import Reward
from rules.mythus.referee.set_status import Harm, SetStatus
from rules.mythus.reference.articles import articles
from rules.mythus.rulebook import rulebook
from rules.mythus.senses import Notice
from rules.mythus.state.card import Card
from rules.mythus.state.status import Figure, Scene, Stance, Status
from rules.mythus.tactics.fighting import FIGHTING
from rules.mythus.tactics.tactics import TACTICS
from rules.mythus.turn.aftermath import mend, withdrawn
from rules.tactics.playing import Pilot
from rules.travel.fares import TravelRules

ACTIONS: tuple[type[Action], ...] = (
    *(Plan, Act, Check),
    *(Forgo, GiveUp, Release, Break, Defend, Equip, TendLight),
    *(Talk, Sway, Search, OpenChest, Take, Drop, PickLock, Force, DisarmTrap),
    *(Kata, Learn, Design),
    *(Craft, SpendJoss),
    *(Initiative, EndCT, PassCTs, PassTime, Finish),
    *(SetStatus, Harm, Reward, Judge, RollJoss, Notice),
)


def first_action(scene: Scene, figure: Figure) -> type[FigureAction]:
    """Return the action that the panel opens on when this figure is selected."""
    if not scene.in_encounter:
        return Check
    return Plan if figure.stance.start is None else Act


MYTHUS = RuleSet(
    key="mythus",
    name="Mythus",
    credit=(
        "These rules for Dangerous Journeys: Mythus follow Dangerous Ideas #5 (March 1995), edited by Hawkeye: city"
        " guards by Rodney Morris, crafting and quality by Michael Hill, martial arts by Dan Beck, and Tora by Hawkeye."
    ),
    words=Words(
        turn="CT",
        turn_means="Critical Turn: one turn of a fight, played in segments.",
        table_actions="Time, initiative and rewards",
        ready_made="The city guards are the article's own.",
    ),
    rulebook=rulebook,
    stored=Stored(card=Card, status=Status, stance=Stance, signed_status=("joss",)),
    cards=CardRules(
        face=card_face,
        numbers=card_numbers,
        advice=advice,
        reports=REPORTS,
        fields=editing.card_fields,
        from_values=editing.card_from,
        field_notes=field_notes,
        folded_sections=editing.FOLDED,
        guide=Guide(guide.questions, guide.implied),
        ready_made=ready_made,
        peaceful_fields=editing.PEACEFUL,
        edits_need_approval=lambda rules: rules.option("card_edits") == "approval",
        needs_approval=needs_approval,
        edits_ask_for_arms=True,
        read=read_cards,
        write=write_card,
    ),
    play=PlayRules(
        actions={action.key: action for action in ACTIONS},
        gate=GATE,
        first_action=first_action,
        end_move=EndCT,
        finish=Finish,
        dues=dues,
        routine_dues=routine_dues,
        by_timeline=True,
        deeds=deeds,
        ways_to_force=ways_to_force,
        roll_for_copy=roll_for_copy,
        mend=mend,
        withdrawn=withdrawn,
        look_alike=look_alike,
    ),
    kit=KitRules(
        starting=starting_kit,
        item_name=item_name,
        as_armed=as_armed,
        coins=COINS,
    ),
    reference=ReferenceRules(
        articles=articles,
        house_form=HOUSE.form,
        amend=HOUSE.amend,
        follow_tables=follow_tables,
        house_links={"katas": "weapons"},
    ),
    display=DisplayRules(
        badges=display.badges,
        gauges=display.gauges,
        doing=display.doing,
        emblem=display.emblem,
        result_words=display.RESULT_WORDS,
        timeline=display.timeline_ticks,
    ),
    effects=EFFECTS,
    trade=TRADE,
    plans=PLANS,
    travel=TravelRules(fares, cannot_walk=cannot_walk),
    board=BOARD,
    advancement=ADVANCEMENT,
    tactics=TACTICS,
    autopilot=Pilot(FIGHTING),
    clock=Downtime(lambda days, hours: PassTime(days=days, hours=hours)),
)
