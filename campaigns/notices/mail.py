"""Notices by e-mail, which a mail program can stop with one click (RFC 8058)."""

import smtplib
from contextlib import suppress
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.text import Truncator

from campaigns.notices.failures import NotSent, Rejected, TryLater
from campaigns.notices.kinds import Message
from campaigns.notices.models import Notice

MAX_SUBJECT_LENGTH = 150
FIRST_PERMANENT_CODE = 500  # RFC 5321: a reply of 4xx may be tried again, and one of 5xx should not be


def send(notice: Notice, message: Message, address: str) -> None:
    """Mail a notice, or raise `NotSent`."""
    if not settings.SENDS_MAIL:
        raise Rejected("This server no longer sends e-mail.")
    if not address:
        raise Rejected("Your account has no confirmed address.")
    site = settings.SERVED_AT
    links = {"link": site + notice.path, "stop": site + notice.stop_path, "choose": site + reverse("notices")}
    headers = {
        "Message-ID": f"<{notice.pk.hex}@{urlsplit(site).hostname}>",  # so that one that is sent twice is shown once
        "List-Unsubscribe": f"<{site}{notice.destination.stop_path}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        "Auto-Submitted": "auto-generated",
    }
    subject = Truncator(" ".join(message.title.split())).chars(MAX_SUBJECT_LENGTH)
    body = render_to_string("notices/mail.txt", {"message": message, **links})
    server = get_connection()
    try:
        server.open()
        EmailMessage(subject, body, to=[address], headers=headers, connection=server).send()
    except OSError as error:  # smtplib's own errors are OSErrors
        raise _failure(error) from None
    finally:
        with suppress(OSError):  # a server that has taken the message has it, however it says goodbye
            server.close()


def _failure(error: OSError) -> NotSent:
    """Return what an error means. A refusal of Morval's sign-in or sender lasts only until the host mends it."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        [(code, _)] = error.recipients.values()
        refused = "your address"
    elif isinstance(error, smtplib.SMTPDataError):
        code, refused = error.smtp_code, "a message"
    elif isinstance(error, smtplib.SMTPResponseException):
        return TryLater(f"The mail server turned Morval away (code {error.smtp_code}).")
    else:
        return TryLater("The mail server did not answer.")
    if code >= FIRST_PERMANENT_CODE:
        return Rejected(f"The mail server refused {refused} (code {code}).")
    return TryLater(f"The mail server put a message off (code {code}).")
