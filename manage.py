#!/usr/bin/env python
"""Django's own commands, for development. Users run `darega`."""

import os

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotation.config.settings"
    execute_from_command_line()
