"""The page of a member's tokens, and the API's description and reference page, which anyone may read."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from campaigns.models import Member
from campaigns.not_found import uuid_or_not_found
from campaigns.web.access import campaign_view
from campaigns.web.responses import attempt_for_result, form_page, post_data, request_key
from morval_site.api import services


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=60)
    may_write = forms.BooleanField(
        label="Let it act for me", required=False, help_text="It can then move, throw, talk and undo as you can."
    )


@campaign_view("member", "GET", "POST")
def tokens(request: HttpRequest, member: Member) -> HttpResponse:
    """List the member's tokens. A POST revokes one, or makes one and shows its secret in the answer alone."""
    if "revoke" in request.POST:
        services.revoke_token(member, uuid_or_not_found(request.POST.get("revoke")))
        messages.info(request, "That token no longer works.")
        return redirect("tokens", member.campaign_id)
    form = TokenForm(post_data(request))
    secret = attempt_for_result(form, lambda: services.make_token(member, request_key(request), **form.cleaned_data))
    context = {
        "tokens": member.tokens.values("id", "name", "may_write", "created_at", "minute_began"),
        "rate": settings.API_REQUESTS_PER_MINUTE,
    }
    if secret:
        made = {"secret": secret, "form": TokenForm(), "origin": request.build_absolute_uri("/")}
        return render(request, "api/tokens.html", context | made)
    return form_page(request, "api/tokens.html", context | {"form": form})


@login_not_required
@require_safe
def description(request: HttpRequest) -> HttpResponse:
    """Answer with the OpenAPI document."""
    from morval_site.api.routes import openapi  # slow to import

    return JsonResponse(openapi())


@login_not_required
@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    """Show the OpenAPI document as a plain page."""
    from morval_site.api.reference import show_reference  # slow to import

    return render(request, "api/reference.html", show_reference())
