"""The section that opens the paper study."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from vocablo.core.settings import REQUIRED, setting
from vocablo.report.section import Section
from vocablo.studies.base import Analysis
from vocablo.training.dataset import Dataset
from vocablo.training.spec import Variant


@dataclass(kw_only=True)
class Introduction(Analysis):
    has_vowels: bool = setting(REQUIRED, "Whether the config names a vowel corpus.")

    def needs(self) -> Mapping[str, list[Variant]]:
        return {}

    def run(self, corpora: Mapping[str, Dataset], folder: Path, threads: int) -> None:
        section = Section(folder, "The paper study")
        section.text(
            "The next sections repeat the experiments of two papers. The first is Brito, Rodríguez "
            "and Narciso's “Identificación de señales verbales en el espacio de fase "
            "reconstruido”, on telephone speech from Venezuelan SpeechDat. The second is Gélvez "
            "and Maldonado's “Aplicación de redes neuronales morfológicas al reconocimiento de "
            "vocablos simples”, in Revista Colombiana de Tecnologías de Avanzada 1(19), 2012. They "
            "recorded 15 Colombian speakers for vowels and 42 for digits."
        )
        section.text(
            "Neither corpus is used here. Figures marked published are copied from the papers, and "
            "all others were measured in this run, on different recordings. A gap between the two "
            "may come from the speakers, the language or the microphone as much as from the method."
        )
        section.text(
            "“Training set” is the accuracy on the recordings that were trained on, which says "
            "nothing about new ones. “Known speakers” (speaker-dependent) is that on other takes "
            "by the training speakers. “Unseen speakers” (speaker-independent) is that on people "
            "who were left out of scaling, PCA and training. A dash means that there is no figure."
        )
        section.text(
            "A principal component may point either way, and the second paper does not say which "
            "way its own did. A morphological memory's answers change with those signs, so its "
            "tables also give the range over random choices of them. Reversing every sign turns "
            "memory W into memory M, so on clean recordings a gap between the two does not show "
            "that either is better."
        )
        if not self.has_vowels:
            section.text(
                "The experiments on vowels were left out, as the config names no vowel corpus. "
                "Give one under papers.vowels."
            )
        section.save()
