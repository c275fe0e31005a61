"""Settings are read from the environment and touch nothing; `hosting` fills the environment in before a start."""

import os
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import environ

from morval_site.hosting.database import database_settings
from morval_site.hosting.mail import mail_settings
from morval_site.hosting.networks import allowed_networks
from morval_site.hosting.static import fingerprint

env = environ.Env()

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the templates and static files inside this package; a checkout keeps them beside it.
BASE_DIR = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DEBUG = env.bool("MORVAL_DEBUG", default=False)
DEMO = env.bool("MORVAL_DEMO", default=False)
SECRET_KEY = os.environ.get("SECRET_KEY", "")  # django-environ would read a leading $ as another variable's name
PUBLIC_URL = env.str("MORVAL_URL", default="").rstrip("/")
# The public URL, or without one the address that `morval serve` printed. Links in mail start with this, and never with
# the Host header of whoever asked for them.
SERVED_AT = env.str("MORVAL_SERVED_AT", default=PUBLIC_URL)
ALLOWED_HOSTS = env.list("ALLOWED_HOSTS", default=[urlsplit(PUBLIC_URL).hostname] if PUBLIC_URL else [])

DATA_DIR = Path(env.str("MORVAL_DATA_DIR", default="."))
PRIVATE_DATABASE_DIR = DATA_DIR / "postgres" if env.bool("MORVAL_PRIVATE_DATABASE", default=False) else None
BACKUP_DIR = Path(os.environ.get("MORVAL_BACKUP_DIR") or DATA_DIR / "backups").expanduser()
AUTOMATIC_BACKUPS = os.environ.get("MORVAL_BACKUPS", "").lower() not in ("off", "no", "false", "0") and not DEMO

SENDS_MAIL = bool(os.environ.get("MORVAL_SMTP_URL")) and not DEMO
EMAIL_TIMEOUT = 10
if SENDS_MAIL:
    globals().update(mail_settings(os.environ["MORVAL_SMTP_URL"], os.environ.get("MORVAL_MAIL_FROM", "")))

SENDS_PUSH = PUBLIC_URL.startswith("https://")
ALLOWED_PRIVATE_NETWORKS = allowed_networks(os.environ.get("MORVAL_ALLOWED_NETWORKS", ""))
# For how long a notice or a post to Discord waits, so that an undo can withdraw it.
UNDO_WAIT_SECONDS = env.float("MORVAL_UNDO_WAIT_SECONDS", default=15)

INSTALLED_APPS = [
    "rules",
    "campaigns",
    "campaigns.notices",
    "characters",
    "encounters",
    "morval_site.accounts",
    "morval_site.api",
    "morval_site.exchange",
    "django.forms",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.postgres",
    "django_htmx",
    "django_tasks",
    "django_tasks_db",
    "servestatic",
    "axes",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "morval_site.web.middleware.protective_headers",
    "morval_site.web.middleware.connection_returned_early",
    "morval_site.web.health.health",  # before sessions, so that it can answer without them
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "morval_site.web.middleware.forms_read_first",  # before anything else reads the body
    "morval_site.web.outages.ExplainOutages",
    # Before the CSRF check, so that a page left open past its sign-in is told that and not something vaguer.
    "morval_site.web.middleware.SignInRequired",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
    "morval_site.web.middleware.htmx_redirects",
    "morval_site.web.middleware.NotFoundAs404",
]

