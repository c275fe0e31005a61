"""Loads Django and Morval's apps into a process."""

import ctypes
import gc
import sys

import django

M_ARENA_MAX = -8  # an option of glibc's `mallopt`


def set_up_django() -> None:
    """Run `django.setup` without the garbage collector, which would keep searching modules that are never freed."""
    _share_one_heap()
    gc.disable()
    try:
        django.setup()
    finally:
        gc.freeze()
        gc.enable()


def _share_one_heap() -> None:
    """Stop glibc from giving threads heaps of their own, each of which would keep the most that it ever held.

    It must come before any thread starts, since a heap that has been made stays in use.
    """
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(M_ARENA_MAX, 1)
