"""Rehearsing through the pages, with real worker processes."""

import os
import re
import signal
import subprocess
from datetime import timedelta
from uuid import uuid4

import msgspec
import pytest
from django.utils import timezone

from encounters.rehearsal import queue, services, staging, supervisor
from encounters.rehearsal.job import Asked
from encounters.rehearsal.models import Rehearsal
from encounters.rehearsal.showing import findings_of
from encounters.table import Table
from morval_site.sample.ford import build_sample
from rules.morval.tactics.tactics import TACTICS
from rules.rehearsal.balance import Curve
from rules.rehearsal.series import Series
from rules.rehearsal.setup import Setup
from rules.rehearsal.verdict import verdict
from tests import factories
from tests.bad_input import MARKUP
from tests.campaigns.test_bad_input import survives
from tests.rehearsals import finished_rehearsal, job_for, until
from tests.servers import PATIENCE
from tests.state import everything_stored, fresh

FEW, ENDLESS = 40, 10**7

# A supervisor has a connection of its own, and sees only what is committed.
with_workers = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def fights(monkeypatch, db):
    monkeypatch.setattr(services, "FIGHTS", FEW)
    monkeypatch.setattr(supervisor, "BEAT", 0.05)
    yield lambda number: monkeypatch.setattr(services, "FIGHTS", number)
    supervisor.stop_all()


def finish():
    until(lambda: not supervisor.supervisors())


def ask(referee, encounter, **answers):
    return referee.get("rehearsal", encounter).form("seed").send(**answers)


def rehearse(referee, encounter, **answers):
    assert ask(referee, encounter, **answers).status == 302
    finish()
    return Rehearsal.objects.get(encounter=encounter, kind="fights", state="done")


def balance(referee, encounter, **answers):
    assert referee.get("rehearsal", encounter).form("per_cent").send(**answers).status == 302
    finish()
    return Rehearsal.objects.get(encounter=encounter, kind="balance", state="done")


def under_way(referee, encounter):
    """An endless rehearsal's row and worker, once it has played a fight."""
    ask(referee, encounter)
    row = queue.active().get(encounter=encounter)
    until(lambda: (fresh(row).progress or {}).get("done"))
    return row, next(each.process for each in supervisor.supervisors() if each.rehearsal_id == row.pk)


def elsewhere():
    """An active row in another campaign, as another web process would keep it."""
    member = factories.MemberFactory(role="referee")
    encounter = factories.EncounterFactory(by=member)
    return Rehearsal.objects.create(campaign=member.campaign, encounter=encounter, key=uuid4(), asked={})


def table_of(encounter):
    return Table(fresh(encounter))


@with_workers
def test_one_button_plays_things_as_they_stand_and_changes_nothing(referee, prepared, bandits, will):
    will.status |= {"harm": "wounded", "wounds": 1}
    will.save()
    will.campaign.house_rules = {"weapons": {"sword": {"first_round": 4}}}
    will.campaign.save()
    before = everything_stored()

    assert referee.get("prepare", prepared).button("/rehearsal/start/").send().location.endswith("/rehearsal/")
    finish()

    row, scene = Rehearsal.objects.get(), table_of(prepared).scene
    expected = Series(TACTICS, Setup(scene, scene[str(will.pk)].side, 18), row.asked["seed"]).play(FEW).report()
    assert findings_of(row).report == expected
    assert everything_stored() == before
    page = referee.get("rehearsal", prepared)
    assert f"Wide Will {' '.join(map(str, expected.harms[str(will.pk)]))}" in page
    assert "Madame Miste: Control Palantyte" in page
    assert "changed since" not in page
    assert " kills " in referee.get("rehearsed-fight", prepared, row, "worst")
    assert referee.get("rehearsed-fight", prepared, row, "best").status == 404

    referee.post("rehearse", prepared)
    assert Rehearsal.objects.get() == row


@with_workers
def test_the_same_seed_gives_the_same_result_and_a_change_is_pointed_out(referee, prepared, bandits, bandit_type):
    first, second = (rehearse(referee, prepared, seed="77", distance=typed) for typed in ("9.5", ' 9,5" '))
    assert first != second
    assert (first.result, first.runs) == (second.result, second.runs)

    referee.get("prepare", prepared).form("notes").send(notes="Mind the reeds")
    assert "changed since" not in referee.get("rehearsal", prepared)
    bandit_type.card |= {"melee": 2}
    bandit_type.save()
    assert "changed since" in referee.get("rehearsal", prepared)


