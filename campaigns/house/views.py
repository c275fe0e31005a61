from collections.abc import Sequence

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns.access import campaign_view
from campaigns.house.looking_up import look_up
from campaigns.house.services import access_house_form, amend_rules
from campaigns.models import Member
from campaigns.questions import Questions, in_words
from campaigns.searching import LONGEST, Query
from campaigns.web import attempt, form_page, posted, request_key
from rules.reference import Article

MOST_PASSAGES = 4


def _articles(member: Member) -> Sequence[Article]:
    return member.campaign.ruleset.articles(member.campaign.rules)


@campaign_view("member", "GET")
def reference(request: HttpRequest, member: Member) -> HttpResponse:
    typed = request.GET.get("q", "")[:LONGEST].strip()
    results = [(article, passages[:MOST_PASSAGES]) for article, passages in look_up(member.campaign, Query.of(typed))]
    return render(request, "rules/reference.html", {"articles": _articles(member), "query": typed, "results": results})


@campaign_view("member", "GET")
def topic(request: HttpRequest, member: Member, key: str) -> HttpResponse:
    articles = _articles(member)
    article = next((each for each in articles if each.key == key), None)
    if article is None:
        raise Http404
    return render(request, "rules/topic.html", {"articles": articles, "article": article})


@campaign_view("member", "GET")
def house_rules(request: HttpRequest, member: Member) -> HttpResponse:
    """Everything that this campaign plays differently, and the ways to change more."""
    articles = _articles(member)
    sheets = [(article, sheet) for article in articles for sheet in article.sheets]
    options = access_house_form(member.campaign, "options", "")
    context = {
        "articles": articles,
        "settings": [
            {
                "label": each.label,
                "chosen": in_words(each, each.default),
                "changed": each.default != (options.printed or {})[each.name],
            }
            for each in options.fields
        ],
        "changes": [
            (article, sheet, row)
            for article, sheet in sheets
            for row in sheet.rows
            if row.mark not in ("", "our reading")
        ],
        "extensible": {sheet.section: sheet.title for _, sheet in sheets if sheet.extensible},
    }
    return render(request, "rules/house_rules.html", context)


@campaign_view("referee", "GET", "POST")
def amend(request: HttpRequest, member: Member, section: str, key: str = "") -> HttpResponse:
    house = access_house_form(member.campaign, section, key)
    resetting = "reset" in request.POST and house.printed is not None
    form = Questions(lambda values: house.fields, posted(request))
    form.point_out_clashes()
    if resetting:
        amend_rules(member, request_key(request), section, key, house.printed or {})
    if resetting or attempt(
        form, lambda: amend_rules(member, request_key(request), section, key, form.changed_values())
    ):
        messages.info(request, "The house rules are saved, and apply from the next throw.")
        return redirect("house-rules", member.campaign_id)
    return form_page(request, "rules/amend.html", {"house": house, "form": form, "section": section})
