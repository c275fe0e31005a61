"""The real settings, cut off from the developer's own installation."""

import os

for name in ("DATABASE_URL", "SECRET_KEY", "ALLOWED_HOSTS", "MORVAL_DATA_DIR", "MORVAL_URL", "MORVAL_DEBUG"):
    os.environ.pop(name, None)
for name in ("MORVAL_SMTP_URL", "MORVAL_ALLOWED_NETWORKS", "MORVAL_UNDO_WAIT_SECONDS"):
    os.environ.pop(name, None)

from morval_site.hosting.database import database_settings  # noqa: E402
from morval_site.hosting.folder import new_secret  # noqa: E402
from morval_site.settings import *  # noqa: E402, F403

SECRET_KEY = new_secret()
# Leads nowhere until a test needs a database and conftest.py starts a cluster.
DATABASES = {"default": database_settings("postgresql:///morval?host=/nonexistent")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STATIC_ROOT = None
API_REQUESTS_PER_MINUTE = 1_000_000
# It would list the files for every client and start an event loop for every request. Real servers are tested with it.
MIDDLEWARE = [each for each in MIDDLEWARE if not each.startswith("servestatic.")]  # noqa: F405
INSTALLED_APPS = [each for each in INSTALLED_APPS if each != "servestatic"]  # noqa: F405
