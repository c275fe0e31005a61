"""Deeds asked for and done as the board's script does."""

import json


def deeds_of(person, encounter, who, **more):
    return json.loads(person.get("deeds", encounter, figure=who, **more).html)


def do_deed(form, offered, deed, **more):
    shown = {name: offered[name] for name in ("figure", "start", "move")}
    return form.send(**shown, deed=deed["key"], target=deed["target"], door=deed["door"], guard=deed["guard"], **more)
