"""The strategies reach all that the specs describe."""

from random import Random

import pytest

from cgconfig import catalog
from cgconfig.releases import parse_release
from cgconfig.surface.table import table
from tests.fuzz.cases import PLAIN, RELEASES, Mutator
from tests.fuzz.choices import LENGTH, Choices
from tests.fuzz.landmarks import sites


def test_every_field_table_has_a_release():
    assert {parse_release(release).table for release in RELEASES} == set(catalog.load("general")["tables"])


@pytest.mark.parametrize("release", RELEASES)
def test_every_field_of_every_arm_can_be_written(release):
    fields, tapes = table(parse_release(release).table), Random(0)
    written = set()
    for root in ("DisaggConfig", "DisaggServerBlock"):
        for site in sites(fields.name, root):
            config = {}
            Mutator(Choices(tapes.randbytes(LENGTH)), release, PLAIN).write(config, site)
            is_tag = len(site.path) > 1 and fields.fields(site.models[-2])[site.path[-2]].get("tag") == site.path[-1]
            assert is_tag or fields.field_at(root, config, site.path) is site.field
            written.add(site.path)
    roles = {"context_servers", "generation_servers"}
    every = {path for path, _ in fields.walk("DisaggConfig")}
    assert {path[1:] if path[0] in roles and path[1:] else path for path in every} == written
