"""Configs, with the options that they are judged under: a few of the rules' examples, merged and then mutated."""

from copy import deepcopy
from typing import NamedTuple

import cgconfig
from cgconfig import catalog
from cgconfig.keypaths import split
from cgconfig.releases import newest_first, parse_release
from cgconfig.sources.forms.disaggregated import ROLES
from tests.fuzz import landmarks
from tests.fuzz.values import MISFITS, NOT_JSON, ODD, PLACEHOLDERS, Values, numbers_in

GENERAL = catalog.load("general")
NEWEST = newest_first()[0].name
RELEASES = [release.name for release in newest_first()] + [
    f"{release['name']}.0rc{release['candidates']['flags_beat_file_from'] + shift}"
    for release in GENERAL["releases"]
    if "candidates" in release
    for shift in (0, -1)
]

NUMERIC_KEYS = {
    site.path[-1]
    for site in landmarks.sites(NEWEST, "DisaggConfig")
    if {kind for kind, *_ in site.field["type"]} <= {"int", "float", "null"}
}

# What may stand where a value of the right type belongs.
PLAIN = MISFITS
AS_JSON = (*PLAIN, *ODD, *PLACEHOLDERS)
ANYTHING = (*AS_JSON, *NOT_JSON)


class Case(NamedTuple):
    config: dict
    options: dict

    def validate(self, source=None, **options):
        return cgconfig.validate(self.config if source is None else source, isolated=True, **self.options | options)

    def without(self, *names):
        return self._replace(options={name: value for name, value in self.options.items() if name not in names})


def merged(base, changes):
    for key, value in changes.items():
        both = isinstance(value, dict) and isinstance(base.get(key), dict)
        base[key] = merged(base[key], value) if both else deepcopy(value)
    return base


def key_paths(value, above=()):
    """Of every key and every list item."""
    entries = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [path for key, item in entries for path in ((*above, key), *key_paths(item, (*above, key)))]


def holder_of(config, path):
    for key in path[:-1]:
        config = config[key]
    return config


class Mutator:
    def __init__(self, choose, release, strays, reads=()):
        self.choose, self.reads = choose, reads
        self.values = Values(choose, parse_release(release).table, strays)
        self.table = self.values.table

    def mutate(self, config, model):
        choose = self.choose
        self.values.neighbours = numbers_in(config)
        roll = choose.below(25)
        if roll < 20 or not config:
            self.write(config, self.site(model))
        elif roll < 22:
            path = choose.of(key_paths(config))
            del holder_of(config, path)[path[-1]]
        elif roll == 22:  # a field of another release
            other = Mutator(choose, choose.of(RELEASES), self.values.strays)
            other.write(config, other.site(model))
        elif roll == 23:
            self.write_old_key(config)
        else:  # a key out of place, a dotted path, or a name that only the rules know
            name = choose.of(choose.of((landmarks.names_read(), list(landmarks.TERMS))))
            config.setdefault(choose.of((name, name.rpartition(".")[2])), None)

    def site(self, model):
        """A field that the seeds' rules read, one that any rule reads, or any at all."""
        names = self.choose.of((self.reads, self.reads, landmarks.names_read(), ()))
        named = names and landmarks.sites_by_name(self.table.name, model).get(self.choose.of(names))
        return self.choose.of(named or landmarks.sites(self.table.name, model))

    def write(self, config, site):
        section, current = config, site.models[0]
        for key, following, model in zip(site.path, site.path[1:], site.models[1:], strict=False):
            field = self.table.fields(current)[key]
            current = self.table.model_of(field, section.get(key))
            if current is None or following not in self.table.fields(current):
                section[key], current = self.values.section(model, field), model
            section = section[key]
        field = self.table.fields(current)[site.path[-1]]
        section[site.path[-1]] = self.values.of_field(field, ".".join(site.path))

    def write_old_key(self, config):
        record = self.choose.of(catalog.load("retired"))
        named = landmarks.sites_by_name(self.table.name, "ServeConfig")
        now = named.get(record["key"]) or named.get(record.get("now"))
        value = record.get("value") or self.values.of_field(now[0].field if now else {"type": [["bool"]]}, "")
        for key in reversed(split(record["key"])):
            value = {key: value}
        merged(config, value)

    def flags(self):
        program = self.choose.of(list(GENERAL["flags"]))
        words = [program] if self.choose.chance(0.5) else []
        for _ in range(self.choose.below(4)):
            flag = self.choose.of(GENERAL["flags"][program])
            words += [self.choose.of(flag["names"]), *self._flag_value(flag)]
        if self.choose.chance(0.2):
            site = self.site("ServeConfig")
            words += ["--set", f"{'.'.join(site.path)}={self.values.of_field(site.field, '')}"]
        return words

    def _flag_value(self, flag):
        if flag["takes"] == "nothing":
            return []
        field = {"type": [[flag["takes"]]], "values": flag.get("choices") or list(flag.get("roles", ()))}
        return [str(self.values.of_field(field, flag.get("sets")))]

    def checkpoint(self):
        """A config.json that settles most facts."""
        settings = {}
        for name, fact in GENERAL["facts"].items():
            if name.startswith("checkpoint.") and self.choose.chance(0.3 if "default" in fact else 0.9):
                value = self.values.of_field({"type": [[fact["type"]]]}, name)
                for key in reversed(split(self.choose.of(fact["keys"]))):
                    value = {key: value}
                merged(settings, value)
        return settings


