"""The closed classes of English that compounds and phrases are checked against."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PREPOSITIONS = _words(
    "aboard about above across after against along alongside amid among amongst around as at atop "
    "before behind below beneath beside between beyond by concerning despite down during for from "
    "in inside into like near of off on onto out outside over per regarding since through "
    "throughout to toward towards under underneath until up upon versus via with within without"
)
DETERMINERS = _words(
    "a an the this that these those some any each every no my your his her its our their"
)
MODALS = _words("can cannot could may might must shall should will would")
RELATIVE_PRONOUNS = _words("that which who")
# Words such as "can", "will", "down" and "inside" are nouns too, and so are not among these.
NEVER_NOUNS = (
    (PREPOSITIONS - _words("down inside outside like"))
    | (DETERMINERS - {"a"})
    | RELATIVE_PRONOUNS
    | _words(
        "and or but nor if because although than not very is are was were be been am has had does "
        "did could should would shall you he she we they me him them what whom whose when where "
        "why how"
    )
)
