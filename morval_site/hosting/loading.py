"""Loads Django and Morval's apps into a process."""

import gc

import django


def set_up_django() -> None:
    """Run `django.setup` without the garbage collector, which would keep searching modules that are never freed."""
    gc.disable()
    try:
        django.setup()
    finally:
        gc.freeze()
        gc.enable()
