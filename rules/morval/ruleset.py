"""Morval Earth, as the rest of the product sees it."""

from rules.engine.actions import FigureAction
from rules.engine.display import Words
from rules.interface.cards import Guide
from rules.interface.passing import Downtime
from rules.interface.ruleset import CardRules, DisplayRules, KitRules, PlayRules, ReferenceRules, RuleSet, Stored
from rules.morval import display
from rules.morval.action import after_every_figure_action
from rules.morval.board.board_rules import MorvalBoard
from rules.morval.cards import editing, guide
from rules.morval.cards.advances import ADVANCEMENT
from rules.morval.cards.advice import advice
from rules.morval.cards.face import card_face, card_numbers
from rules.morval.cards.following import follow_tables
from rules.morval.cards.kit import item_name, starting_kit
from rules.morval.cards.look_alike import look_alike
from rules.morval.cards.reading import read_cards
from rules.morval.cards.ready_made import ready_made
from rules.morval.cards.report import REPORTS
from rules.morval.cards.writing import write_card
from rules.morval.chapters import CHAPTERS, dues, routine_dues
from rules.morval.clock.between_fights import take_time_for_work
from rules.morval.clock.chapter import TIME
from rules.morval.clock.hours import PassHours
from rules.morval.clock.moves import EndMove, Finish, poison_warning
from rules.morval.coins import COINS
from rules.morval.figure import engagement
from rules.morval.figure.condition import is_helpless, is_lost
from rules.morval.figure.gate import GATE
from rules.morval.hazards.things import ways_to_force
from rules.morval.house import HOUSE
from rules.morval.magic.actions import Cast
from rules.morval.market.fares import cannot_walk, fares, riding
from rules.morval.market.trade import TRADE
from rules.morval.melee.actions import Fight
from rules.morval.missiles.actions import Shoot
from rules.morval.nerve.causes import stance_on_arrival
from rules.morval.nerve.monsters import with_terror_owed
from rules.morval.plans.plan_rules import PLANS
from rules.morval.prepared_effects import EFFECTS
from rules.morval.reference.articles import articles
from rules.morval.rulebook import rulebook
from rules.morval.state.card import Card
from rules.morval.state.nerve import SideState
from rules.morval.state.status import Ground, Stance, Status
from rules.morval.tactics.deeds import deeds
from rules.morval.tactics.fighting import FIGHTING
from rules.morval.tactics.tactics import TACTICS
from rules.morval.terms import Figure, Scene, numbered_die
from rules.morval.unnoticed import mark_secret_effects, mark_unexplained_spells
from rules.tactics.playing import Pilot
from rules.travel.fares import TravelRules

ACTIONS = {action.key: action for chapter in (*CHAPTERS, TIME) for action in chapter.actions}
after_every_figure_action(take_time_for_work)


def first_action(scene: Scene, figure: Figure) -> type[FigureAction]:
    """Return the action that the figure most likely wants: to cast, to shoot or else to fight."""
    likely: list[type[FigureAction]] = []
    if not figure.stance.foes:
        if figure.card.spells:
            likely.append(Cast)
        if figure.card.missile:
            likely.append(Shoot)
    likely.append(Fight)
    return next((action for action in likely if not action.why_not(scene, figure)), likely[0])


def has_move_unspent(scene: Scene, figure: Figure) -> bool:
    """Whether the figure could still do something in this move, and has done nothing yet."""
    stance = figure.stance
    return not (
        stance.acted
        or stance.moved
        or stance.rounds
        or is_helpless(figure, scene.rules)
        or is_lost(figure, scene.rules)
    )


MORVAL = RuleSet(
    key="morval",
    name="Morval Earth",
    credit="Morval Earth is by J. L. Mumford, morvalearth.co.uk.",
    words=Words(
        turn="move",
        table_actions="Time, morale and ground",
        ready_made="The specimens are the rulebook's own.",
        artefact="Name a spell here, and it casts that spell.",
        leader="Losing the leader tests the side's morale.",
    ),
    rulebook=rulebook,
    stored=Stored(card=Card, status=Status, stance=Stance, side_state=SideState, ground=Ground),
    cards=CardRules(
        face=card_face,
        numbers=card_numbers,
        advice=advice,
        reports=REPORTS,
        fields=editing.card_fields,
        from_values=editing.card_from,
        folded_sections=editing.FOLDED,
        guide=Guide(guide.questions, guide.implied),
        ready_made=ready_made,
        peaceful_fields=editing.PEACEFUL,
        edits_need_approval=lambda rules: rules.option("card_edits") == "approval",
        read=read_cards,
        write=write_card,
    ),
    play=PlayRules(
        actions=ACTIONS,
        gate=GATE,
        first_action=first_action,
        end_move=EndMove,
        finish=Finish,
        dues=dues,
        routine_dues=routine_dues,
        unspent=has_move_unspent,
        die=numbered_die,
        deeds=deeds,
        ways_to_force=ways_to_force,
        mend=lambda scene: with_terror_owed(engagement.mend_engagements(scene)),
        arriving=stance_on_arrival,
        withdrawn=engagement.without_melee,
        unexplained=mark_unexplained_spells,
        kept_secret=mark_secret_effects,
        look_alike=look_alike,
    ),
    kit=KitRules(starting=starting_kit, item_name=item_name, coins=COINS),
    reference=ReferenceRules(
        articles=articles,
        house_form=HOUSE.form,
        amend=HOUSE.amend,
        follow_tables=follow_tables,
        house_links={"weapon": "weapons", "other_weapons.weapon": "weapons", "missile": "missiles", "spells": "spells"},
    ),
    display=DisplayRules(
        badges=display.badges,
        gauges=display.gauges,
        doing=display.doing,
        emblem=display.emblem,
        result_words=display.RESULT_WORDS,
        ground_notes=display.ground_notes,
    ),
    effects=EFFECTS,
    trade=TRADE,
    plans=PLANS,
    travel=TravelRules(fares, riding, cannot_walk),
    advancement=ADVANCEMENT,
    tactics=TACTICS,
    autopilot=Pilot(FIGHTING),
    clock=Downtime(lambda days, hours: PassHours(days=days, hours=hours, despite_poison=True), poison_warning),
    board=MorvalBoard(),
)
