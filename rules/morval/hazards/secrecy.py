"""For an action that is secret only when it turns out a certain way."""

from msgspec.structs import replace

from rules.morval.terms import Play


def tell_secretly(play: Play, text: str, /, **slots: object) -> None:
    play.tell(text, **slots)
    if play.headline:
        play.headline = replace(play.headline, secret=True)
