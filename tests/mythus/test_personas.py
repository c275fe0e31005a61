"""Making campaigns and personas."""

import html
import json
import re
from itertools import product

import pytest

from campaigns.journal.links import Directory, names_in
from campaigns.models import Campaign
from characters.models import Character, Proposal
from morval_site.cli import main
from rules.engine.scene import Figure
from rules.mythus.cards import editing
from rules.mythus.ruleset import MYTHUS
from rules.mythus.state.status import Stance, Status
from rules.mythus.turn.moves import moves
from tests.driver import Person
from tests.mythus.conftest import add_persona
from tests.rules.mythus.dojo import GUARDS_TEXT, RULES
from tests.rules.script import EXAMPLES
from tests.state import fresh


def notes(page):
    found = re.findall(r'data-note="(\w+)" data-closed="([^"]*)">(.*?)</div>', page.html, re.DOTALL)
    return {field: (json.loads(html.unescape(closed)), text) for field, closed, text in found}


@pytest.mark.parametrize(("typed", "made"), [("mythus", ["mythus"]), ("", ["morval"]), ("chess", [])])
def test_a_referee_picks_the_rules(referee, typed, made):
    referee.open("/").form("rules").send(name="New", rules=typed)

    assert [each.ruleset_key for each in Campaign.objects.filter(name="New")] == made


def test_the_pasted_guards_come_with_their_misprints_pointed_out(referee):
    page = referee.get("paste").form("text").send(text=GUARDS_TEXT)

    assert all(name in page for name in ("Standard Watchman", "Armar", "Civilar", "Standard Guardsman"))
    assert "Vital 26 23 25 25 23 30 25 (35)" in page


def test_the_builder_says_what_is_spent_and_what_is_closed(player):
    form = player.get("new-card").form("lethal")

    found = notes(form.send(preview="yes", lethal=12, non_lethal=20, techniques_1=["jab", "cross"]))

    assert "7 of 12 spent" in found["techniques_1"][1]
    assert {"elbow_forearm": "too costly"}.items() <= found["techniques_1"][0].items()
    assert "trip_push" not in found["techniques_1"][0]
    assert (found["techniques_2"][0]["joint_lock"], found["techniques_3"][0]["atemi_strike"]) == (
        "needs Grab",
        "needs Martial Arts",
    )
    assert "leg_sweep" in found["techniques_4"][0]
    over = {"name": "Kai", "lethal": 6, "techniques_1": ["jab", "cross"]}
    assert "cost 7, and its STEEP is 6" in notes(form.send(preview="yes", **over))["techniques_1"][1]
    assert list(form.send(**over).errors) == ["techniques_1"]


def test_every_guided_persona_is_one_that_the_editor_accepts():
    questions = MYTHUS.cards.guide.questions(RULES)
    choices = [[each.value for each in field.options] for field in questions[:3]]
    for calling, experience, build in product(*choices):
        answers = {"calling": calling, "experience": experience, "build": build, "weapon": "Rod", "suit": "Plate suit"}
        card = MYTHUS.cards.guide.card(answers, RULES)

        assert editing.card_from({each.name: each.default for each in editing.card_fields(card, RULES)}, RULES) == card
        assert not MYTHUS.cards.advice(card, RULES)
        assert bool(card.techniques) == card.description.startswith("Martial")


def test_arms_written_on_a_card_reach_the_kit_once_the_referee_allows(referee, player, ilse):
    referee.get("edit-card", ilse).form("lethal").send(usual_weapons=["Dagger"], armour=["Helmet"])
    player.get("edit-card", ilse).form("lethal").send(armour=["Helmet", "Plate suit"])

    assert fresh(ilse).read_kit() == {"Bo stick": 1, "Dagger": 1, "Helmet": 1}
    assert Proposal.objects.get().items == {"Plate suit": 1}


def test_a_persona_prints_on_a_whole_page_with_its_kit(player, ilse):
    page = player.get("print-character", ilse)

    assert "a4-page" in re.search(r"css/paper/\S+", page.html)[0]
    assert "Kit Bo stick Purse nothing" in page


