"""Scripts and stylesheets keep to what Safari 16.0, Chrome 111 and Firefox 121 have.

Chromium can be robbed of a function, but not of its syntax or its CSS, so these are looked for in the text.
"""

import re

import pytest

from tests.servers import CHECKOUT

TOO_NEW = {
    "js": {
        "lookbehind": r"\(\?<[=!]",
        "import attributes": r"\bwith \{ *type",
        "popover": r"(show|hide|toggle)Popover",
        "a new method": r"\.(checkVisibility|groupBy|fromAsync|withResolvers|canParse|union|intersection|difference)\(",
        "an iterator's helpers": r"\.(keys|values|entries)\(\)\.(map|filter|find|some|every|forEach|toArray)\(",
    },
    "css": {
        "nesting": r"&|(?m:^ *(?![ @])[^{}\n]+\{[^{}]*\{)",
        "a range in a media query": r"@media[^{]*[<>]",
        "a new function": r"\b(color-mix|light-dark|round|anchor)\(",
        "a new selector": r":(popover-open|user-invalid|user-valid|dir\(|state\()",
        "a new rule": r"@(scope|starting-style|property)\b",
        "a new property": r"\b(field-sizing|content-visibility|anchor-name):",
        "alternative text with no plain content before it": r'(?<!"; )content: "[^"]*" /',
    },
    "html": {"popover": r"\spopover(target)?[=\s>]", "an import map": r'type="importmap"'},
}
LARGE_PARTS = r"body|main|#log|[.#](?:table|on-board|open-log|workbench|board|stage|roster|turn-log)"


def too_new(kind, text):
    code = re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)
    return [name for name, pattern in TOO_NEW[kind].items() if re.search(pattern, code)]


@pytest.mark.parametrize(("kind", "folder"), [("js", "static/js"), ("css", "static/css"), ("html", "templates")])
def test_nothing_is_too_new_for_the_oldest_browsers(kind, folder):
    found = {path.name: too_new(kind, path.read_text()) for path in (CHECKOUT / folder).rglob(f"*.{kind}")}

    assert found
    assert {name: features for name, features in found.items() if features} == {}


def test_a_nested_rule_is_told_from_one_in_a_media_query():
    assert too_new("css", "form {\n  p { margin: 0; }\n}") == ["nesting"]
    assert too_new("css", "@media print {\n  p { margin: 0; }\n  a { margin: 0; }\n}") == []


def restyles_a_large_part(css):
    """Return the selectors in which `:has()` on a large part of the page chooses among what that part holds."""
    css = css.replace(":has(", ":has(?")  # a mark that outlives the brackets around it
    while (flatter := re.sub(r"\([^()]*\)", lambda found: "?" if "?" in found[0] else "!", css)) != css:
        css = flatter
    return re.findall(rf"(?:^|[ ,])((?:{LARGE_PARTS})(?![\w-])[^ ,\n]*\?[^ ,\n]* [^{{,\n]+)", css, re.MULTILINE)


def test_no_rule_has_chromium_restyle_every_token_at_each_update():
    """It restyles all inside such a part that any `:has()` rule could choose, whenever the part's content changes."""
    assert len(restyles_a_large_part(".board:not(:has(.a)) .b, .board:has(.a), .board-bar:has(.a) .b {")) == 1
    for path in (CHECKOUT / "static/css").glob("*.css"):
        assert restyles_a_large_part(path.read_text()) == [], path.name
