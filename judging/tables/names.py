"""The usual names of columns, as `key_of` spells them. Earlier names are preferred."""


def spellings(words: str, endings: tuple[str, ...] = ("", "id", "name")) -> tuple[str, ...]:
    return tuple(word + ending for word in words.split() for ending in endings)


COMPOUND = spellings("compound nouncompound nc", ("", "s"))
MODIFIER = spellings("modifier modifiers modifiernoun mod noun1 n1 word1 w1", ("",))
HEAD = spellings("head heads headnoun noun2 n2 word2 w2", ("",))

PROMPT = COMPOUND + spellings("prompt source src input", ("", "text", "id"))
TEXT = spellings(
    "paraphrase text output systemoutput candidate phrase hypothesis translation summary", ("",)
)
SYSTEM = spellings("system model method")
RANK = ("rank", "systemrank")
SYSTEM_SCORE = ("systemscore", "modelscore", "metricscore")

NUMBERED = ("", "id", "no", "nr", "number", "name")
ITEM = spellings(
    "item unit stimulus sentence segment document doc instance example sample task case", NUMBERED
)
JUDGE = (
    *spellings("judge rater annotator coder worker participant evaluator", NUMBERED),
    *spellings("observer assessor reviewer respondent labeler labeller grader user", NUMBERED),
    *spellings("prolificpid prolificid mturkid pid completedby", ("",)),
)
SCORE = spellings(
    "score rating judgement judgment humanscore grade label annotation value answer response "
    "choice vote",
    ("", "s"),
)
QUESTION = ("question", "criterion", "criteria", "dimension", "aspect")
