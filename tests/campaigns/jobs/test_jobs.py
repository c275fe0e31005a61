"""Pictures, exports and imports as their pages show them."""

import sys
from datetime import timedelta
from types import SimpleNamespace
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone
from django_tasks_db.models import DBTaskResult
from PIL import Image

from campaigns.jobs import files, progress, queue, services
from campaigns.jobs.models import Chunk, Job
from campaigns.models import Campaign, Member, Picture
from campaigns.pictures.services import encode_picture, store_picture
from encounters.board.laying import lay
from morval_site.hosting.backups import archive
from rules.refusal import Refusal
from tests import factories
from tests.bad_input import MARKUP
from tests.campaigns.jobs.running import finish_job, run_tasks
from tests.campaigns.journal.writing import png
from tests.databases import url_of_test_database
from tests.driver import Page
from tests.encounters.boards import a_map, draw, map_url, shows_red
from tests.morval_site.exchange.files import download_link, exported, row_counts, unzipped
from tests.morval_site.hosting.test_backups import restore
from tests.state import fresh


def send(person, url, **fields):
    return person.client.post(url, {"key": "one request"} | fields)


def zip_file(content, name="it.zip"):
    return SimpleUploadedFile(name, content)


@pytest.fixture
def uploads(referee, will, prepared, bandits):
    """A way to send a file to each place that takes one with pictures in it."""
    send(referee, referee.url("board", prepared), picture=a_map(), width=30)
    run_tasks()
    whole, encounter = exported(referee), exported(referee, "export-encounter", prepared)
    return [
        lambda: send(referee, referee.url("portrait", will), picture=png()),
        lambda: send(referee, referee.url("add-page-picture"), picture=png()),
        lambda: send(referee, referee.url("board", prepared), picture=png(), width=20),
        lambda: send(referee, referee.url("share"), file=zip_file(encounter)),
        lambda: send(referee, reverse("import-campaign"), file=zip_file(whole)),
    ]


def test_no_request_opens_a_picture(uploads, monkeypatch):
    for upload in uploads:
        before = Picture.objects.count()
        with monkeypatch.context() as patch:
            patch.setattr(Image, "open", lambda *_, **__: pytest.fail("a request opened a picture"))
            assert upload().status_code in (200, 302)
        run_tasks()
        assert Picture.objects.count() == before + 1


def test_a_repeated_request_and_a_job_killed_at_its_very_end_count_once(uploads, monkeypatch):
    for upload in uploads:
        upload()
        upload()
        row = DBTaskResult.objects.ready().get()
        with monkeypatch.context() as patch:
            patch.setattr(files, "delete", lambda _: sys.exit())
            with pytest.raises(SystemExit):
                queue.run(row)
        done = row_counts()

        run_tasks()
        upload()
        run_tasks()

        assert row_counts() == done
        assert not services.result_of(Job.objects.get(pk=row.pk)).problem
        assert not Chunk.objects.filter(task=row).exists()
    assert Campaign.objects.count() == 2


def test_the_page_shows_that_a_picture_is_being_prepared_and_then_the_picture(player, referee, will):
    response = send(player, player.url("portrait", will), picture=png())
    assert "Preparing the portrait… Waiting its turn" in player.get("character", will)
    assert "Preparing" not in referee.get("character", will)

    page = player.open(finish_job(player, response).location)

    assert ("Portrait of Wide Will" in page.html, "Preparing" in page) == (True, False)


def test_a_failure_stays_on_the_page_until_it_is_dismissed_or_tried_again(referee, prepared):
    url = referee.url("board", prepared)
    finish_job(referee, send(referee, url, picture=SimpleUploadedFile("map.png", b"Dear diary"), width=30))
    assert "Preparing the map failed. That is not a whole JPEG" in referee.open(url)

    finish_job(referee, send(referee, url, picture=a_map(), width=4))
    page = referee.open(url)
    assert ("The map would be 2.67″ deep" in page, "not a whole" in page) == (True, False)

    page.button(Job.objects.get().get_absolute_url()).send()
    assert "failed" not in referee.open(url)
    assert (fresh(prepared).map_id, Picture.objects.count()) == (None, 0)


def test_a_job_whose_worker_kept_dying_says_so_and_can_be_tried_again(player, will):
    response = send(player, player.url("portrait", will), picture=png())
    DBTaskResult.objects.get().set_failed(queue.KeptDying())
    assert "cut short 3 times" in finish_job(player, response)

    finish_job(player, send(player, player.url("portrait", will), picture=png()))

    assert fresh(will).portrait_id


def test_a_picture_for_a_character_that_has_changed_hands_is_not_applied(player, other_player, will):
    response = send(player, player.url("portrait", will), picture=png())
    will.controller = other_player.member
    will.save()
    run_tasks()

    assert response.status_code == 302
    assert "no longer yours" in player.open(Job.objects.get().get_absolute_url())
    assert fresh(will).portrait_id is None


def test_past_the_limit_of_waiting_files_an_upload_is_refused(player, referee, monkeypatch):
    monkeypatch.setattr(services, "MAX_WAITING", 2)
    url = player.url("add-page-picture")

    answers = [send(each, url, picture=png(), key=uuid4()) for each in (player, player, player, referee)]

    assert [each.status_code for each in answers] == [200, 200, 422, 200]
    assert "still waiting their turn" in Page(player, url, answers[2])


