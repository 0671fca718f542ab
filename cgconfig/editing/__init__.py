"""Changing a config file in place: only the bytes that must change, and only if the result reads as intended."""

from typing import Any

from cgconfig.editing.draft import Draft
from cgconfig.editing.fixing import Fixed, fix_draft
from cgconfig.judging.options import make_options
from cgconfig.judging.settings import NO_SETTINGS


def fix(data: bytes, **options: Any) -> Fixed:
    """What `validate --fix` makes of a file's bytes. Takes the options of `cgconfig.validate`, and writes nothing."""
    return fix_draft(Draft(data, "<config>", make_options(**options), NO_SETTINGS, named=True))
