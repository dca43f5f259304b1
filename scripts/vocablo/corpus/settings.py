"""The config's ``corpus`` key."""

from __future__ import annotations

import io
import re
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal

from vocablo.audio.formats import RAW_CODINGS
from vocablo.core.settings import REQUIRED, SettingError, parse, setting
from vocablo.corpus.pattern import Pattern
from vocablo.corpus.text import as_path
from vocablo.errors import VocabloError, suggest

#: The columns of a manifest that mean something. Any other is metadata.
ROLES = ("path", "speaker", "label", "start", "end", "duration", "split")
#: Layouts in which a file beside each long recording marks its words.
MARKED_LAYOUTS = ("textgrid", "audacity")


@dataclass(frozen=True)
class Download:
    url: str = setting(REQUIRED, "Address of a .tar.gz archive of one fixed revision.")
    recordings: int = setting(REQUIRED, "How many audio files `folder` must hold.", low=1)
    sha256: str = setting(REQUIRED, "Digest of the recordings' paths, rates and samples.")
    folder: str = setting("", "The folder to keep, inside the archive's top folder; all if empty.")
    verified: tuple[str, ...] = setting((), "The subfolders that `sha256` covers; all if empty.")

    def check(self) -> None:
        if not self.url.startswith(("https://", "http://")):
            raise SettingError("url", "not a web address. Start it with https://.")
        if not re.fullmatch("[0-9a-f]{64}", self.sha256):
            raise SettingError("sha256", "not a SHA-256 digest. Give 64 digits from 0-9 and a-f.")


