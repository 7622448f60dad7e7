"""Dobó's 23 part-of-speech patterns, which stand in for a parse of an n-gram (4.1.1.3)."""

from collections.abc import Callable, Sequence

from paraphraser.corpus.clauses import Clause, common_noun, is_preposition
from paraphraser.corpus.sentence import Word
from paraphraser.language import wordnet
from paraphraser.language.function_words import RELATIVE_PRONOUNS

# What stands between the two nouns, by the paper's numbers.
PATTERNS = {
    1: "vbn prep",
    2: "verbNotVbn det|adj",
    3: "verbNotVbn prep",
    4: "be1 vbg",
    5: "have1 vbn",
    6: "that|modal verbNotVbnNotVbg",
    7: "prep det|adj",
    8: "vbn prep det|adj",
    9: "vbn prep prep",
    10: "verbNotVbn det|adj adj",
    11: "verbNotVbn prep det|adj",
    12: "verbNotVbn prep prep",
    13: "have2 been vbg",
    14: "be1 vbg det|adj",
    15: "be1 vbg prep",
    16: "have1 vbn det|adj",
    17: "have1 vbn prep",
    18: "be2 vbn prep",
    19: "that|modal verbNotVbnNotVbg det|adj",
    20: "that|modal verbNotVbnNotVbg prep",
    21: "that|modal be3 vbg",
    22: "that|modal have2 vbn",
    23: "prep det|adj adj",
}
_PASSIVE = {1, 8, 9, 18}


def _one_of(words: str) -> Callable[[Word], bool]:
    return lambda word: word.form in words.split()


_VERBS: dict[str, Callable[[Word], bool]] = {
    "verbNotVbn": lambda word: word.is_verb and word.tag != "VBN",
    "verbNotVbnNotVbg": lambda word: word.is_verb and word.tag not in ("VBN", "VBG"),
    "vbn": lambda word: word.tag == "VBN",
    "vbg": lambda word: word.tag == "VBG",
}
# The paper's Table 2.
_EXPRESSIONS = _VERBS | {
    "be1": _one_of("am is are was were"),
    "be2": _one_of("am is are was were being"),
    "be3": _one_of("am is are was were be"),
    "been": _one_of("been"),
    "have1": _one_of("has have had having"),
    "have2": _one_of("has have had"),
    "that|modal": lambda word: word.form in RELATIVE_PRONOUNS or word.tag == "MD",
    "prep": is_preposition,
    "adj": lambda word: word.tag.startswith("JJ"),
    "det|adj": lambda word: word.tag in ("DT", "PRP$") or word.tag.startswith("JJ"),
}


def matching_pattern(words: Sequence[Word]) -> int | None:
    if not (words[0].is_common_noun and words[-1].is_common_noun):
        return None
    between = words[1:-1]
    for number, pattern in PATTERNS.items():
        names = pattern.split()
        if len(names) == len(between) and all(
            _EXPRESSIONS[name](word) for name, word in zip(names, between, strict=True)
        ):
            return number
    return None


def clause_of(words: Sequence[Word]) -> Clause | None:
    number = matching_pattern(words)
    if number is None:
        return None
    parts = list(zip(PATTERNS[number].split(), words[1:-1], strict=True))
    verb = next((word.lemma for name, word in parts if name in _VERBS), "be")
    preposition = " ".join(word.form for name, word in parts if name == "prep")
    determiner = next(
        (word.form for name, word in parts if name == "det|adj" and word.tag[:2] != "JJ"), ""
    )
    subjects, objects = common_noun(words[0]), common_noun(words[-1], determiner)
    if not (subjects and objects and wordnet.is_lemma(verb, "verb")):
        return None
    if not preposition:
        return Clause(verb, subjects=subjects, objects=objects, transitive=True)
    return Clause(
        verb, subjects=subjects, prepositions=[(preposition, objects)], passive=number in _PASSIVE
    )