@with_workers
def test_a_board_supplies_the_distances(referee, prepared, bandits, monkeypatch):
    places = dict.fromkeys(table_of(prepared).figures, (0.0, 0.0)) | {str(each.pk): (90.0, 0.0) for each in bandits}
    monkeypatch.setattr(staging, "board_positions", lambda table: places)

    assert min(findings_of(rehearse(referee, prepared)).report.lengths) > 5
    assert "from their places on the board" in referee.get("rehearsal", prepared)
    assert min(findings_of(rehearse(referee, prepared, distance="2")).report.lengths) < 5
    assert "from 2 inches apart" in referee.get("rehearsal", prepared)
    assert msgspec.convert(balance(referee, prepared).asked, Asked).on_board is False


def test_the_samples_gaol_is_a_fair_fight(referee):
    gaol = build_sample(referee.member.user).encounters.get(name="The Sunken Gaol")
    setup = job_for(gaol, 0).setup()

    assert verdict(Series(TACTICS, setup, 1).play(300).report(), setup.party, "", "killed").startswith("A fair fight")


@with_workers
def test_a_balanced_number_is_put_into_the_encounter_and_rehearses_as_promised(referee, prepared, bandit_type):
    chief, *_ = reversed(factories.add_figures(referee.member, prepared, bandit_type, 3, hidden=True))
    referee.post("figure", prepared, chief, step="lead")
    rehearse(referee, prepared, seed=3)
    row = balance(referee, prepared, risk="defeat", per_cent="60 %")
    curve = msgspec.json.decode(row.result, type=Curve)
    assert f"{curve.best} × Bandit comes nearest to 60%" in referee.get("rehearsal", prepared)

    def foes():
        return {row.character: row.hidden for row in table_of(prepared).figures.values() if row.series}

    more = referee.get("rehearsal", prepared).button("/use/4/")
    assert [more.send().status, more.send().status] == [204, 204]
    assert list(foes().values()) == [True] * 4
    assert findings_of(rehearse(referee, prepared, seed=3)).report.risks["defeat"] == curve.points[4]

    assert referee.post("use-number", prepared, row, 1).status == 204
    assert list(foes()) == [chief]
    assert "were tried" in referee.post("use-number", prepared, row, 299)
    factories.add_figures(referee.member, prepared, bandit_type)
    assert "has changed since" in referee.post("use-number", prepared, row, 4)
    assert len(foes()) == 2


@with_workers
def test_a_worker_runs_at_low_priority_shows_progress_and_is_ended_by_cancelling(referee, prepared, bandits, fights):
    fights(ENDLESS)
    row, worker = under_way(referee, prepared)

    assert os.getpriority(os.PRIO_PROCESS, worker.pid) == min(os.nice(0) + 5, 19)
    assert re.fullmatch(r"[\d,]+ of 10,000,000 fights", referee.get("rehearsal-progress", prepared, of=row).text)
    assert referee.get("rehearsal", prepared).button(str(row.pk)).send().status == 302
    finish()
    assert worker.returncode == -signal.SIGKILL
    assert "was cancelled" in referee.get("rehearsal", prepared)


@with_workers
@pytest.mark.parametrize("mishap", ["stopped unexpectedly", "server stopped", "stopped after"])
def test_a_rehearsal_cut_short_says_so_and_leaves_no_process(referee, prepared, bandits, fights, monkeypatch, mishap):
    fights(ENDLESS)
    _, worker = under_way(referee, prepared)

    if mishap == "stopped unexpectedly":
        worker.kill()
    elif mishap == "server stopped":
        supervisor.stop_all()
    else:
        monkeypatch.setattr(supervisor, "MOST_MINUTES", 0)
    finish()

    assert worker.returncode is not None
    assert mishap in referee.get("rehearsal", prepared)
    assert not queue.active().exists()


