"""The journal's pages: reading, editing, history and pictures."""

from itertools import dropwhile, islice
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from campaigns.access import any_player, current_members
from campaigns.jobs.models import Job
from campaigns.jobs.services import start
from campaigns.jobs.showing import show_job
from campaigns.jobs.views import takes_files
from campaigns.journal import history, pictures, services
from campaigns.journal.access import access_page, pages_for, text_for
from campaigns.journal.forms import PageForm, PictureForm
from campaigns.journal.hiding import marker_warnings
from campaigns.journal.links import Directory, backlinks, ties_of
from campaigns.journal.markup import render_text
from campaigns.journal.models import JournalPage, Kind
from campaigns.journal.panels import panel_of
from campaigns.journal.services import Clash, Version
from campaigns.models import Member
from campaigns.not_found import NotFound, uuid_or_not_found
from campaigns.pictures.forms import MAX_UPLOAD_BYTES
from campaigns.pictures.responses import serve_picture
from campaigns.web.access import campaign_view
from campaigns.web.inputs import LongTextField
from campaigns.web.responses import add_refusal, attempt_for_result, form_page, post_data, request_key
from rules.refusal import Refusal
from rules.text.sorting import alphabetical

SHELVES = {
    Kind.QUEST: "Quests",
    Kind.SESSION: "Session notes",
    Kind.PLACE: "Places",
    Kind.PERSON: "People",
    Kind.HANDOUT: "Handouts",
    Kind.OTHER: "Other pages",
}


def _page_summary(page: JournalPage) -> dict[str, object]:
    return {"title": page.title, "url": page.get_absolute_url(), "secret": page.secret, "handed": bool(page.copy_of)}


@campaign_view("member", "GET")
def journal(request: HttpRequest, member: Member) -> HttpResponse:
    """List the pages by kind: session notes newest first, and the others by title."""
    newest_first = list(pages_for(member).defer("text").reverse())
    by_title = sorted(newest_first, key=alphabetical)
    shelves = {}
    for kind, heading in SHELVES.items():
        in_order = newest_first if kind == Kind.SESSION else by_title
        shelves[heading] = [_page_summary(page) for page in in_order if page.kind == kind]
    deleted = (
        member.campaign.pages.filter(deleted=True, copy_of=None).exclude(title="").defer("text", "words", "open_words")
    )
    context = {
        "shelves": {title: pages for title, pages in shelves.items() if pages},
        "deleted": [_page_summary(page) for page in sorted(deleted, key=alphabetical)] if member.is_referee else [],
    }
    return render(request, "journal/journal.html", context)


@campaign_view("member", "GET")
def page(request: HttpRequest, member: Member, page_id: UUID) -> HttpResponse:
    """Show a page. With `?players`, a referee sees it as they do."""
    found = access_page(member, page_id)
    as_players = member.is_referee and "players" in request.GET and not found.secret
    viewer = any_player(member) if as_players else member
    directory = Directory(viewer)
    context = _page_summary(found) | {
        "id": found.pk,
        "kind": Kind(found.kind).label,
        "deleted": found.deleted,
        "as_players": as_players,
        "readers": list(current_members().filter(pk__in=found.readers)) if member.is_referee else [],
        "doubts": marker_warnings(found.text) if viewer.is_referee else [],
        "backlinks": backlinks(directory, found.pk),
    }
    context |= panel_of(directory, found)
    if "body" not in context:
        context["body"] = render_text(text_for(viewer, found.text), directory, ties_of(found))
    return render(request, "journal/page.html", context)


def new_page_editor(request: HttpRequest, member: Member, form: PageForm, heading: str = "New page") -> HttpResponse:
    """Render the editor for a page that is not yet saved."""
    urls = {"to": reverse("new-page", args=[member.campaign_id]), "back": reverse("journal", args=[member.campaign_id])}
    return form_page(request, "journal/editor.html", {"form": form, "heading": heading, **urls})