def config_alone(choose, strays):
    """A file on a pinned release, with nothing else known."""
    return any_case(choose, strays).without("args", "model", "gpu", "engine", "facts")


def any_case(choose, strays):
    kind = choose.of(("serve", "serve", "disagg"))
    seeds = [choose.of(landmarks.examples(choose.of(("passes", "trips")))) for _ in range(choose.of((1, 2, 1, 3, 0)))]
    seeds = [seed for seed in seeds if strays is not PLAIN or not _quotes_a_number(seed.config)]
    config, options = {}, {"release": NEWEST}
    for seed in seeds:
        merged(config, seed.config)
        merged(options, seed.options)
    if options.get("engine") == "reference":
        options["release"] = NEWEST
    elif choose.chance(0.3):
        options["release"] = choose.of(RELEASES)
    options["kind"] = "disagg" if any(map(_is_disaggregated, seeds)) else kind
    mutator = Mutator(choose, options["release"], strays, [name for seed in seeds for name in seed.reads])
    if options["kind"] == "disagg":
        _deal_to_roles(choose, config, mutator)
    for _ in range(choose.below(5)):
        section, model = config, "ServeConfig"
        if options["kind"] == "disagg":
            block = config.get(choose.of((None, *ROLES)))
            section, model = (block, "DisaggServerBlock") if isinstance(block, dict) else (config, "DisaggConfig")
        mutator.mutate(section, model)
    if choose.chance(0.25):
        options["args"] = [*options.get("args", ()), *mutator.flags()]
    if choose.chance(0.15):
        options["model"] = mutator.checkpoint() | options.get("model", {})
    if choose.chance(0.15):
        options["gpu"] = any_gpu(choose)
    return Case(config, options)


def maybe_unpinned(choose, strays):
    case = any_case(choose, strays)
    return case.without("release") if choose.chance(0.2) else case


def any_gpu(choose):
    return f"sm_{choose.of(sorted(set(GENERAL['gpus'].values())))}"


def _quotes_a_number(config):
    """A few examples are about a spelling that the loader coerces, and so are not plain."""
    return any(
        path[-1] in NUMERIC_KEYS and isinstance(holder_of(config, path)[path[-1]], str) for path in key_paths(config)
    )


def _is_disaggregated(example):
    return example.options.get("kind") == "disagg" or not ROLES.keys().isdisjoint(example.config)


def _deal_to_roles(choose, config, mutator):
    """Each worker key stays at the top, or moves into one role or both."""
    for key in [key for key in config if key in mutator.table.fields("DisaggServerBlock")]:
        roles = choose.of(((), tuple(ROLES), *([role] for role in ROLES)))
        value = config.pop(key) if roles and not choose.chance(0.1) else config[key]
        for role in roles:
            if isinstance(config.setdefault(role, {}), dict):
                config[role].setdefault(key, deepcopy(value))
