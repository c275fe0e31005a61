"""The views for getting back into an account. Only the host's terminal and the owner's mailbox ever get a link."""

from http import HTTPStatus
from typing import Any, cast

from axes.utils import reset as end_lockouts
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import PasswordResetConfirmView
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from campaigns.notices.views import forget_other_devices
from morval_site.accounts import links, mail, services
from morval_site.accounts.forms import AddressForm, ForgottenForm
from morval_site.accounts.models import User
from morval_site.accounts.views import BACKEND, PASSWORD_CHANGED

form_methods = require_http_methods(["GET", "HEAD", "POST"])


@login_not_required
@form_methods
def forgotten(request: HttpRequest) -> HttpResponse:
    """Ask who has forgotten their password, and mail them a link."""
    form = ForgottenForm(request.POST if request.method == "POST" and settings.SENDS_MAIL else None)
    if form.is_valid():
        mail.send_resets(form.cleaned_data["who"])
    context = {"form": form, "sends_mail": settings.SENDS_MAIL, "asked": form.is_valid()}
    return render(request, "accounts/forgotten.html", context)


class Reset(PasswordResetConfirmView):
    """The page for choosing a new password. Opening the link does not spend it, so a chat program's preview cannot."""

    template_name = "accounts/reset.html"
    success_url = settings.LOGIN_REDIRECT_URL
    post_reset_login = True
    post_reset_login_backend = BACKEND

    def render_to_response(self, context: dict[str, Any], **kwargs: Any) -> HttpResponse:
        return super().render_to_response(context, status=HTTPStatus.OK if self.validlink else HTTPStatus.NOT_FOUND)

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        end_lockouts(username=form.user.folded_name)
        forget_other_devices(self.request, form.user.pk)
        messages.success(self.request, PASSWORD_CHANGED)
        return response


@sensitive_post_parameters()
@form_methods
def address(request: HttpRequest) -> HttpResponse:
    """Show or change the account's e-mail address."""
    user = cast(User, request.user)
    posted = request.POST if request.method == "POST" else None
    form = AddressForm(posted, request=request, initial={"address": user.email})
    if form.is_valid():
        try:
            messages.success(request, services.change_address(user, form.cleaned_data["address"]))
            return redirect("accounts:address")
        except ValidationError as error:
            form.add_error("address", error)
    return render(request, "accounts/address.html", {"form": form, "sends_mail": settings.SENDS_MAIL})


@form_methods
def confirm_address(request: HttpRequest, token: str) -> HttpResponse:
    """Confirm an address from its link.

    It needs the account's sign-in, so a mistyped address gives a stranger nothing.
    """
    user = cast(User, request.user)
    confirmed = links.address_to_confirm(user, token)
    if confirmed and request.method == "POST":
        services.confirm_address(user, confirmed)
        messages.success(request, "Your address is confirmed.")
        return redirect("accounts:address")
    status = HTTPStatus.OK if confirmed else HTTPStatus.NOT_FOUND
    return render(request, "accounts/confirm_address.html", {"address": confirmed}, status=status)
