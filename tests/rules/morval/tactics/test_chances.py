"""The quick odds by which figures choose are those of the resolvers."""

import pytest

from rules.engine.resolve import odds
from rules.morval.magic.actions import Cast
from rules.morval.melee.actions import Fight
from rules.morval.missiles.actions import Shoot
from rules.morval.tactics.chances import chance_of, dodging, fighter, round_odds, shot_odds
from rules.morval.tactics.spell_odds import harm_odds
from tests.rules.morval.cast import KNIGHT, MISTE, RULES, WILL, armed, bandit, stage
from tests.rules.script import changed, choosing

WOUNDED = {"harm": "wounded", "wounds": 1}


def resolved(command, scene, *figures):
    """The chances that one of the figures is felled, and that one is only wounded."""
    chances = [(verdict, chance) for verdict, chance in odds(command, scene).chances.items() if verdict.who in figures]
    felled = sum(chance for verdict, chance in chances if verdict.key in ("crippled", "dead", "stunned"))
    return pytest.approx((felled, sum(chance for verdict, chance in chances if verdict.key == "wounded")))


@pytest.mark.parametrize(
    ("lone", "group", "options"),
    [
        (WILL, [armed(bandit(), "spear")], {}),
        (KNIGHT, [armed(bandit(1), "morning_star"), changed(bandit(2), status=WOUNDED)], {}),
        (KNIGHT, [bandit(1), changed(armed(bandit(2), "axe"), status=WOUNDED)], {"repeated_wounds": "cripples"}),
        (
            KNIGHT,
            [bandit(1), changed(bandit(2), card={"wounded": 4, "crippled": 5, "dead": 6})],
            {"group_victim": "random"},
        ),
        (KNIGHT, [armed(bandit(1), "halberd"), bandit(2), armed(bandit(3), "knife")], {}),
        (changed(WILL, stance={"fear": "terrified"}), [bandit()], {}),
        (changed(KNIGHT, stance={"fear": "paralysed"}), [bandit()], {}),
    ],
)
def test_a_round_of_melee(lone, group, options):
    scene, ids = (
        stage(lone, *group, house=choosing(**options)),
        [each.id for each in group],
    )
    first, *others = (fighter(each, scene.rules, fresh=True) for each in (lone, *group))
    fight = Fight(actor=ids[0], allies=tuple(ids[1:]), targets=(lone.id,))

    to_lone, to_group = round_odds(first, tuple(others), scene.rules, opening=True)

    assert (to_lone, to_group) == (resolved(fight, scene, lone.id), resolved(fight, scene, *ids))


def test_a_dodge():
    scene, dodge = stage(WILL, bandit()), Fight(actor=WILL.id, targets=("bandit",), aim="dodge")

    to_will, to_bandit = round_odds(
        dodging(fighter(WILL, RULES), RULES), (fighter(bandit(), RULES),), RULES, opening=False
    )

    assert (to_will, to_bandit) == (resolved(dodge, scene, WILL.id), (0, 0))


def test_a_shot_at_a_shield():
    target = changed(bandit(), card={"parry_missile": 7})
    shot = Shoot(actor=WILL.id, target=target.id, inches=12)

    assert shot_odds(7, -4, fighter(target, RULES)) == resolved(shot, stage(WILL, target), target.id)


@pytest.mark.parametrize("spell", ["magic_bolt", "fire_missile", "breaching_bolt"])
def test_a_spell_of_harm(spell):
    wizard = changed(MISTE, card={"spells": (spell,)})
    hurt = harm_odds(RULES.spells[spell], True, fighter(KNIGHT, RULES), RULES)
    cast = Cast(actor=wizard.id, spell=spell, target=KNIGHT.id)

    assert tuple(chance_of(3) * each for each in hurt) == resolved(cast, stage(wizard, KNIGHT), KNIGHT.id)
