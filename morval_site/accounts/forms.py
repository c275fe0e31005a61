from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm

from morval_site.accounts.models import User


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": "That name and password do not match an account here."
    }


class FirstAccountForm(BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta(BaseUserCreationForm.Meta):
        model = User
        help_texts = {"username": "What your group sees, and what you sign in with."}
