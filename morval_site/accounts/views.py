"""The views for signing in, changing a password and making the first account."""

from http import HTTPStatus

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.views import LoginView, PasswordChangeView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET, require_http_methods

from campaigns.not_found import NotFound
from campaigns.notices.views import forget_other_devices
from morval_site.accounts import links
from morval_site.accounts.forms import ChangePasswordForm, FirstAccountForm, SignInForm
from morval_site.accounts.models import User
from morval_site.accounts.services import save_first_account

BACKEND = "django.contrib.auth.backends.ModelBackend"
PASSWORD_CHANGED = "Your password is changed, and your other browsers are signed out."


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def get_context_data(self, **kwargs: object) -> dict[str, object]:
        return super().get_context_data(demo=settings.DEMO, no_accounts=not User.objects.exists(), **kwargs)


class ChangePassword(PasswordChangeView):
    template_name = "accounts/password.html"
    form_class = ChangePasswordForm
    success_url = settings.LOGIN_REDIRECT_URL

    def get_form_kwargs(self) -> dict[str, object]:
        return super().get_form_kwargs() | {"request": self.request}

    def get_context_data(self, **kwargs: object) -> dict[str, object]:
        return super().get_context_data(sends_mail=settings.SENDS_MAIL, **kwargs)

    def form_valid(self, form: PasswordChangeForm) -> HttpResponse:
        messages.success(self.request, PASSWORD_CHANGED)
        forget_other_devices(self.request, form.user.pk)
        return super().form_valid(form)


@login_not_required
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def first_account(request: HttpRequest, token: str) -> HttpResponse:
    """Make the server's first account, from the link that `morval serve` prints."""
    if not links.can_create_first_account(token):
        return _spent_link(request)
    form = FirstAccountForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "accounts/first_account.html", {"form": form})
    user = form.save(commit=False)
    if not save_first_account(user):
        return _spent_link(request)
    login(request, user, BACKEND)
    return redirect(settings.LOGIN_REDIRECT_URL)


def _spent_link(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/spent_link.html", status=HTTPStatus.NOT_FOUND)


@login_not_required
@require_GET
def demo(request: HttpRequest, token: str) -> HttpResponse:
    """Sign in as one of the demo's people."""
    link = links.read_demo_link(token)
    if link is None:
        raise NotFound
    user, leads_to = link
    login(request, user, BACKEND)
    return redirect(leads_to)
