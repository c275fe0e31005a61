"""The two messages about an account, each sent no more often than a person could need it."""

import logging
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage
from django.db.models import Q
from django.template.loader import render_to_string
from django.utils import timezone

from morval_site.accounts import links
from morval_site.accounts.models import User, account_key

CONFIRMATION_PAUSE = timedelta(minutes=1)
RESET_PAUSE = timedelta(minutes=10)

logger = logging.getLogger(__name__)
outbox = ThreadPoolExecutor(1, "mail")


def send_confirmation(user: User, address: str) -> None:
    """Mail a link that confirms a new address, or raise `ValidationError` with why not."""
    if not _claim_mailing(user, "confirmation_mailed_at", CONFIRMATION_PAUSE):
        raise ValidationError("Morval sends one of these a minute. Wait a little and try again.")
    path = links.confirmation_path(user, address)
    if not _send(_message("Confirm your address for Morval", "confirm_address", user, address, path)):
        raise ValidationError("The mail could not be sent. Check the address, or tell whoever runs this server.")


def send_resets(name_or_address: str) -> None:
    """Mail a reset link to each account with this name or address.

    They are sent in the background, so that neither the wait nor a failure shows who has an account or an address.
    """
    named = Q(folded_name=account_key(name_or_address)) | Q(email__iexact=name_or_address)
    for user in User.objects.filter(named).exclude(email=""):
        if _claim_mailing(user, "reset_mailed_at", RESET_PAUSE):
            message = _message("Choose a new password for Morval", "reset", user, user.email, links.reset_path(user))
            outbox.submit(_send, message)


def _claim_mailing(user: User, field: str, pause: timedelta) -> bool:
    """Record a mailing in `field` and return True, unless the last one was within `pause`."""
    now = timezone.now()
    setattr(user, field, now)
    return bool(User.objects.filter(pk=user.pk).exclude(**{f"{field}__gt": now - pause}).update(**{field: now}))


def _message(subject: str, template: str, user: User, address: str, path: str) -> EmailMessage:
    body = render_to_string(f"accounts/mail/{template}.txt", {"name": user.username, "link": settings.SERVED_AT + path})
    return EmailMessage(subject, body, to=[address])


def _send(message: EmailMessage) -> bool:
    """Send a message, and return whether that worked."""
    try:
        message.send()
    except (OSError, ValueError) as error:  # smtplib's own errors are OSErrors
        logger.error("Mail could not be sent: %r", error)
        return False
    return True