def test_one_click_adds_tora_and_every_link_in_it_leads_somewhere(player):
    player.open("/").form("key", "/sample/").send(sample="tora")

    tora = Campaign.objects.get(name="Tora, 502")
    member = tora.members.get()
    linked = set().union(*(names_in(page.text) for page in tora.pages.all()))
    assert "year 502" in Person(tora, player.user, member).get("home")
    assert linked <= Directory(member).by_name.keys()
    assert len(linked) > 30
    assert tora.encounters.get(state="preparing").figures.filter(character__role=Character.Role.EXTRA).count() == 2


def test_the_terminal_reads_the_guards(capsys):
    assert main(["cards", str(EXAMPLES / "city-guards.txt"), "--rules", "mythus", "--json"]) == 0

    out, err = capsys.readouterr()
    cards = json.loads(out)
    assert [[card[key] for key in ("m", "p", "s", "wl", "cl")] for card in cards] == [
        [60, 80, 60, 60, 72],
        [66, 90, 60, 67, 81],
        [70, 100, 60, 75, 90],
        [80, 100, 60, 75, 90],
    ]
    assert [(each["name"], each["bac"]) for each in cards[0]["weapons"]] == [
        ("Rod", 45),
        ("Dagger", 45),
        ("Short sword", 46),
    ]
    assert "Vital" in err
    assert main(["cards", "-", "--rules", "chess"]) == 2


def test_the_terminal_gives_the_odds_of_one_attack(tmp_path, capsys):
    two = tmp_path / "two.txt"
    two.write_text(GUARDS_TEXT[: GUARDS_TEXT.index("Civilar")])

    assert main(["odds", "melee", str(two), "--rules", "mythus", "--json"]) == 0

    chances = json.loads(capsys.readouterr().out)
    assert (chances["miss"], chances["fumble"]) == ("13/25", "1/50")  # BAC 46: 47 to 98, and 99 or 00


@pytest.mark.parametrize(
    ("calling", "weapon", "kit", "attack"),
    [
        ("soldier", "usual", {"Short sword", "Leather armour"}, "pierce:Short sword"),
        ("stylist", "usual", {"Bo stick"}, "2_handed:Bo stick"),
        ("stylist", "Nunchaku", {"Nunchaku"}, "jointed_weapons:Nunchaku"),
    ],
)
def test_a_guided_novice_has_arms_that_it_can_use(calling, weapon, kit, attack):
    answers = {"calling": calling, "experience": "25", "build": "even", "weapon": weapon, "suit": "usual"}

    card = MYTHUS.cards.guide.card(answers, RULES)

    figure = Figure("kai", "Kai", "", card, Status(), Stance(), MYTHUS.kit.starting(card, RULES))
    assert (set(figure.kit), attack in moves(figure, RULES)) == (kit, True)


def test_the_guide_refuses_a_weapon_that_the_calling_cannot_use(player):
    page = player.get("guided-card").form("calling").send(name="Kai", calling="smith", weapon="Sai")

    assert "only to a Martial stylist" in str(page.errors["weapon"])


def test_known_ks_areas_have_fields_and_a_typed_line_outranks_its_field(campaign, referee, ilse):
    form = referee.get("edit-card", ilse).form("lethal")

    form.send(steep_in_acrobatics="", steep_in_policework="20", steep_in_smithing="30", skills="smithing 45: Locks")

    known = {each.name.title(): each.steep for each in fresh(ilse).read_card(campaign).skills}
    assert (known["Police Work"], known["Smithing"], "Acrobatics" in known) == (20, 45, False)


@pytest.mark.parametrize("route", ["character", "print-character"])
def test_a_sheet_has_the_numbers_of_a_weapon_that_is_only_in_the_kit(referee, route):
    smith = add_persona(referee, "Smith", "Smith", {"Long sword (Unsurpassed)": 1})

    assert "Long sword (Unsurpassed) 23 4D6+10 C/P 1 4 8" in referee.get(route, smith)


def test_a_sheet_gives_each_techniques_attacks_and_changes_what_is_in_hand(player, ilse):
    ilse.items.create(name="Dagger", count=1)

    player.post("refit", ilse, item="Dagger", verb="Wield")

    assert all(each in player.get("character", ilse) for each in ("In hand Dagger", "Atk/CT", "Jab 52 2D4+4 3"))


def test_a_martial_artist_sees_their_own_fac_against_a_face_down_card(player, fight, ilse, watchmen):
    assert "own FAC 52, which the foe's armour lowers" in player.look(fight, ilse, "act", using="jab")
