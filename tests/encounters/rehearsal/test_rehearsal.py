"""Rehearsing through the pages."""

import os
import re
from uuid import uuid4

import msgspec
import pytest
from django_tasks_db.models import DBTaskResult

from campaigns.jobs.queue import KeptDying, TookTooLong
from encounters.board.laying import lay
from encounters.board.setting_out import set_sides_apart
from encounters.rehearsal import queue, services, worker
from encounters.rehearsal.job import Asked, Run
from encounters.rehearsal.models import Rehearsal
from encounters.rehearsal.reels import scene_at
from encounters.rehearsal.showing import findings_of
from encounters.state.table import Table
from morval_site.sample.ford import build_ford
from rules.morval.ruleset import MORVAL
from rules.rehearsal.balance import Curve
from rules.rehearsal.series import Series
from rules.rehearsal.setup import Setup
from tests import factories
from tests.bad_input import MARKUP
from tests.campaigns.jobs.running import real_workers, run_tasks
from tests.campaigns.web.test_bad_input import survives
from tests.processes import until
from tests.rehearsals import finished_rehearsal, job_for
from tests.state import everything_stored, fresh

FEW, ENDLESS = 40, 10**7


@pytest.fixture(autouse=True)
def fights(monkeypatch, db):
    monkeypatch.setattr(services, "FIGHTS", FEW)
    return lambda number: monkeypatch.setattr(services, "FIGHTS", number)


def ask(referee, encounter, **answers):
    return referee.get("rehearsal", encounter).form("seed").send(**answers)


def rehearse(referee, encounter, **answers):
    assert ask(referee, encounter, **answers).status == 302
    run_tasks()
    return Rehearsal.objects.get(encounter=encounter, kind="fights", state="done")


def balance(referee, encounter, **answers):
    assert referee.get("rehearsal", encounter).form("per_cent").send(**answers).status == 302
    run_tasks()
    return Rehearsal.objects.get(encounter=encounter, kind="balance", state="done")


def elsewhere():
    """An active row in another campaign, waiting its turn."""
    member = factories.MemberFactory(role="referee")
    encounter = factories.EncounterFactory(by=member)
    values = {"key": uuid4(), "asked": {}, "task_id": worker.rehearse.enqueue("", "").id}
    return Rehearsal.objects.create(campaign=member.campaign, encounter=encounter, **values)


def table_of(encounter):
    return Table(fresh(encounter))


def test_one_button_plays_things_as_they_stand_and_changes_nothing(referee, prepared, bandits, will):
    will.status |= {"harm": "wounded", "wounds": 1}
    will.save()
    will.campaign.house_rules = {"weapons": {"sword": {"first_round": 4}}}
    will.campaign.save()
    before = everything_stored()

    assert referee.get("prepare", prepared).button("/rehearsal/start/").send().location.endswith("/rehearsal/")
    run_tasks()

    row, scene = Rehearsal.objects.get(), table_of(prepared).scene
    expected = Series(MORVAL, Setup(scene, scene[str(will.pk)].side, 18), row.asked["seed"]).play(FEW).report()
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


def test_the_same_seed_gives_the_same_result_and_a_change_is_pointed_out(referee, prepared, bandits, bandit_type):
    first, second = (rehearse(referee, prepared, seed="77", distance=typed) for typed in ("9.5", ' 9,5" '))
    assert first != second
    assert (first.result, first.runs) == (second.result, second.runs)

    referee.get("prepare", prepared).form("notes").send(notes="Mind the reeds")
    assert "changed since" not in referee.get("rehearsal", prepared)
    bandit_type.card |= {"melee": 2}
    bandit_type.save()
    assert "changed since" in referee.get("rehearsal", prepared)


def test_a_board_supplies_the_distances(referee, prepared, bandits):
    lay(referee.member, uuid4(), prepared.pk, 150, 20)
    set_sides_apart(referee.member, uuid4(), prepared.pk)

    assert min(findings_of(rehearse(referee, prepared)).report.lengths) > 5
    assert "from their places on the board" in referee.get("rehearsal", prepared)
    assert min(findings_of(rehearse(referee, prepared, distance="2")).report.lengths) < 5
    assert "from 2 inches apart" in referee.get("rehearsal", prepared)
    assert msgspec.convert(balance(referee, prepared).asked, Asked).on_board is False


def test_the_samples_gaol_is_fought_out_on_its_board(referee):
    gaol = build_ford(referee.member.user).encounters.get(name="The Sunken Gaol")
    setup = job_for(gaol, 0).setup()
    series = Series(MORVAL, setup, 1).play(4)

    assert series.opening.board.lines
    assert series.report().undecided.hits == 0
    assert series.watch(series.worst()).refusals == []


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


