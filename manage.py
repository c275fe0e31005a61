#!/usr/bin/env python
"""Django's commands, on the database that `morval serve` uses."""

import sys

from django.core.management import execute_from_command_line

from morval_site.hosting import CannotStart
from morval_site.hosting.installation import lasting_installation
from morval_site.hosting.signals import interrupt_on_stop_signals

if __name__ == "__main__":
    interrupt_on_stop_signals()
    try:
        with lasting_installation():
            execute_from_command_line()
    except CannotStart as error:
        sys.exit(f"morval: {error}")
