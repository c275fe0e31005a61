"""The product's settings, and one more address: the baseline."""

from morval_site.settings import *  # noqa: F403

ROOT_URLCONF = "tests.bench.web_baseline"
