"""From an item of the config's ``models`` to a ``ModelSpec``: presets, fusion and search."""

from __future__ import annotations

import dataclasses
import functools
import itertools
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from vocablo.core.configfile import merge, read_yaml
from vocablo.core.installation import SHARE
from vocablo.core.settings import SettingError, convert, parse, split_named, subkey
from vocablo.errors import suggest
from vocablo.training.by_speaker import NAME_SUFFIX
from vocablo.training.spec import MemberSpec, ModelSpec

Members = list[tuple[MemberSpec, ...]]
Keys = Mapping[str, Any]

MOST_CANDIDATES = 200
#: The keys of a model besides those of a ``MemberSpec``.
MODEL_KEYS = {
    "name": "Names its folder and its rows in the tables: letters, digits, `_`, `-`, `+` and `.`.",
    "preset": "A preset to start from. Keys given beside it replace the preset's own, in each "
    "member if it is fused.",
    "fuse": "In place of `features` and `classifier`: models or presets whose scores are fused, "
    "with weights fitted on inner speaker folds. Keys beside it, such as `augment`, go to each.",
    "search": "Settings to choose on inner speaker folds, each with its values, such as "
    "`{svm.C: [1, 10], pca: [20, 40], mfcc.n_mfcc: [13, 20]}`.",
}
_NONE: Keys = {}
_NAME = re.compile(r"\w[\w.+-]{0,63}")
_MEMBER_KEYS = [field.name for field in dataclasses.fields(MemberSpec)]


@functools.cache
def presets() -> dict[str, Any]:
    files = sorted((SHARE / "config").glob("*presets.yaml"))
    return {name: preset for path in files for name, preset in read_yaml(path).items()}


def combinations(values: Mapping[str, Sequence[Any]], key: str) -> list[dict[str, Any]]:
    """Every way to give each setting one of its values. The last setting changes fastest."""
    if not 0 < math.prod(map(len, values.values())) <= MOST_CANDIDATES:
        raise SettingError(key, f"list values that give 1 to {MOST_CANDIDATES} combinations.")
    return [dict(zip(values, one, strict=True)) for one in itertools.product(*values.values())]


