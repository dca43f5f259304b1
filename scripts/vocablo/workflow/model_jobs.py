"""The jobs that reduce, evaluate and train one model."""

from __future__ import annotations

from vocablo.core.settings import dump
from vocablo.errors import VocabloError
from vocablo.features.ready_made import ReadyMade
from vocablo.recognition.refusal import RefusalSettings
from vocablo.training.protocols import Protocol
from vocablo.training.spec import MemberSpec, ModelSpec, signals_role
from vocablo.workflow.corpus_jobs import CorpusJobs
from vocablo.workflow.costs import Cost
from vocablo.workflow.fitting_cost import Size, fitting_cost
from vocablo.workflow.plan import PlannedJob

_USUAL_FOLDS = 6


class ModelJobs:
    def __init__(self, corpus: CorpusJobs, name: str, spec: ModelSpec) -> None:
        for member in spec.candidates:
            member.check_size(corpus.size)
        if spec.normalises_by_speaker and not corpus.has_speakers:
            raise VocabloError(
                f"The model {name} normalises by speaker, and the corpus does not say who spoke. "
                "Name the speakers, or leave out normalise_by_speaker."
            )
        _check_target_is_hidden(corpus, spec)
        self.corpus, self.plan, self.name, self.spec = corpus, corpus.plan, name, spec
        self._size = Size.of(corpus)

    def reductions(self, protocol: Protocol | None) -> dict[str, list[PlannedJob]]:
        """By role. With no protocol, on all recordings. Classifiers can share one."""
        return {
            role: [
                self.plan.add(
                    "reduce",
                    f"{self.name}.{protocol.name if protocol else 'all'}",
                    {"front_end": dump(member.front_end), "protocol": dump(protocol)},
                    self._tables([member]),
                    uses=member.features,
                    cost=self._cost([member], self._folds(protocol) if protocol else 1),
                )
            ]
            for member in self.spec.candidates
            if (role := member.reduced_role)
        }

    def evaluation(self, protocol: Protocol) -> PlannedJob:
        return self.plan.add(
            "evaluate",
            f"{self.name}.{protocol.name}",
            {"model": dump(self.spec), "protocol": dump(protocol)},
            self._tables(self.spec.candidates) | self.reductions(protocol),
            uses=self.spec.parts,
            cost=self._cost(self.spec.candidates, self._folds(protocol)),
        )

    def final(
        self, protocol: Protocol, refusal: RefusalSettings, listener: list[PlannedJob]
    ) -> PlannedJob:
        """Trained on everything, and calibrated on the out-of-fold scores of ``protocol``."""
        inputs = self._tables(self.spec.candidates) | self.reductions(None)
        for variant in self.spec.variants():
            inputs |= self.corpus.weights(variant.family)
        # A diagnosis has no other words, and an unusual voice is the one that needs an answer.
        if self.corpus.labels_are_said and self.spec.refusal_weights:
            members = tuple(self.spec.members[number] for number in self.spec.refusal_weights)
            variants = ModelSpec(members=members).variants()
            inputs |= self.corpus.other_sounds(v for v in variants if not v.augmentation)
        spec = {
            "name": self.name,
            "model": dump(self.spec),
            "signals": dump(self.corpus.settings),
            "refusal": dump(refusal),
            "protocol": protocol.name,
            "synthetic": self.corpus.synthetic,
        }
        return self.plan.add(
            "train",
            self.name,
            spec,
            inputs | {"evaluation": [self.evaluation(protocol)], "listener": listener},
            uses=self.spec.parts,
            cost=self._cost(self.spec.candidates, 1),
        )

    def _tables(self, members: list[MemberSpec]) -> dict[str, list[PlannedJob]]:
        variants = ModelSpec(members=(tuple(members),)).variants()
        copies = [copy for member in members for copy in member.augment]
        signals = {signals_role(copy): self.corpus.copies(copy) for copy in copies}
        return self.corpus.dataset(variants) | signals

    def _folds(self, protocol: Protocol) -> int:
        named = {"auto": _USUAL_FOLDS, "each": self._size.speakers}
        count = getattr(protocol, "folds", "auto")
        return protocol.repeats * (named[count] if isinstance(count, str) else count)

    def _cost(self, members: list[MemberSpec], folds: int) -> Cost:
        cost = fitting_cost(members, len(self.spec.members), self._size, folds)
        return self.corpus.cost(cost.data_mb, cost.seconds, cost.threads)


def _check_target_is_hidden(corpus: CorpusJobs, spec: ModelSpec) -> None:
    for table in (part for part in spec.parts if corpus.target and isinstance(part, ReadyMade)):
        for column in table.columns(corpus.rate):
            if column.lower() == str(corpus.target).lower():
                raise VocabloError(
                    f"The column '{column}' of {table.path} is the target, so a model would be "
                    "told its answers. List the other columns under the table's `use`."
                )