@dataclass(frozen=True)
class CorpusSettings:
    path: str = setting(REQUIRED, "The folder that holds the recordings.")
    pattern: str | tuple[str, ...] | None = setting(
        None,
        "Paths from `path`, with the wildcards {label}, {speaker} and any others as metadata; "
        "a final `.*` matches every audio extension. Of a list, the first that fits reads a file.",
    )
    speaker_fields: tuple[str, ...] = setting(
        (), "Wildcards that together name a person, such as [region, speaker]; joined with `_`."
    )
    label_fields: tuple[str, ...] = setting(
        (), "Wildcards that together name a word, such as [language, label]; joined with `_`."
    )
    manifest: str | tuple[str, ...] | None = setting(
        None,
        "In place of `pattern`: a CSV, TSV, xlsx or Parquet table of path, speaker and label, "
        "or a list of them with one for each split.",
    )
    layout: Literal["kaldi", "speechdat", "textgrid", "audacity"] | None = setting(
        None,
        "A standard layout to read in place of `pattern`. With TextGrids and Audacity's labels, "
        "`pattern` still gives the speaker.",
    )
    columns: dict[str, str] = setting(
        {}, "The manifest's own names for columns, such as {speaker: client_id}."
    )
    tier: str | None = setting(None, "The TextGrid tier that holds the labels.")
    speakers: str | None = setting(
        None, "A table with a `speaker` column; its other columns become metadata."
    )
    encoding: str | None = setting(
        None,
        "The text encoding of tables and label files that are not Unicode, such as cp1252. "
        "SpeechDat's default is Latin-1.",
    )
    coding: str | None = setting(
        None, "Format and rate in Hz of audio files that have no header, such as ALAW:8000."
    )
    exclude: tuple[str, ...] = setting(
        (), "Files and folders to leave out, by name or by path; * matches any text."
    )
    keep_labels: tuple[str, ...] = setting((), "Use only these labels; all if empty.")
    keep_speakers: tuple[str, ...] = setting((), "Use only these speakers; all if empty.")
    rename: dict[str, str] = setting({}, "New names for labels, such as {0: cero}.")
    unconfirmed_speakers: bool = setting(
        False,
        "The speakers are a guess, and may be one person's sessions. The folds stay the same, but "
        "are reported as `held_out_groups`, and nothing is claimed about new speakers.",
    )
    synthetic: bool = setting(False, "Whether a machine spoke the corpus; the report then says so.")
    download: Download | None = setting(None, "Where to get the corpus if `path` does not exist.")
    name: str | None = setting(
        None,
        "In a list of corpora, this corpus's value in the `corpus` column. The default is its "
        "folder's name.",
    )
    own_speakers: bool = setting(
        False,
        "In a list of corpora: none of its speakers is in another. Otherwise equal names are taken "
        "for one person.",
    )
    pooled: tuple[CorpusSettings, ...] = setting(
        (), "vocablo fills this in when `corpus` is a list. Do not set it."
    )

    @classmethod
    def from_config(cls, raw: Any, key: str) -> CorpusSettings:
        if not (isinstance(raw, list | tuple) and raw):
            return parse(cls, raw, key)
        return cls._pool(tuple(parse(cls, item, f"{key}[{n}]") for n, item in enumerate(raw)))

    @classmethod
    def _pool(cls, members: tuple[CorpusSettings, ...]) -> CorpusSettings:
        return cls(
            ".",
            pooled=members,
            synthetic=any(member.synthetic for member in members),
            unconfirmed_speakers=any(member.unconfirmed_speakers for member in members),
        )

    @property
    def root(self) -> Path:
        return as_path(self.path)

    @property
    def patterns(self) -> tuple[str, ...]:
        if not self.pattern:
            return ()
        return (self.pattern,) if isinstance(self.pattern, str) else self.pattern

    def check(self) -> None:
        if self.pooled:
            if self != self._pool(self.pooled):
                raise SettingError("pooled", "give the corpora as a list, directly under corpus.")
            return
        if not self.path.strip() or "\0" in self.path:
            raise SettingError("path", "not a folder's name. Give the folder of the recordings.")
        self._check_source()
        for role in self.columns:
            if role not in ROLES:
                raise SettingError(f"columns.{role}", f"unknown key. {suggest(role, ROLES)}")
        for old, new in self.rename.items():
            if not new.strip():
                raise SettingError(f"rename.{old}", "the new name is empty. Give one.")
        if self.coding and not re.fullmatch(
            rf"({'|'.join(RAW_CODINGS)}):[1-9]\d{{3,5}}", self.coding
        ):
            raise SettingError(
                "coding", f"write it as ALAW:8000, with one of {', '.join(RAW_CODINGS)} and a rate."
            )
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding)
        except (LookupError, ValueError):
            raise SettingError("encoding", "unknown. Try utf-8, cp1252 or utf-16.") from None

    def _check_source(self) -> None:
        given = [key for key in ("pattern", "manifest", "layout") if getattr(self, key)]
        marked = self.layout in MARKED_LAYOUTS
        if not given:
            raise SettingError(
                "pattern",
                "missing. Give pattern, manifest or layout, or let `vocablo init FOLDER` find one.",
            )
        if len(given) > 1 and not (marked and given == ["pattern", "layout"]):
            raise SettingError(given[1], f"cannot be used with {given[0]}. Remove one of them.")
        if self.tier and self.layout != "textgrid":
            raise SettingError("tier", "applies to TextGrids. Remove it, or set layout: textgrid.")
        if self.columns and not self.manifest:
            raise SettingError("columns", "applies to a manifest. Remove it, or set manifest.")
        self._check_patterns(marked)

    def _check_patterns(self, marked: bool) -> None:
        wildcards = set()
        for number, text in enumerate(self.patterns):
            key = "pattern" if isinstance(self.pattern, str) else f"pattern[{number}]"
            try:
                names = Pattern(text).names
            except VocabloError as error:
                raise SettingError(key, str(error)) from None
            if not marked and set(names).isdisjoint(self.label_fields or ["label"]):
                raise SettingError(key, "has no {label}. Put it where paths name the word.")
            misspelt = get_close_matches("speaker", map(str.lower, names), n=1, cutoff=0.8)
            if misspelt and set(names).isdisjoint(["speaker", *self.speaker_fields]):
                raise SettingError(key, "has no {speaker}, but a name like it. Respell that.")
            wildcards.update(names)
        for role, fields in (("speaker", self.speaker_fields), ("label", self.label_fields)):
            for name in fields:
                if name not in wildcards:
                    problem = f"no pattern has the wildcard {{{name}}}. Correct the name."
                    raise SettingError(f"{role}_fields", problem)
            if fields and role in wildcards and role not in fields:
                raise SettingError(f"{role}_fields", f"leaves out {{{role}}}. Add it to the list.")
