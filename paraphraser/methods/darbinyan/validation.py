"""Ranking phrases by hits, mutual information or a bigram model: Darbinyan, chapter 5."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

from paraphraser.corpus.index import Index, ObjectForm
from paraphraser.errors import ParaphraserError
from paraphraser.hits.base import HitSource, Query, grouped_counts
from paraphraser.hits.local import LocalIndex
from paraphraser.language import wordnet
from paraphraser.language.compound import Compound
from paraphraser.language.inflection import is_plural, noun_lemma, plural, verb_form
from paraphraser.language.noun_phrases import generic, with_article
from paraphraser.language.sentence import conjugate
from paraphraser.methods.darbinyan.search import Found
from paraphraser.methods.published import hit_evidence

MOST_STEPS = 10

_STEP = re.compile(r"(hits|mi|bigram)(?::([1-9][0-9]{0,5}))?")


@dataclass(frozen=True)
class Step:
    measure: str
    keep: int | None


def parse_sequence(text: str) -> list[Step]:
    parts = "".join(text.lower().split()).split(",")
    steps = [Step(m[1], int(m[2]) if m[2] else None) for p in parts if (m := _STEP.fullmatch(p))]
    if len(steps) != len(parts) or len(steps) > MOST_STEPS:
        raise ParaphraserError(
            f"sequence must be up to {MOST_STEPS} of hits, mi and bigram, each with the number to "
            f"keep if any, as in 'hits:10,mi:5,hits'; not {text[:60]!r}."
        )
    return steps


class Validation:
    """One compound's measures. Each phrase's hits are looked up once."""

    def __init__(self, compound: Compound, found: Found, index: Index, source: HitSource) -> None:
        self.compound, self.found, self.index, self.source = compound, found, index, source
        self._hits: dict[str, dict[str, int]] = {}
        self._bigram: dict[str, float] = {}

    def run(self, steps: Sequence[Step]) -> list[tuple[str, float]]:
        """5.4: the phrases that survive, with their last scores. Ties keep their earlier order."""
        measures = {"hits": self.hits, "mi": self.mutual_information, "bigram": self.bigram}
        ranked = [(phrase, 0.0) for phrase in self.found.phrases]
        for step in steps:
            phrases = [phrase for phrase, _ in ranked]
            scored = zip(phrases, measures[step.measure](phrases), strict=True)
            survivors = [pair for pair in scored if pair[1] or step.measure != "hits"]
            ranked = sorted(survivors, key=lambda pair: -pair[1])[: step.keep]
        return ranked

    def hits(self, phrases: Sequence[str]) -> list[float]:
        return [sum(counts.values()) for counts in self.query_counts(phrases)]

    def query_counts(self, phrases: Sequence[str]) -> list[dict[str, int]]:
        new = [phrase for phrase in phrases if phrase not in self._hits]
        counts = grouped_counts(self.source, [self.queries(phrase) for phrase in new])
        self._hits.update(zip(new, counts, strict=True))
        return [self._hits[phrase] for phrase in phrases]

    def queries(self, phrase: str) -> list[Query]:
        """5.1.2: no relative pronoun, and the modifier in the forms that the corpus shows."""
        head = self.compound.head
        # Table 3.1 has "cake made with apples", but "cake is like an apple".
        verb = phrase.removeprefix("be ") if _is_passive(phrase) else self._conjugated(phrase)
        wordings = dict.fromkeys(self._wordings.get(phrase) or self._usual_wordings)
        return [Query(f"{head} {verb}", wording) for wording in wordings]

    def mutual_information(self, phrases: Sequence[str]) -> list[float]:
        """5.2.2: I(n1, v) · I(n2, v), where I(x, y) = C(x, y) / C(y)."""
        sides = (self.found.subjects, self.found.objects)
        return [math.prod(side[p].together / side[p].phrase for side in sides) for p in phrases]

    def bigram(self, phrases: Sequence[str]) -> list[float]:
        """5.3: the product of C(previous word) / C(previous) along head, phrase and modifier."""
        head, modifier = self.compound.head, self.compound.modifier
        chains = [list(pairwise([head, *self._conjugated(p).split(), modifier])) for p in phrases]
        texts = sorted({text for chain in chains for a, b in chain for text in (a, f"{a} {b}")})
        counts = LocalIndex(self.index).counts([Query(text) for text in texts])
        count = dict(zip(texts, counts, strict=True))
        scores = [
            math.prod(count[f"{a} {b}"] / count[a] if count[a] else 0.0 for a, b in chain)
            for chain in chains
        ]
        self._bigram.update(zip(phrases, scores, strict=True))
        return scores

    def evidence(self, phrase: str) -> dict[str, Any]:
        found = self.found
        evidence: dict[str, Any] = {
            "as subject": {" or ".join(found.heads): found.subjects[phrase].together},
            "as object": {" or ".join(found.modifiers): found.objects[phrase].together},
            "mutual information": self.mutual_information([phrase])[0],
        }
        if phrase in self._bigram:
            evidence["bigram probability"] = self._bigram[phrase]
        if phrase in self._hits:
            evidence |= hit_evidence(self.source, self._hits[phrase])
        return evidence

    def _conjugated(self, phrase: str) -> str:
        return conjugate(phrase, plural=is_plural(self.compound.head))

    @cached_property
    def _wordings(self) -> dict[str, list[str]]:
        """The modifier's wordings after each phrase."""
        wordings: dict[str, list[str]] = {}
        for phrase, wording, _ in self._seen:
            wordings.setdefault(phrase, []).append(wording)
        return wordings

    @cached_property
    def _usual_wordings(self) -> list[str]:
        """For a phrase with no form of its own, such as a passive with "by"."""
        counts: Counter[str] = Counter()
        for _, wording, count in self._seen:
            counts[wording] += count
        return [text for text, _ in counts.most_common(2)] or [generic(self.compound.modifier)]

    @cached_property
    def _seen(self) -> list[tuple[str, str, int]]:
        one = noun_lemma(self.compound.modifier)
        wordings = {
            ObjectForm("", plural=False): one,
            ObjectForm("a", plural=False): with_article(one),
            ObjectForm("the", plural=False): f"the {one}",
            ObjectForm("", plural=True): plural(one),
            ObjectForm("the", plural=True): f"the {plural(one)}",
        }
        forms = self.index.object_forms(self.found.modifiers)
        return [(phrase, wordings[form], n) for phrase, form, n in forms if form in wordings]


def _is_passive(phrase: str) -> bool:
    verb, *rest = phrase.split()
    return verb == "be" and len(rest) > 1 and _is_participle(rest[0])


@lru_cache(4096)
def _is_participle(word: str) -> bool:
    return any(verb_form(lemma, "VBN") == word for lemma in wordnet.lemmas(word, "verb"))
