"""Django's database sessions, read with a compiled query since every request reads one."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from campaigns.database.compiled import Compiled, Slot


@Compiled
def unexpired_sessions(keys: Slot, now: Slot) -> QuerySet[Session]:
    return Session.objects.filter(pk__in=keys.among("text"), expire_date__gt=now)


class SessionStore(db.SessionStore):
    """The store that `SESSION_ENGINE` names. Django signs sessions with the class's name, so it must keep it."""

    def _get_session_from_db(self) -> Session | None:
        session = unexpired_sessions.first([self.session_key], timezone.now())
        if session is None:
            self._session_key = None  # so that a key which the browser made up is never saved
        return session
