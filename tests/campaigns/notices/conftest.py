from tests.notices import discord, mail_server, push_service  # noqa: F401
