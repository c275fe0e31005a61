"""`morval cards` and `morval odds`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from morval_site.cli import main
from tests.rules.morval.cast import KNOWN_ODDS
from tests.rules.script import EXAMPLES
from tests.servers import CHECKOUT

SPECIMENS = EXAMPLES / "specimen-cards.txt"
LINES = SPECIMENS.read_text(encoding="utf-8").splitlines(keepends=True)
KNIGHT, WILL, MISTE, TIGER = ("".join(LINES[start:end]) for start, end in ((0, 6), (6, 13), (13, 21), (21, 25)))
BANDIT = 'Bandit, Light\nFol, Mo 6", Fa 6/12, TR 0, SR 0, D-4, C-3, W-2, Ob 1.4\nMe 0 +0 = 0 sword strike 0\n'
HARMS = ("unhurt", "wounded", "crippled", "dead")


@pytest.fixture
def morval(tmp_path, capsys):
    """Run a command on a file with these contents, and give its status, output and errors."""

    def run(command, contents):
        path = tmp_path / "cards.txt"
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        try:
            status = main([str(path) if word == "FILE" else word for word in command.split()])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def known(case):
    return {outcome: str(chance) for outcome, chance in KNOWN_ODDS[case].items()}


def test_cards_as_json_and_as_a_table(morval):
    status, out, err = morval("cards FILE --json", SPECIMENS.read_bytes())

    keys = ("name", "move", "tired", "collapsed", "tr", "sr", "wounded", "crippled", "dead", "melee", "strike")
    assert (status, err) == (0, "")
    assert [[card[key] for key in keys] for card in json.loads(out)] == [
        ["Sir Hardasbras", 5, 5, 10, 3, 1, 5, 6, 7, 1, 2],
        ["Wide Will", 6, 6, 12, 0, 0, 3, 4, 5, 0, 0],
        ["Madame Miste", 5, 5, 10, 1, 3, 2, 3, 4, -4, -1],
        ["Tiger", 9, 7, 14, 4, -1, 3, 4, 5, 5, -1],
    ]
    assert " ".join(morval("cards FILE", TIGER)[1].split()).endswith('Tiger 9" 7/14 +4 -1 3 4 5 1.9 +5 -1 Claws')


def test_remarks_stay_out_of_the_json(morval):
    status, out, err = morval("cards FILE --json", "My cards\n" + BANDIT + "Owes money\n")

    assert (status, json.loads(out)[0]["notes"]) == (0, "Owes money")
    assert "Line 1: “My cards”" in err
    assert "Line 5: “Owes money”" in err


@pytest.mark.parametrize(
    ("others", "case", "name"),
    [
        (TIGER, "Hardasbras (+1, St+2, shield) v Tiger (+5, St-1), one round", "Tiger"),
        (BANDIT * 2, "Two sword bandits (0, W/C/D 2/3/4) v Hardasbras, one round", "one bandit"),
    ],
    ids=["tiger", "bandits"],
)
def test_melee_odds_are_the_known_ones_with_every_key(morval, others, case, name):
    expected = {f"{who} {harm}": "0" for who in ("first", "other") for harm in HARMS}
    expected |= {key.replace("Knight", "first").replace(name, "other"): value for key, value in known(case).items()}

    assert json.loads(morval("odds melee FILE --json", KNIGHT + others)[1]) == expected


def test_the_round_is_not_the_first(morval):
    spear, dagger = (BANDIT.replace("+0 = 0 sword", f"-1 = -1 {weapon}") for weapon in ("spear", "dagger"))

    for cards in ("{0}{1}", "{1}{0}{0}"):
        with_spear = morval("odds melee FILE --json", cards.format(spear, KNIGHT))
        assert with_spear == morval("odds melee FILE --json", cards.format(dagger, KNIGHT))


def test_shooting_odds_are_the_known_ones(morval):
    expected = known("Will, crossbow, 12in (7+), at Tiger")

    found = json.loads(morval("odds shoot FILE --range 12 --json", WILL + TIGER)[1])

    assert found == {key.removeprefix("hit, "): value for key, value in expected.items()}
    at_knight = json.loads(morval("odds shoot FILE --range 9 --json", BANDIT + "Self bow\n" + KNIGHT)[1])
    assert at_knight == {"miss": "3/5", "unhurt": "93/250", "wounded": "7/250", "crippled": "0", "dead": "0"}


@pytest.mark.parametrize(("inches", "miss"), [("0", "1/2"), ("5", "1/2"), ("5.1", "3/5"), ('20"', "4/5")])
def test_a_range_band_includes_its_end(morval, inches, miss):
    assert json.loads(morval(f"odds shoot FILE --range {inches} --json", WILL + TIGER)[1])["miss"] == miss


def test_tables_of_odds_name_the_figures(morval):
    assert "Sir Hardasbras is dead 39/250 15.6%" in " ".join(morval("odds melee FILE", KNIGHT + TIGER)[1].split())
    assert "Tiger is dead 3/100 3.0%" in " ".join(morval("odds shoot FILE --range 12", WILL + TIGER)[1].split())


@pytest.mark.parametrize(
    ("command", "contents", "cause"),
    [
        ("cards FILE", "", "Line 1: there is no card"),
        ("cards FILE --json", KNIGHT + WILL.replace("W-3", "W-9"), "Line 8: the margins"),
        ("cards FILE", WILL.encode("utf-16")[:-1], "UTF-8"),
        ("cards FILE", WILL.encode() + b"\x81", "not plain text"),
        ("cards FILE", "é" * 300_000, "100,000 characters"),
        ("cards no-such-file.txt", "", "No such file"),
        ("cards .", "", "directory"),
        ("odds melee FILE", KNIGHT, "there is only one"),
        ("odds melee FILE", KNIGHT + BANDIT * 5, "there are 6"),
        ("odds shoot FILE --range 5", WILL + MISTE + TIGER, "there are 3"),
        ("odds shoot FILE --range 5", KNIGHT + TIGER, "no missile weapon"),
        ("odds shoot FILE --range 20.1", WILL + TIGER, 'reaches 20"'),
        ("odds shoot FILE", WILL + TIGER, "--range"),
        *((f"odds shoot FILE --range={text}", WILL + TIGER, "not a distance") for text in ("nan", "inf", "-1", "far")),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_cannot_be_answered_exits_2_with_the_cause(morval, command, contents, cause):
    status, out, err = morval(command, contents)

    assert (status, out) == (2, "")
    assert cause in err


def test_standard_input_is_read_with_no_django_and_the_engine_is_loaded_only_then():
    program = (
        "import sys; from morval_site.cli import main; assert 'rules' not in sys.modules;"
        "status = main(['cards', '-', '--json']); assert 'django' not in sys.modules; sys.exit(status)"
    )

    done = subprocess.run([sys.executable, "-c", program], input=TIGER.encode(), capture_output=True, cwd=CHECKOUT)

    assert (done.returncode, done.stderr, json.loads(done.stdout)[0]["name"]) == (0, b"", "Tiger")


def test_the_version_is_the_newest_in_the_changelog(capsys):
    changelog = (Path(__file__).parents[2] / "CHANGELOG.md").read_text()
    newest = next(line.removeprefix("## ") for line in changelog.splitlines() if line.startswith("## "))

    with pytest.raises(SystemExit):
        main(["--version"])

    assert capsys.readouterr().out == f"Morval {newest}\n"
