"""Scoring a saved model on strings of words. Nothing is trained or cached, so there are no jobs."""

from __future__ import annotations

import dataclasses
import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from vocablo.audio.decode import Sound, decode, stream, to_mono
from vocablo.core.csvfile import write_csv
from vocablo.corpus.listing import Recording
from vocablo.corpus.scan import scan
from vocablo.corpus.settings import CorpusSettings
from vocablo.corpus.text import counted, nfc, some
from vocablo.errors import UnusableAudio, VocabloError
from vocablo.evaluation.word_errors import Attempt, WordErrors
from vocablo.recognition.answers import Transcript
from vocablo.recognition.strings.patterns import Vocabulary
from vocablo.report import strings
from vocablo.report.page import write_page
from vocablo.report.recordings import audio_link, card
from vocablo.report.section import Section
from vocablo.report.settings import ReportSettings
from vocablo.report.tables import percent
from vocablo.training.provenance import read_digests
from vocablo.workflow.folders import Folders
from vocablo.workflow.publishing import ledgers, publish, withdraw

_JOB = "strings/latest"
_PARTS = {"Errors": "How well does it work?", "Mistakes": "What goes wrong?"}
_CARD_SECONDS = 15


class Transcripts:
    """A corpus whose labels are read as strings of a model's words."""

    def __init__(self, settings: CorpusSettings, labels: Sequence[str], results: Path) -> None:
        self._settings, self._labels, self._folders = settings, set(labels), Folders(results)
        # Here the new names are of words, not of whole transcripts.
        self._listing = scan(dataclasses.replace(settings, rename={}, keep_labels=()), results)
        names = {nfc(old): nfc(new) for old, new in settings.rename.items()}
        vocabulary = Vocabulary([*labels, *names])
        self._words = {
            text: [names.get(word, word) for word in vocabulary.split(text)]
            for text in {item.label for item in self._listing.recordings}
        }

    @property
    def has_strings(self) -> bool:
        return any(len(said) > 1 and set(said) <= self._labels for said in self._words.values())

    def score(
        self,
        model: Path,
        name: str,
        transcribe: Callable[[Iterable[Sound]], Transcript],
        report: ReportSettings,
        notes: Sequence[str],
    ) -> tuple[WordErrors, list[str]]:
        """Writes ``evaluation/`` and ``report/``, and returns the errors and any cautions."""
        cautions = self._unknown_words() + self._known_speakers(model)
        with self._folders.lock():
            used, found, left_out = self._transcribed(transcribe)
            if left_out:
                examples = "; ".join(f"{key}: {reason}" for key, reason in left_out[:3])
                cautions.append(f"Left out {counted(len(left_out), 'recording')}. {examples}.")
            if not used:
                raise VocabloError(f"No recording can be used. {cautions[-1]}")
            if self._settings.synthetic:
                cautions.append("These voices are synthetic, and say little about real speakers.")
            if self._settings.unconfirmed_speakers:
                cautions.append("The speakers are a guess, so the intervals may be too narrow.")
            folder = self._folders.output(_JOB)
            self._folders.discard(folder)
            for part in ("evaluation", "report"):
                (folder / part).mkdir(parents=True)
            _write_tables(folder / "evaluation", name, used, found, left_out)
            size = f"{counted(len(used), 'string')}, {counted(int(found.words.sum()), 'word')}"
            write_page(
                folder / "report",
                "strings.html",
                name=self._settings.root.resolve().name,
                corpus={"size": size},
                model=name,
                word_errors=percent(found.word_error_rate.value),
                detail=strings.rates_in_words(found),
                cautions=cautions,
                notes=[*notes, *self._listing.all_notes],
                parts=self._parts(folder / "report", name, used, found, report),
            )
            for place in ledgers(self._folders):
                withdraw(self._folders, place)
            for place in ("evaluation", "report"):
                publish(self._folders, place, _JOB, {place: folder / place})
        return found, cautions

    def _unknown_words(self) -> list[str]:
        counts = Counter(w for item in self._listing.recordings for w in self._words[item.label])
        unknown = [word for word, _ in counts.most_common() if word not in self._labels]
        advice = f"The model has {some(sorted(self._labels), 10)}. Map words with corpus.rename."
        if len(unknown) == len(counts):
            raise VocabloError(f"No transcript has a word of the model: {some(unknown)}. {advice}")
        count = counted(sum(counts[word] for word in unknown), "error")
        caution = f"Words that the model lacks count as {count}: {some(unknown)}. {advice}"
        return [caution] if unknown else []

    def _known_speakers(self, model: Path) -> list[str]:
        names = np.array(sorted({item.speaker for item in self._listing.recordings}), object)
        digests = read_digests(model)
        if digests is None or not len(known := names[digests.has_speaker(names)]):
            return []
        return [f"The model was trained on speakers named {some(known)}. New ones may do worse."]

    def _transcribed(
        self, transcribe: Callable[[Iterable[Sound]], Transcript]
    ) -> tuple[list[Recording], WordErrors, list[tuple[str, str]]]:
        from tqdm import tqdm

        used, attempts, left_out = [], [], list(self._listing.rejected)
        for item in tqdm(self._listing.recordings, unit=" strings", disable=None, leave=False):
            try:
                heard = transcribe(self._blocks(item))
            except UnusableAudio as reason:
                left_out.append((item.id, str(reason)))
                continue
            used.append(item)
            labels = [word.label for word in heard.words]
            said = self._words[item.label]
            attempts.append(Attempt(item.speaker, said, labels, heard.confidence))
        return used, WordErrors(attempts), left_out

    def _blocks(self, item: Recording) -> Iterable[Sound]:
        path = self._settings.root / item.path
        if item.start is None and item.end is None and not item.coding:
            return stream(path)
        return [decode(path, start=item.start, end=item.end, coding=item.coding)]

    def _parts(
        self,
        folder: Path,
        name: str,
        used: Sequence[Recording],
        found: WordErrors,
        report: ReportSettings,
    ) -> dict[str, Section]:
        errors, mistakes = (Section(folder, title) for title in _PARTS.values())
        strings.add_rates(errors, found, [name])
        strings.add_confidence(errors, found)
        strings.add_speakers(errors, found, [name])
        if wrong := strings.wrong_strings(found):
            strings.add_confusions(mistakes, found, [name])
            mistakes.heading("Strings to listen to")
            cards = [
                self._card(used[k], found.attempts[k], report) for k in wrong[: report.examples]
            ]
            mistakes.add("cards", cards=cards)
            strings.add_wrong_strings(mistakes, found, [item.id for item in used], [name])
        else:
            mistakes.text("Every string was right.")
        return dict(zip(_PARTS, (errors, mistakes), strict=True))

    def _card(self, item: Recording, attempt: Attempt, report: ReportSettings) -> dict[str, object]:
        opening: list[Sound] = []
        for block in self._blocks(item):
            opening.append(block)
            if sum(len(part.samples) for part in opening) > _CARD_SECONDS * block.rate:
                break
        signal = to_mono(np.concatenate([part.samples for part in opening]))
        root = os.path.relpath(self._settings.root, self._folders.results / "report")
        link = audio_link(root, item.path, item.start, item.end)
        said, heard = " ".join(attempt.said), " ".join(attempt.heard) or "nothing"
        rate = opening[0].rate
        return card(
            item.id, said, heard, attempt.confidence, signal, rate, link, report.embed_audio
        )


def _write_tables(
    folder: Path,
    name: str,
    used: Sequence[Recording],
    found: WordErrors,
    left_out: Sequence[tuple[str, str]],
) -> None:
    summary: dict[str, object] = {
        "model": name,
        "strings": len(used),
        "words": int(found.words.sum()),
    }
    for kind, rate in (("word", found.word_error_rate), ("string", found.string_error_rate)):
        columns = f"{kind}_error_rate", f"{kind}_ci_low", f"{kind}_ci_high"
        summary |= dict(zip(columns, rate, strict=True))
    for kind in ("substitutions", "deletions", "insertions"):
        summary[kind] = getattr(found, kind)
    write_csv(folder / "strings.csv", list(summary), [list(summary.values())])
    rows = [
        (item.id, item.path, speaker, " ".join(said), " ".join(heard), confidence, errors)
        for item, (speaker, said, heard, confidence), errors in zip(
            used, found.attempts, found.errors.tolist(), strict=True
        )
    ]
    header = ["id", "path", "speaker", "text", "predicted", "confidence", "errors"]
    write_csv(folder / "transcripts.csv", header, rows)
    write_csv(folder / "rejected.csv", ["path", "reason"], left_out)
