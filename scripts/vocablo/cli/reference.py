"""The config reference, from the settings themselves: ``python -m vocablo.cli.reference``."""

from __future__ import annotations

import dataclasses
import json
import typing
from collections.abc import Iterator
from typing import Any

from vocablo.audio.augment import Augmentation
from vocablo.classifiers import CLASSIFIERS
from vocablo.core.settings import REQUIRED, dump
from vocablo.corpus.settings import CorpusSettings
from vocablo.features import FAMILIES
from vocablo.features.encoders.description import Description
from vocablo.training.presets import MODEL_KEYS, presets
from vocablo.training.protocols import PROTOCOLS
from vocablo.training.spec import MemberSpec
from vocablo.workflow.config import Config

_INTRODUCTION = """\
# Config reference

<!-- Written by `make reference` from the settings' definitions. -->

Only `corpus` is required. Relative paths start at the working directory. An unknown key is an
error that names the nearest valid one. Values are read as the type that their key expects, so a
label such as `007`, `no` or `null` stays as written.

```yaml
corpus:
  path: data/fsdd
  pattern: "recordings/{label}_{speaker}_{take}.wav"
results: results/fsdd
models:
  - classic
  - {name: lpc_lda, features: [lpc, energy], pca: 0.95, classifier: lda}
protocols: [speaker_independent, speaker_dependent]
features:
  lpc: {order: 14}
```

| File here | Is |
|---|---|
| `config.yaml` | The demo. A config given with `--configfile` replaces it |
| `papers.yaml` | The [paper study](../docs/papers.md) |
| `fsdd.yaml`, `arabic-speech-commands.yaml` | Public corpora, downloaded on the first run |
| `presets.yaml`, `paper_presets.yaml` | The presets |
"""


def reference() -> str:
    lines = [_INTRODUCTION, *_section("## Top level", Config)]
    lines += _nested(Config, "")
    lines += _section("## A model", MemberSpec, [(k, "", doc) for k, doc in MODEL_KEYS.items()])
    lines += [f"Presets: {', '.join(f'`{name}`' for name in sorted(presets()))}.\n"]
    lines += _section("### An item of `augment`", Augmentation)
    for title, kinds in (
        ("Protocols", PROTOCOLS),
        ("Feature families", FAMILIES),
        ("Classifiers", CLASSIFIERS),
    ):
        lines.append(f"## {title}\n")
        for name, kind in kinds.items():
            lines += _section(f"### `{name}`", kind)
    lines += _section("## A description of an encoder", Description)
    return "\n".join(lines)


def _nested(kind: type, prefix: str) -> Iterator[str]:
    for name, hint in typing.get_type_hints(kind).items():
        inner = hint if typing.get_origin(hint) is tuple else (*typing.get_args(hint), hint)[0]
        # The paper study's corpus has the keys of the main one.
        repeated = inner is CorpusSettings and prefix
        if isinstance(inner, type) and dataclasses.is_dataclass(inner) and not repeated:
            yield from _section(f"### `{prefix}{name}`", inner)
            yield from _nested(inner, f"{prefix}{name}.")


def _section(title: str, kind: Any, first: list[tuple[str, str, str]] | None = None) -> list[str]:
    hints = typing.get_type_hints(kind)
    rows = [*(first or []), *(_row(item, hints[item.name]) for item in dataclasses.fields(kind))]
    if not rows:
        return [f"{title}\n\nNo settings.\n"]
    table = (f"| `{key}` | {default} | {doc} |" for key, default, doc in rows)
    return [f"{title}\n", "| Key | Default | Meaning |\n|---|---|---|", *table, ""]


def _row(field: dataclasses.Field[Any], hint: Any) -> tuple[str, str, str]:
    doc = field.metadata["doc"].replace("|", r"\|")
    choices = [f"`{choice}`" for choice in _choices(hint)]
    if not all(choice in doc for choice in choices):
        doc += f" {'Any' if typing.get_origin(hint) is tuple else 'One'} of {', '.join(choices)}."
    low, high = field.metadata["low"], field.metadata["high"]
    if low is not None:
        doc += f" At least {low:.10g}." if high is None else f" From {low:.10g} to {high:.10g}."
    factory: Any = field.default_factory
    default = field.default if factory is REQUIRED else factory()
    if default is REQUIRED:
        return field.name, "required", doc
    if default == "":
        return field.name, "empty", doc
    if isinstance(default, Description):
        default = default.name
    if dataclasses.is_dataclass(default):
        return field.name, "below", doc
    if isinstance(default, tuple):
        default = [getattr(item, "name", item) for item in default]
    return field.name, f"`{json.dumps(dump(default))}`".replace('"', ""), doc


def _choices(hint: Any) -> list[Any]:
    """The values of a setting that takes only listed ones."""
    parts = [part for part in typing.get_args(hint) if part not in (type(None), ...)]
    if typing.get_origin(hint) is typing.Literal:
        return parts
    return _choices(parts[0]) if len(parts) == 1 else []


if __name__ == "__main__":
    print(reference(), end="")
