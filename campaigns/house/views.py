"""The pages of the rules reference and of the house rules."""

import msgspec
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns.answers import in_words
from campaigns.house.looking_up import articles_for, look_up
from campaigns.house.services import access_house_form, amend_rules
from campaigns.log.story import Story
from campaigns.models import Member
from campaigns.not_found import NotFound
from campaigns.search.sources import MAX_SEARCH_LENGTH, Query
from campaigns.web.access import campaign_view
from campaigns.web.questions import Questions
from campaigns.web.responses import attempt, form_page, post_data, request_key
from rules.engine.explain import Line
from rules.engine.fields import Values
from rules.interface.amending import faults

MAX_PASSAGES = 4


@campaign_view("member", "GET")
def reference(request: HttpRequest, member: Member) -> HttpResponse:
    """List the articles, with any that match a search."""
    typed = request.GET.get("q", "")[:MAX_SEARCH_LENGTH].strip()
    results = [(article, passages[:MAX_PASSAGES]) for article, passages in look_up(member, Query.of(typed))]
    return render(
        request, "rules/reference.html", {"articles": articles_for(member), "query": typed, "results": results}
    )


@campaign_view("member", "GET")
def topic(request: HttpRequest, member: Member, key: str) -> HttpResponse:
    articles = articles_for(member)
    article = next((article for article in articles if article.key == key), None)
    if article is None:
        raise NotFound
    return render(request, "rules/topic.html", {"articles": articles, "article": article})


@campaign_view("member", "GET")
def house_rules(request: HttpRequest, member: Member) -> HttpResponse:
    """Show everything that this campaign plays differently, and the ways to change more."""
    articles = articles_for(member)
    sheets = [(article, sheet) for article in articles for sheet in article.sheets]
    options = access_house_form(member.campaign, "options", "")
    context = {
        "articles": articles,
        "settings": [
            {
                "label": option.label,
                "chosen": in_words(option, option.default),
                "changed": option.default != (options.printed or {})[option.name],
            }
            for option in options.fields
        ],
        "changes": [
            (article, sheet, row)
            for article, sheet in sheets
            for row in sheet.rows
            if row.mark not in ("", "our reading")
        ],
        "faults": list(faults(member.campaign.ruleset, member.campaign.rules)) if member.is_referee else [],
        "extensible": {sheet.section: sheet.title for _, sheet in sheets if sheet.extensible},
    }
    return render(request, "rules/house_rules.html", context)


@campaign_view("referee", "GET", "POST")
def amend(request: HttpRequest, member: Member, section: str, key: str = "") -> HttpResponse:
    """Edit one part of the rules, or reset it to what the book prints."""
    house = access_house_form(member.campaign, section, key)
    resetting = "reset" in request.POST and house.printed is not None
    form = Questions(lambda values: house.fields, post_data(request))
    form.point_out_clashes()

    def save(answers: Values) -> None:
        entries = amend_rules(member, request_key(request), section, key, answers)
        messages.info(request, "The house rules are saved, and apply from the next throw.")
        # What an amendment did to cards is in the lines that only the referee reads.
        for entry in entries:
            for line in msgspec.convert(entry.story, Story).lines:
                if isinstance(line, Line) and line.secret and not house.is_secret(form.values):
                    messages.info(request, f"{line.text.format(**line.values)}.")

    if resetting:
        save(house.printed or {})
    if resetting or attempt(form, lambda: save(form.changed_values())):
        return redirect("house-rules", member.campaign_id)
    return form_page(request, "rules/amend.html", {"house": house, "form": form, "section": section})