@campaign_view("member", "GET", "POST")
def new_page(request: HttpRequest, member: Member) -> HttpResponse:
    blank = Version(request.GET.get("title", "")[:80], secret=True)
    if request.GET.get("kind") == Kind.QUEST:
        blank = Version(blank.title, Kind.QUEST.value, secret=True)
    form = PageForm(member, post_data(request), blank)
    if written := attempt_for_result(form, lambda: services.write_page(member, request_key(request), form.version)):
        return redirect(written)
    return new_page_editor(request, member, form)


@campaign_view("member", "GET", "POST")
def edit(request: HttpRequest, member: Member, page_id: UUID) -> HttpResponse:
    """Edit a page. After a clash, the editor holds both people's work."""
    found = access_page(member, page_id)
    current = Version.of(found).read_by(member)
    form = PageForm(member, post_data(request), current, current)
    if form.is_valid():
        try:
            services.edit_page(member, request_key(request), page_id, form.cleaned_data["base"], form.version)
            return redirect(found)
        except Clash as clash:
            form = PageForm(member, PageForm(member, None, clash.both, clash.current).initial, current, current)
            add_refusal(form, clash)
        except Refusal as refusal:
            add_refusal(form, refusal)
    context = {"form": form, "heading": f"Edit {found}", "id": page_id}
    return form_page(request, "journal/editor.html", context | {"to": request.path, "back": found.get_absolute_url()})


@campaign_view("member", "POST")
def preview(request: HttpRequest, member: Member) -> HttpResponse:
    found = access_page(member, uuid_or_not_found(request.POST["page"])) if request.POST.get("page") else None
    text = LongTextField().to_python(request.POST.get("text"))
    try:
        services.check_text(member, text)
    except Refusal as refusal:
        return render(request, "journal/preview.html", {"refusal": refusal.message})
    context = {"body": render_text(text, Directory(member), ties_of(found)), "doubts": marker_warnings(text)}
    return render(request, "journal/preview.html", context)


@campaign_view("referee", "POST")
def delete(request: HttpRequest, member: Member, page_id: UUID) -> HttpResponse:
    services.delete_page(member, request_key(request), page_id, deleted="restore" not in request.POST)
    return redirect("page", member.campaign_id, page_id)


@campaign_view("member", "GET", "POST")
def page_history(request: HttpRequest, member: Member, page_id: UUID) -> HttpResponse:
    """List a page's revisions, and undo one on a POST."""
    found = access_page(member, page_id)
    if request.method == "POST":
        history.undo_revision(member, request_key(request), page_id, uuid_or_not_found(request.POST.get("undo")))
        messages.info(request, "That change is undone.")
        return redirect(found)
    revisions = history.revisions(member, found)
    if "from" in request.GET:
        first = uuid_or_not_found(request.GET["from"])
        revisions = dropwhile(lambda revision: revision.id != first, revisions)
    shown = list(islice(revisions, history.PAGE + 1))
    context = {"revisions": shown[: history.PAGE], "earlier": shown[-1].id if len(shown) > history.PAGE else None}
    return render(request, "journal/history.html", _page_summary(found) | context)


@takes_files(MAX_UPLOAD_BYTES)
@campaign_view("member", "POST")
def add_picture(request: HttpRequest, member: Member) -> HttpResponse:
    form = PictureForm(request.POST, request.FILES)

    def queue_picture() -> Job:
        key, upload = request_key(request), form.cleaned_data["picture"]
        title = f"Preparing {upload.name}"
        return start(pictures.prepare_picture, by=member, key=key, page=request.path, title=title, upload=upload)

    if job := attempt_for_result(form, queue_picture):
        return render(request, "jobs/job.html", {"job": show_job(job)})
    return form_page(request, "forms/errors.html", {"form": form})


@campaign_view("member", "GET")
def picture(request: HttpRequest, member: Member, picture_id: UUID) -> HttpResponse:
    if not pictures.may_see_picture(member, picture_id):
        raise NotFound
    return serve_picture(member.campaign, picture_id)
