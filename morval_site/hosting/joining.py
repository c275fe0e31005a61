"""Joins the small scripts and stylesheets as they are collected, since a browser pays for each file that it loads.

The sources work as they are, and are what `MORVAL_DEBUG` serves.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from rjsmin import jsmin
from servestatic.storage import CompressedStaticFilesStorage

ALL_MODULES = "js/all-modules.js"
STYLE_IMPORT = re.compile(r'^@import "([\w-]+\.css)";$', re.MULTILINE)  # from its own folder, so each url() holds
IMPORT = re.compile(r'^import (?:(?:\* as (?P<whole>\w+)|(?P<names>{[^}]*})) from )?"(?P<path>\.[^"]+)";', re.MULTILINE)
EXPORT = re.compile(r"^export ((?:const|class|function|async function) (\w+))", re.MULTILINE)
ANY_OTHER_FORM = re.compile(r'^(?:import|export)\b.*|\bimport\("\..*', re.MULTILINE)
LOADER = """
const loaded = new Map();

export function loadModule(name) {
  if (!loaded.has(name)) loaded.set(name, modules[name]());
  return loaded.get(name);
}
"""


def joined_styles(sources: Mapping[str, str], name: str) -> str:
    """Return a stylesheet with the text of each one that it imports in place of the `@import`."""
    return STYLE_IMPORT.sub(lambda found: joined_styles(sources, _beside(name, found[1])), sources[name])


def joined_modules(sources: Mapping[str, str]) -> dict[str, str]:
    """Return one file that has each module as a function, and for each module a line that runs it from there.

    A module still runs once, when it is first imported, so a page runs only those that it names. Scripts that neither
    import nor are imported are left out.
    """
    imports = {name: [_beside(name, each["path"]) for each in IMPORT.finditer(text)] for name, text in sources.items()}
    # The sorter raises an error that names any modules which import each other.
    names = TopologicalSorter({name: found for name, found in imports.items() if found}).static_order()
    files, functions = {}, []
    for name in names:
        exports = ", ".join(each[2] for each in EXPORT.finditer(sources[name]))
        functions.append(f'"{name}"() {{\n{_as_function_body(name, sources[name])}\nreturn {{ {exports} }};\n}},\n')
        files[name] = (
            f'import {{ loadModule }} from "{_address(ALL_MODULES, name)}";\n'
            f'export const {{ {exports} }} = loadModule("{name}");\n'
        )
    files[ALL_MODULES] = jsmin(f"const modules = {{\n{''.join(functions)}}};\n{LOADER}")
    return files


def _as_function_body(name: str, source: str) -> str:
    def as_call(found: re.Match[str]) -> str:
        call = f'loadModule("{_beside(name, found["path"])}");'
        if found["names"]:
            return f"const {found['names'].replace(' as ', ': ')} = {call}"
        return f"const {found['whole']} = {call}" if found["whole"] else call

    body = EXPORT.sub(r"\1", IMPORT.sub(as_call, source))
    if other := ANY_OTHER_FORM.search(body):
        raise ValueError(f"{name} has a form of import or export that cannot be joined: {other[0]}")
    return body.replace("import.meta.url", f'new URL("{_address(name, ALL_MODULES)}", import.meta.url).href')


def _beside(name: str, address: str) -> str:
    """Return the name of the file that another calls by a relative address."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), address))


def _address(name: str, from_name: str) -> str:
    """Return the relative address by which one file calls another."""
    return f"./{posixpath.relpath(name, posixpath.dirname(from_name))}"


class JoiningStorage(CompressedStaticFilesStorage):  # type: ignore[misc]
    """Where `collectstatic` puts the static files. It joins them, and then compresses them."""

    def post_process(self, paths: dict[str, Any], dry_run: bool = False, **options: Any) -> Iterator[Any]:
        if dry_run:
            return
        styles, scripts = _read(paths, "css"), _read(paths, "js")
        joined = {name: joined_styles(styles, name) for name in styles} | joined_modules(scripts)
        for name, text in joined.items():
            Path(self.path(name)).write_text(text, encoding="utf-8")
        yield from super().post_process(paths | joined, **options)


def _read(paths: Mapping[str, Any], kind: str) -> dict[str, str]:
    """Return the source of each of our own files of one kind, by name."""
    return {
        name: Path(storage.path(path)).read_text(encoding="utf-8")
        for name, (storage, path) in sorted(paths.items())
        if name.startswith(f"{kind}/") and name.endswith(f".{kind}")
    }