class ModelReader:
    def __init__(self, family_settings: Mapping[str, Any]) -> None:
        """``family_settings`` is the config's ``features``, for families given by name alone."""
        self._family_settings = family_settings
        #: The families that some model gives by name alone.
        self.plain_families: set[str] = set()
        self._owners: set[str] = set()

    def read_all(self, items: tuple[Any, ...]) -> dict[str, ModelSpec]:
        models: dict[str, ModelSpec] = {}
        for number, item in enumerate(items):
            key = f"models[{number}]"
            members = self._members(item, key)
            name = item if isinstance(item, str) else item.get("name", item.get("preset"))
            if not isinstance(name, str) or not _NAME.fullmatch(name):
                raise SettingError(
                    f"{key}.name", "give the model a name of letters, digits, '_', '-', '+' or '.'."
                )
            spec = ModelSpec(members=tuple(members))
            if spec.normalises_by_speaker:
                name = name.removesuffix(NAME_SUFFIX) + NAME_SUFFIX
            if name.casefold() in map(str.casefold, models):
                raise SettingError(key, f"two models are named '{name}'. Rename one.")
            models[name] = spec
        return models

    def read_with(self, item: Any, chosen: Keys, key: str) -> tuple[ModelSpec, set[str]]:
        """The model with these settings in each member, and the names of its members' parts.

        A setting of a part, such as ``svm.C``, is left out of a member that has no such part.
        """
        self._owners = set()
        paths = {path: value for path, value in chosen.items() if "." in path}
        whole = {path: value for path, value in chosen.items() if path not in paths}
        members = self._members(_as_mapping(item, key) | whole, key, forced=paths)
        return ModelSpec(members=tuple(members)), self._owners

    def _members(self, item: Any, key: str, shared: Keys = _NONE, forced: Keys = _NONE) -> Members:
        """``shared`` keys fill in what the item lacks, and ``forced`` ones replace what it has."""
        own = _as_mapping(item, key)
        for name in own:
            if name not in (valid := [*MODEL_KEYS, *_MEMBER_KEYS]):
                raise SettingError(subkey(key, name), f"unknown key. {suggest(name, valid)}")
        own.pop("name", None)
        changes = {name: value for name, value in own.items() if name != "preset"}
        if "preset" in own:
            preset = convert(str, own["preset"], f"{key}.preset")
            if preset not in presets():
                raise SettingError(key, f"unknown preset '{preset}'. {suggest(preset, presets())}")
            return self._members(presets()[preset], key, forced={**shared, **changes, **forced})
        settings = {**shared, **changes}
        if "fuse" in forced:
            raise SettingError(f"{key}.fuse", "cannot go with `preset`. List the preset in it.")
        if "fuse" not in settings:
            return [self._candidates({**settings, **forced}, key)]
        parts = convert(tuple[Any, ...], settings.pop("fuse"), f"{key}.fuse")
        if not parts:
            raise SettingError(f"{key}.fuse", "is empty. List the models to fuse.")
        return [
            member
            for number, part in enumerate(parts)
            for member in self._members(part, f"{key}.fuse[{number}]", settings, forced)
        ]

    def _candidates(self, settings: dict[str, Any], key: str) -> tuple[MemberSpec, ...]:
        search = convert(dict[str, tuple[Any, ...]], settings.pop("search", None), f"{key}.search")
        fixed = {path: settings.pop(path) for path in list(settings) if "." in path}
        specs = []
        for chosen in combinations(search, f"{key}.search"):
            whole = {path: value for path, value in chosen.items() if path in _MEMBER_KEYS}
            raw = self._with_family_settings(settings | whole, key)
            paths = {path: value for path, value in chosen.items() if path not in whole}
            if paths or fixed:
                owners = _owners(raw, key)
                self._owners |= owners
                for path in paths:
                    require_owner(path, owners, f"{key}.search")
                for path, value in (paths | fixed).items():
                    raw = _with_setting(raw, path, value, key)
            specs.append(parse(MemberSpec, raw, key))
        return tuple(specs)

    def _with_family_settings(self, raw: dict[str, Any], key: str) -> dict[str, Any]:
        if "features" not in raw:
            return raw
        families = convert(tuple[Any, ...], raw["features"], f"{key}.features")
        self.plain_families.update(item for item in families if isinstance(item, str))
        named = [
            {item: self._family_settings.get(item)} if isinstance(item, str) else item
            for item in families
        ]
        return raw | {"features": named}


def require_owner(path: str, owners: set[str], key: str) -> None:
    """``path`` has to be a setting of one of these parts."""
    owner, dot, _ = path.partition(".")
    if not dot or owner not in owners:
        valid = [*_MEMBER_KEYS, *(f"{name}.<setting>" for name in owners)]
        raise SettingError(f"{key}.{path}", f"unknown key. {suggest(path, valid)}")


def _as_mapping(item: Any, key: str) -> dict[str, Any]:
    own: dict[str, Any] = (
        {"preset": item} if isinstance(item, str) else convert(dict[str, Any], item, key)
    )
    return own


def _parts(raw: Keys, key: str) -> list[tuple[str, Any]]:
    """The name and settings of each family, and last of the classifier."""
    parts = [*raw.get("features", []), raw.get("classifier", "")]
    return [split_named(part, key, "part") for part in parts]


def _copies(raw: Keys, key: str) -> tuple[dict[str, Any], ...]:
    copies: tuple[dict[str, Any], ...] = convert(
        tuple[dict[str, Any], ...], raw.get("augment"), f"{key}.augment"
    )
    return copies


def _owners(raw: Keys, key: str) -> set[str]:
    return {name for name, _ in _parts(raw, key)} | ({"augment"} if _copies(raw, key) else set())


def _with_setting(raw: dict[str, Any], path: str, value: Any, key: str) -> dict[str, Any]:
    """Set ``svm.C`` or ``mfcc.n_mfcc`` in the part of that name, ``augment.speed`` in each copy."""
    owner, *names = path.split(".")
    change = functools.reduce(lambda inner, name: {name: inner}, reversed(names), value)
    if owner == "augment":
        return raw | {"augment": [merge(copy, change) for copy in _copies(raw, key)]}
    if owner not in _owners(raw, key):
        return raw
    *features, classifier = (
        {name: merge(convert(dict[str, Any], own, key), change) if name == owner else own}
        for name, own in _parts(raw, key)
    )
    return raw | {"features": features, "classifier": classifier}
