"""The methods text's paragraph on a model. Each family and classifier describes itself."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from vocablo.classifiers.base import Classifier
from vocablo.core.settings import dump, dump_fields
from vocablo.corpus.text import counted
from vocablo.evaluation.result import Result
from vocablo.features.base import Family, Layered
from vocablo.features.pooling import PooledFamily
from vocablo.report.methods_testing import training_sizes
from vocablo.report.wording import listed, quoted, tested_on
from vocablo.training.choices import differences
from vocablo.training.spec import MemberSpec, ModelSpec


def described(part: Family | Classifier, rate_or_rows: int) -> str:
    """A part with no ``describe`` goes by its class and its settings."""
    if describe := getattr(part, "describe", None):
        return str(describe(rate_or_rows))
    settings = ", ".join(f"{key} = {value}" for key, value in dump_fields(part).items())
    return type(part).__name__ + f" ({settings})" * bool(settings)


def family_text(family: Family, rate: int, frames: bool = False) -> str:
    text = described(family, rate)
    if isinstance(family, PooledFamily):
        text += f", every {family.hop_ms:g} ms" + f", {family.describe_pooling()}" * (not frames)
    return text


def used_families(member: MemberSpec, rate: int) -> Iterator[str]:
    for family in member.features:
        if isinstance(family, Layered):
            used: dict[str, Any] = {"layers": tuple(sorted(member.layers_of(family)))}
            family = replace(family, **used)
        yield family_text(family, rate, member.classifier.takes_frames)


@dataclass
class ModelText:
    config: Mapping[str, Any]
    rate: int
    #: "speaker", or "group" if speakers are only a guess.
    unit: str
    #: In the whole corpus, which the final model learns from.
    recordings: int
    #: The model's own, the leading protocol's first.
    results: Sequence[Result]

    def of(self, name: str, spec: ModelSpec) -> str:
        folds = self.results[0].predictions.choices if self.results else []
        picks = [_picked(spec, choices) for choices in folds]
        members = [
            self._member(candidates, [fold[number] for fold in picks])
            for number, candidates in enumerate(spec.members)
        ]
        if len(members) == 1:
            text = f"The model {quoted(name)} {members[0]}"
        else:
            text = f"The model {quoted(name)} fused the scores of {len(members)} members. "
            text += " ".join(f"Member {number} {own}" for number, own in enumerate(members, 1))
        return " ".join([text, *self._choices()])

    def _member(self, candidates: Sequence[MemberSpec], picks: list[int]) -> str:
        number, times = Counter(picks).most_common(1)[0] if picks else (0, 0)
        member = candidates[number]
        text = f"used {'; and '.join(used_families(member, self.rate))}."
        if steps := self._steps(member):
            text += f" These were {listed(steps)}."
        text += f" Its classifier was {self._classifier(member)}."
        if member.augment:
            copies = "; and a copy ".join(copy.description for copy in member.augment)
            text += f" It also learned from a copy of each training recording {copies}."
        if len(candidates) > 1:
            which = f"chosen in {times} of {counted(len(picks), 'fold')}" if picks else "the first"
            text += f" Of {len(candidates)} candidate settings, these were {which}."
        return text

    def _steps(self, member: MemberSpec) -> list[str]:
        steps = []
        if member.normalise_by_speaker:
            steps.append(f"z-scored within each {self.unit} over all recordings, tested ones too")
        steps += ["filled in with the training mean where undefined"] * member.may_be_undefined
        steps += ["standardised"] * member.scale
        for size, whose in ((member.family_pca, " of each family"), (member.pca, "")):
            if isinstance(size, int):
                steps.append(f"reduced to at most {size} principal components{whose}")
            elif size:
                steps.append(f"reduced by PCA to {100 * size:g}% of the variance{whose}")
        return steps

    def _classifier(self, member: MemberSpec) -> str:
        """One may change its method with the number of rows, and so between folds."""
        copies = 1 + len(member.augment)
        largest = described(member.classifier, copies * self.recordings)
        if largest == described(member.classifier, 1):
            return largest
        sizes = [size for result in self.results for size in training_sizes(self.config, result)]
        rows = sorted(copies * size for size in (*sizes, self.recordings))
        if (smallest := described(member.classifier, rows[0])) == largest:
            return largest
        larger = [count for count in rows if described(member.classifier, count) != smallest]
        where = "the folds with that many and the final model" if larger[1:] else "the final model"
        return f"{smallest}. From {larger[0]:,} training rows, in {where}, it was {largest}"

    def _choices(self) -> Iterator[str]:
        for result in self.results:
            folds = result.predictions.choices
            counts = Counter(choice for fold in folds for choice in dict.fromkeys(fold))
            chosen = [
                f"{choice.removeprefix('features.').removeprefix('classifier.')} "
                f"({times} of {len(folds)})"
                for choice, times in counts.most_common()
            ]
            if chosen:
                test = f" in the test on {tested_on(result).lower()}" * (len(self.results) > 1)
                yield f"On their own training recordings, the folds{test} chose {listed(chosen)}."


def _picked(spec: ModelSpec, choices: Sequence[str]) -> list[int]:
    """Each member's candidate, from a fold's choices, which come in the members' order."""
    picked, left = [], list(choices)
    for candidates in spec.members:
        dumped = dump(candidates)
        marks = [differences(candidate, dumped) for candidate in dumped]
        # An adaptive family adds choices that no candidate spells out.
        known = [choice for choice in left if any(choice in own for own in marks)]
        missing = [len(set(own) - set(known[: len(own)])) for own in marks]
        picked.append(missing.index(min(missing)))
        for choice in set(marks[picked[-1]]) & set(left):
            left.remove(choice)
    return picked
