"""The three ways in which sending can fail. Each message is shown in the settings, so none holds an address."""


class NotSent(Exception):
    """A message did not get through."""


class TryLater(NotSent):
    """The same message may get through later: after `seconds`, if the service has said when."""

    def __init__(self, reason: str, seconds: float | None = None) -> None:
        super().__init__(reason)
        self.seconds = seconds


class Rejected(NotSent):
    """This message will never be taken, though another may be."""


class Gone(NotSent):
    """The destination must not be used again."""
