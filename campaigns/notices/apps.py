"""Connects notices to the log and to signing out when Django starts."""

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_out


class NoticesConfig(AppConfig):
    name = "campaigns.notices"

    def ready(self) -> None:
        from campaigns.log.recording import register_listener
        from campaigns.notices.kinds import Kind, register_writer
        from campaigns.notices.listening import notice_entries, whisper_message
        from campaigns.notices.requests import request_message
        from campaigns.notices.sessions import session_message
        from campaigns.notices.views import forget_device_on_sign_out

        register_listener(notice_entries)
        register_writer(Kind.WHISPER, whisper_message)
        register_writer(Kind.REQUEST, request_message)
        register_writer(Kind.SESSION, session_message)
        user_logged_out.connect(forget_device_on_sign_out)
