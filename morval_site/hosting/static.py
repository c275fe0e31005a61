"""Static files, joined and compressed once for each version of them."""

import hashlib
import shutil
from importlib.metadata import version
from pathlib import Path

from django.core.management import call_command

from morval_site.hosting.folder import locked


def fingerprint(source: Path) -> str:
    """Return a digest that changes whenever a static file does, ours or htmx's, or the way that they are joined."""
    digest = hashlib.sha256(f"{version('django-htmx')} {version('rjsmin')}".encode())
    digest.update(Path(__file__).with_name("joining.py").read_bytes())
    for path in sorted(source.rglob("*")):
        if path.is_file():
            digest.update(bytes(path.relative_to(source)) + path.read_bytes())
    return digest.hexdigest()[:12]


def collect(root: Path) -> None:
    """Fill STATIC_ROOT unless an earlier start did, dropping the files of other versions."""
    done = root.with_suffix(".done")
    with locked(root.parent.with_suffix(".lock")):
        if not done.exists():
            shutil.rmtree(root.parent, ignore_errors=True)
            root.mkdir(parents=True)
            call_command("collectstatic", interactive=False, verbosity=0)
            done.touch()