@with_workers
def test_deleting_the_encounter_ends_its_worker(referee, prepared, bandits, fights):
    fights(ENDLESS)
    _, worker = under_way(referee, prepared)

    referee.post("encounter-step", prepared, step="delete")
    finish()

    assert worker.returncode is not None
    assert not Rehearsal.objects.exists()


def test_a_worker_whose_server_has_died_ends_by_itself(prepared, bandits):
    job = job_for(prepared, ENDLESS)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(supervisor.WORKER, cwd=supervisor.PACKAGES, **pipes) as worker:
        try:
            with worker.stdin:
                worker.stdin.write(msgspec.json.encode(job))
            assert b"Progress" in worker.stdout.readline()
            worker.stdout.close()
            assert worker.wait(PATIENCE) == -signal.SIGPIPE
        finally:
            worker.kill()


def test_a_row_left_by_a_dead_server_is_given_up(referee, prepared, bandits):
    ask(referee, prepared)
    assert "Waiting its turn" in referee.get("rehearsal", prepared)

    Rehearsal.objects.update(heard_at=timezone.now() - queue.SILENCE - timedelta(seconds=1))

    assert "The server stopped" in referee.get("rehearsal", prepared)
    assert ask(referee, prepared).status == 302


def test_a_campaign_has_one_at_a_time_and_a_retry_counts_once(referee, prepared, bandits):
    form = referee.get("rehearsal", prepared).form("seed")

    assert [form.send().status, form.send().status] == [302, 302]
    assert "The Ford is being rehearsed" in ask(referee, prepared)
    assert Rehearsal.objects.count() == 1


@with_workers
def test_past_the_servers_bound_a_rehearsal_waits_and_then_is_refused(referee, prepared, bandits, monkeypatch):
    others = [elsewhere() for _ in range(queue.MOST_AT_ONCE)]
    with monkeypatch.context() as patch:
        patch.setattr(queue, "MOST_IN_LINE", len(others))
        assert "Too many rehearsals" in ask(referee, prepared)

    ask(referee, prepared)
    row = queue.active().get(encounter=prepared)
    until(lambda: fresh(row).heard_at > row.heard_at)
    assert supervisor.supervisors()[0].process is None

    others[0].delete()
    finish()
    assert fresh(row).state == "done"


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"distance": "far"}, "is not a number"),
        ({"distance": "-1"}, "from 0 to 120"),
        ({"distance": ""}, "required"),
        ({"seed": "1.5"}, "whole number"),
        ({"party": "nobody"}, "no longer in the encounter"),
    ],
)
def test_bad_input_is_explained_beside_its_field(referee, prepared, bandits, answers, message):
    page = ask(referee, prepared, **answers)

    assert page.status == 422
    assert message in page.errors[next(iter(answers))]
    assert not Rehearsal.objects.exists()


def test_an_encounter_with_no_foes_or_already_started_is_refused(referee, prepared, bandit_type):
    assert "has nobody to fight" in referee.post("rehearse", prepared)
    factories.add_figures(referee.member, prepared, bandit_type)
    form = referee.get("rehearsal", prepared).form("seed")
    factories.start(referee.member, prepared)

    assert "has started" in form.send().errors["__all__"]
    assert not Rehearsal.objects.exists()


def test_another_campaigns_rehearsal_cannot_be_seen_or_cancelled(referee, prepared):
    theirs = elsewhere()
    url = f"{referee.url('rehearsal-progress', prepared)}?of={theirs.pk}"

    assert [referee.open(url).status, referee.send(url, {}).status] == [302, 302]
    assert theirs.encounter.name not in referee.get("rehearsal", prepared)
    assert fresh(theirs).state == "active"


def test_no_field_can_break_the_pages(referee, prepared, bandits):
    finished_rehearsal(prepared)
    page = referee.get("rehearsal", prepared)

    survives(page.form("seed"), ["rehearsal", prepared])
    survives(page.form("per_cent"), ["rehearsal", prepared])


def test_names_stay_text(referee, prepared, bandits, will):
    will.name = MARKUP
    will.save()
    prepared.sides.update(name=MARKUP)
    row = finished_rehearsal(prepared)

    for page in (referee.get("rehearsal", prepared), referee.get("rehearsed-fight", prepared, row, "worst")):
        assert MARKUP in page
        assert MARKUP not in page.html