@pytest.mark.parametrize("change", [{"role": "player"}, {"removed_at": timezone.now()}, "deleted"])
def test_an_export_is_only_for_who_asked_and_only_while_they_may(referee, player, outsider, signed_out, change):
    link = download_link(finish_job(referee, referee.post("export-campaign").response))
    assert [each.open(link).status for each in (referee, player, outsider, signed_out)] == [200, 404, 404, 302]
    assert player.send(link.removesuffix("file/"), {}).html == ""
    assert referee.open(link).status == 200

    if change == "deleted":
        referee.post("delete-campaign")
    else:
        Member.objects.filter(pk=referee.member.pk).update(**change)

    assert (referee.open(link).status, referee.open(link.removesuffix("file/")).html) == (404, "")


def test_an_export_is_not_made_for_someone_who_is_no_longer_a_referee(referee):
    referee.post("export-campaign")
    Member.objects.update(role="player")
    run_tasks()

    assert not Chunk.objects.exists()


def test_an_export_waits_on_its_page_for_a_day_and_a_new_one_replaces_it(referee, will, monkeypatch):
    monkeypatch.setattr(files, "CHUNK_BYTES", 500)
    referee.post("export-campaign")
    page = finish_job(referee, referee.post("export-campaign").response)
    assert (Job.objects.count(), "data-starts-itself" in page.html) == (1, True)
    old, later = download_link(page), referee.get("export-campaign")
    assert (download_link(later), "data-starts-itself" in later.html) == (old, False)

    assert b"Wide Will" in unzipped(exported(referee))["tables/character.jsonl"]
    queue.forget_finished()
    assert (referee.open(old).status, Job.objects.count()) == (404, 1)

    DBTaskResult.objects.update(finished_at=timezone.now() - timedelta(days=1, minutes=1))
    queue.forget_finished()
    assert (Job.objects.count(), Chunk.objects.count()) == (0, 0)


def test_a_files_name_stays_text(referee):
    name = MARKUP.replace("/", "")
    page = finish_job(referee, send(referee, reverse("import-campaign"), file=zip_file(b"x", name)))

    assert "failed" in page
    assert "<" in Job.objects.get().title
    assert Job.objects.get().title not in page.html


@pytest.mark.django_db(transaction=True)
def test_an_imports_progress_shows_while_its_transaction_is_open(referee, will, monkeypatch):
    send(referee, reverse("import-campaign"), file=zip_file(exported(referee)))
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_REPORTS", 0)
    monkeypatch.setattr("morval_site.exchange.playable.check_campaign", lambda _: sys.exit())
    row = DBTaskResult.objects.ready().get()
    row.claim("this test")

    with pytest.raises(SystemExit):
        queue.run(row)

    page = referee.open(reverse("import-campaign"))
    assert ("Importing it.zip… Checking the file" in page, " max=" in page.html) == (True, True)
    assert Campaign.objects.count() == 1


def test_a_file_that_would_fill_the_databases_disk_is_refused(db, settings, tmp_path, monkeypatch):
    settings.PRIVATE_DATABASE_DIR = tmp_path
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=2**30))
    with (tmp_path / "sparse").open("w+b") as file:
        file.truncate(2**29)
        with pytest.raises(Refusal, match="no room"):
            files.store(uuid4(), file)


def test_players_who_ask_for_a_map_that_is_not_yet_cut_wait_for_one_task(
    referee, player, other_player, prepared, bandits, monkeypatch
):
    picture = store_picture(referee.campaign, encode_picture(a_map(), 4096))
    lay(referee.member, uuid4(), prepared.pk, 30, None, picture.pk)
    draw(referee, prepared, "veil", "15 0,30 20")
    draw(referee, prepared, "revealed", "0 0,15 0,15 20,0 20")
    factories.start(referee.member, prepared)
    url = map_url(player.get("table", prepared))

    with monkeypatch.context() as patch:
        patch.setattr(queue, "run", lambda row: None)  # as on a server, the requests do not run it themselves
        patch.setattr(Image, "open", lambda *_, **__: pytest.fail("a request opened a picture"))
        waiting = [each.client.get(url) for each in (player, other_player)]
    assert DBTaskResult.objects.ready().count() == 1
    run_tasks()

    later = player.client.get(url)
    assert [each.getvalue() for each in waiting] == [later.content] * 2
    assert ["no-store" in each["Cache-Control"] for each in (waiting[0], later)] == [True, False]
    assert not shows_red(player, url)


@pytest.mark.django_db(transaction=True)
def test_a_backup_restores_without_the_queue_and_its_files(player, will, cluster_url, settings, tmp_path):
    settings.BACKUP_DIR, url = tmp_path, url_of_test_database(cluster_url)
    send(player, player.url("portrait", will), picture=png())
    archive.write(url, tmp_path / "then.zip")

    restore(url, tmp_path / "then.zip")

    assert [model.objects.count() for model in (Campaign, DBTaskResult, Job, Chunk)] == [1, 0, 0, 0]