ROOT_URLCONF = "morval_site.urls"
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
TEMPLATES = [
    {
        "BACKEND": "campaigns.web.templating.Templates",
        "NAME": "django",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

DATABASES = {"default": database_settings(url)} if (url := env.str("DATABASE_URL", default="")) else {}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# How many of a queue's tasks run at once, and how long one may take. No queue waits for another.
QUEUES = {
    "pictures": {"at_once": 1, "minutes": 5},
    "exchange": {"at_once": 1, "minutes": 60},
    "moves": {"at_once": 1, "minutes": 5},
    "rehearsals": {"at_once": 2, "minutes": 10},
    # These only wait on the network, so they run in threads of the server, and never two with the same arguments.
    "push": {"at_once": 64, "minutes": 2, "threads": True},
    "mail": {"at_once": 8, "minutes": 2, "threads": True},
    "discord": {"at_once": 32, "minutes": 2, "threads": True},
}
# The processor's time after which a rehearsal makes do with the fights that it has. A playtest has eight times as long.
REHEARSAL_SECONDS = min(env.float("MORVAL_REHEARSAL_SECONDS", default=30), 60)
TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend", "QUEUES": list(QUEUES)}}

API_REQUESTS_PER_MINUTE = env.int("MORVAL_API_REQUESTS_PER_MINUTE", default=300)  # for each token

LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"
USE_I18N = False

# The files' version is in their address, so browsers keep them for good and still never use a stale one.
STATICFILES_DIRS = [BASE_DIR / "static"]
STATIC_VERSION = fingerprint(BASE_DIR / "static")
STATIC_URL = f"/static/{STATIC_VERSION}/"
STATIC_ROOT = DATA_DIR / "static-cache" / STATIC_VERSION
STORAGES = {"staticfiles": {"BACKEND": "morval_site.hosting.joining.JoiningStorage"}}
SERVESTATIC_MAX_AGE = 0 if DEBUG else 365 * 24 * 60 * 60
SERVESTATIC_ALLOW_ALL_ORIGINS = False

# `web/body_limit.py` refuses a whole request that is over the first limit, or with files the second.
DATA_UPLOAD_MAX_MEMORY_SIZE = 2 * 1024 * 1024
UPLOAD_LIMIT = 16 * 1024 * 1024  # a form with files, from someone signed in
FILE_UPLOAD_MAX_MEMORY_SIZE = 256 * 1024  # a larger body goes to disk, so many uploads at once take little memory
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2000
DATA_UPLOAD_MAX_NUMBER_FILES = 10

# Browsers share a host's cookies between its ports, so two Morvals on one machine need different names.
_site = env.str("MORVAL_COOKIE_SUFFIX", default="site")
SESSION_COOKIE_NAME = f"morval-session-{_site}"
CSRF_COOKIE_NAME = f"morval-csrf-{_site}"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"  # the cookie store's name is fixed
SESSION_ENGINE = "campaigns.database.sessions"
SESSION_COOKIE_AGE = 90 * 24 * 60 * 60  # groups meet weeks apart

CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = PUBLIC_URL.startswith("https://")
SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
SECURE_REDIRECT_EXEMPT = [r"^health/?$"]
# Browsers apply HSTS to every port of a host. A site on another port than 443 is likely to share its host.
_on_another_port = SECURE_SSL_REDIRECT and urlsplit(PUBLIC_URL).port not in (None, 443)
SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60 if SECURE_SSL_REDIRECT and not _on_another_port else 0
# Both reach beyond Morval and take a year or more to take back, so only the domain's owner can ask for them.
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = env.bool("MORVAL_HSTS_WHOLE_DOMAIN", default=False)
SILENCED_SYSTEM_CHECKS = [] if SECURE_HSTS_PRELOAD else ["security.W005", "security.W021"]  # which ask for them
if _on_another_port:
    SILENCED_SYSTEM_CHECKS = ["security.W004"]  # which asks for HSTS

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "accounts:sign-in"
LOGIN_REDIRECT_URL = "/"
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60

# By account and address together: nobody can lock a friend out from afar, or a whole table behind one router.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_USERNAME_CALLABLE = "morval_site.accounts.throttle.account_tried"
AXES_LOCKOUT_CALLABLE = "morval_site.accounts.throttle.locked_out"
# It stores every other field of a failed try. `next` may be an invitation link.
AXES_SENSITIVE_PARAMETERS = ["next", "csrfmiddlewaretoken", "old_password", "new_password1", "new_password2", "address"]
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"routes": {"()": "morval_site.web.logs.RoutesNotPaths"}},
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["routes"]}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Django warns of every 4xx, and a refused move is ordinary play.
        "django": {"handlers": [], "level": "ERROR"},
        "psycopg": {"level": "ERROR"},  # the pool warns of each connection that an outage breaks
        "axes": {"level": "ERROR"},
        "urllib3": {"level": "ERROR"},  # its warnings quote the address, and a hook's is a secret
    },
}