@pytest.mark.django_db(transaction=True)
def test_a_worker_runs_at_low_priority_shows_progress_and_stops_when_cancelled(
    referee, prepared, bandits, fights, cluster_url
):
    fights(ENDLESS)
    with real_workers(cluster_url):
        ask(referee, prepared)
        row = queue.active().get()
        until(lambda: (fresh(row).progress or {}).get("done"))
        task = DBTaskResult.objects.get(pk=row.task_id)

        assert os.getpriority(os.PRIO_PROCESS, int(task.worker_ids[0])) == min(os.nice(0) + 5, 19)
        assert re.fullmatch(r"[\d,]+ of 10,000,000 fights", referee.get("rehearsal-progress", prepared, of=row).text)
        assert referee.get("rehearsal", prepared).button(str(row.pk)).send().status == 302
        until(lambda: fresh(task).status == "SUCCESSFUL")
    assert "was cancelled" in referee.get("rehearsal", prepared)


@pytest.mark.parametrize(
    ("error", "words"),
    [(KeyError(), "stopped unexpectedly"), (KeptDying(), "cut short"), (TookTooLong(), "stopped after 10 minutes")],
)
def test_a_rehearsal_whose_task_failed_says_why(referee, prepared, bandits, error, words):
    ask(referee, prepared)

    DBTaskResult.objects.get().set_failed(error)

    assert words in referee.get("rehearsal", prepared)
    assert not queue.active().exists()


def test_deleting_the_encounter_ends_its_task(referee, prepared, bandits, fights):
    fights(ENDLESS)
    ask(referee, prepared)

    referee.post("encounter-step", prepared, step="delete")
    run_tasks()

    assert not queue.active().exists()


def test_a_rehearsal_restored_without_its_task_is_given_up(referee, prepared, bandits):
    ask(referee, prepared)
    assert "Waiting its turn" in referee.get("rehearsal", prepared)

    DBTaskResult.objects.all().delete()

    assert "The server stopped" in referee.get("rehearsal", prepared)
    assert ask(referee, prepared).status == 302


def test_a_campaign_has_one_at_a_time_and_a_retry_counts_once(referee, prepared, bandits):
    form = referee.get("rehearsal", prepared).form("seed")

    assert [form.send().status, form.send().status] == [302, 302]
    assert "The Ford is being rehearsed" in ask(referee, prepared)
    assert Rehearsal.objects.count() == 1


def test_past_the_servers_bound_a_rehearsal_is_refused(referee, prepared, bandits, monkeypatch):
    others = [elsewhere(), elsewhere()]
    monkeypatch.setattr(queue, "MAX_QUEUED", len(others))
    assert "Too many rehearsals" in ask(referee, prepared)

    others[0].delete()

    assert ask(referee, prepared).status == 302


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


def test_a_fight_is_watched_step_by_step_and_outlasts_changes_to_the_encounter(referee, prepared, bandits, fights):
    fights(5)
    lay(referee.member, uuid4(), prepared.pk, 30, 20)
    set_sides_apart(referee.member, uuid4(), prepared.pk)
    row, job = rehearse(referee, prepared, seed=4), job_for(prepared, 5)
    prepared.figures.filter(character__in=bandits).delete()
    series = Series(MORVAL, job.setup(), 4).play(5)
    moments, run = series.watch(series.worst()).moments, msgspec.json.decode(row.runs, type=dict[str, Run])["worst"]

    for step in (1, len(moments) // 2, len(moments)):
        assert scene_at(run.frames, step)[1].figures == moments[step - 1].play.scene.figures
    last = referee.get("watch-rehearsal", prepared, row, "worst", step=len(moments))
    assert f"step {len(moments)} of {len(moments)}" in last
    assert "Bandit 1" in last
    assert "steps from 1 to" in referee.get("watch-rehearsal", prepared, row, "worst", step=0)
    assert "The worst squares, in 5 fights" in referee.get("rehearsal-heat", prepared, row)


def test_a_result_from_before_there_were_frames_is_still_read(referee, prepared, bandits):
    row = finished_rehearsal(prepared)
    result, runs = msgspec.json.decode(row.result), msgspec.json.decode(row.runs)
    del result["heat"], result["wanted"], runs["worst"]["frames"]
    old = {"result": msgspec.json.encode(result).decode(), "runs": msgspec.json.encode(runs).decode(), "digest": ""}
    Rehearsal.objects.update(**old)

    page = referee.get("rehearsal", prepared)
    assert "An earlier version played this" in page
    assert "Watch the worst" not in page
    assert "The fight begins" in referee.get("rehearsed-fight", prepared, row, "worst")
    assert referee.get("watch-rehearsal", prepared, row, "worst").status == 404
    assert referee.get("rehearsal-heat", prepared, row).status == 404
