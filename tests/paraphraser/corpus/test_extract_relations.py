"""The example sentences are those of Dobó 2010 (4.1.1 and 5.1) and Darbinyan 2010 (3.2, 4.1)."""

import pytest

from tests.corpora import conllu, require_parser, rows, tally_of


def extracted(tally):
    """Triples, (subject, phrase) pairs and (phrase, object) pairs, as the paper writes them."""
    objects = {(phrase, noun) for noun, phrase in rows(tally, "objects")}
    tables = [rows(tally, "triples"), rows(tally, "subjects"), objects]
    return tuple("; ".join(sorted(", ".join(row) for row in table)) for table in tables)


EXAMPLES = {
    "These bottles are for water.": ("bottle, be for, water", "bottle, be for", "be for, water"),
    "The professor teaches anatomy at a university.": (
        "professor, teach at, university; professor, teach, anatomy",
        "professor, teach; professor, teach at",
        "teach at, university; teach, anatomy",
    ),
    "The girl drew a picture with a pencil.": (
        "girl, draw with, pencil; girl, draw, picture",
        "girl, draw; girl, draw with",
        "draw with, pencil; draw, picture",
    ),
    "The pizza was eaten.": ("", "", "eat, pizza"),
    "This house was built from stone.": (
        "house, be built from, stone",
        "house, be built from",
        "be built from, stone; build, house",
    ),
    "This house was built by an architect.": (
        "architect, build, house",
        "architect, build",
        "build, house",
    ),
    "The window broke.": ("", "", "break, window"),
    "Someone broke the window.": ("someone, break, window", "someone, break", "break, window"),
    "She reads.": ("", "", ""),
    "She reads a book.": ("", "", "read, book"),
    "The screen broke.": ("", "", "break, screen"),
    "I broke my computer.": ("", "", "break, computer"),
    "The bell rang.": ("", "", "ring, bell"),
    "The girl ran.": ("", "", "run, girl"),
    "The plane took off.": ("", "plane, take off", ""),
    "The boxes in the shop contain oranges and apples.": (
        "box, be in, shop; box, contain, apple; box, contain, orange",
        "box, be in; box, contain",
        "be in, shop; contain, apple; contain, orange",
    ),
    "The play is happening on the stage.": (
        "play, happen on, stage",
        "play, happen; play, happen on",
        "happen on, stage",
    ),
}


@pytest.mark.parametrize("sentence", EXAMPLES)
def test_the_papers_examples_give_the_papers_relations(sentence):
    require_parser()
    assert extracted(tally_of("text", sentence)) == EXAMPLES[sentence]


@pytest.mark.parametrize(
    ("sentence", "triple"),
    [
        ("He bought a machine that makes bread.", ("machine", "make", "bread")),
        ("They saw a wall made of stone.", ("wall", "be made of", "stone")),
        ("The farmers collect eggs and sell milk.", ("farmer", "sell", "milk")),
        ("The water freezes in the pipe.", ("water", "be frozen in", "pipe")),
        ("The smoke came out of the chimney.", ("smoke", "come out of", "chimney")),
        ("The worker picked up the hammer.", ("worker", "pick up", "hammer")),
    ],
)
def test_clauses_within_clauses_are_followed(sentence, triple):
    require_parser()
    assert triple in rows(tally_of("text", sentence), "triples")


@pytest.mark.parametrize(
    ("sentence", "tree"),
    [
        (
            "These bottles are for water.",
            "bottles/bottle/NNS/4/nsubj are/be/VBP/4/cop for/for/IN/4/case water/water/NN/0/root",
        ),
        (
            "This house was built by an architect.",
            "house/house/NN/3/nsubj:pass was/be/VBD/3/aux:pass built/build/VBN/0/root "
            "by/by/IN/5/case architect/architect/NN/3/obl:agent",
        ),
        (
            "The plane took off.",
            "plane/plane/NN/2/nsubj took/_/VBD/0/root off/off/RP/2/compound:prt",
        ),
    ],
)
def test_universal_dependencies_give_the_same_relations(sentence, tree):
    assert extracted(tally_of("conllu", conllu(tree))) == EXAMPLES[sentence]


@pytest.mark.parametrize(
    ("subject", "auxiliary", "category"),
    [("obj", "", "S"), ("_", "(aux built_2 was_1)\n", "S"), ("_", "", "(S[pss]\\NP)/PP")],
    ids=["by its subject", "by its auxiliary", "by its category"],
)
def test_a_passive_in_candc_output_is_known(subject, auxiliary, category):
    text = (
        f"(dobj from_3 stone_4)\n(ncmod _ built_2 from_3)\n{auxiliary}"
        f"(ncsubj built_2 house_0 {subject})\n<c> house|house|NN|O|O|N was|be|VBD|O|O|S "
        f"built|build|VBN|O|O|{category} from|from|IN|O|O|PP stone|stone|NN|O|O|N\n"
    )
    assert extracted(tally_of("candc", text)) == EXAMPLES["This house was built from stone."]


def test_a_particle_stays_in_the_passive_with_by_and_a_preposition_has_none():
    picked = "picked/pick/VBD/0/root up/up/RP/1/prt box/box/NN/1/dobj"
    went = "went/go/VBD/0/root up/up/IN/1/prep hill/hill/NN/2/pobj"
    tally = tally_of("conllu", conllu(picked, went))
    assert rows(tally, "passives") == {("pick up", "be picked up by")}


def test_a_passive_with_a_direct_object_is_discarded():
    tree = "boy/boy/NN/2/nsubjpass given/give/VBN/0/root toys/toy/NNS/2/dobj"
    assert extracted(tally_of("conllu", conllu(tree))) == ("", "", "")


def test_a_fragment_without_an_object_is_not_taken_for_a_passive():
    tally = tally_of("syntactic-ngrams", "broke\tboy/NN/nsubj/2 broke/VBD/ROOT/0\t12\t1990,12\n")
    assert tally.facts["subjects", "boy", "break"] == 12
    assert not rows(tally, "objects")


def test_an_objects_determiner_number_and_modifiers_are_kept():
    tree = "ate/eat/VBD/0/root the/the/DT/4/det red/red/JJ/4/amod apples/apple/NNS/1/obj"
    tally = tally_of("conllu", conllu(tree, "ate/eat/VBD/0/root an/a/DT/3/det egg/egg/NN/1/obj"))
    assert rows(tally, "forms") == {("apple", "eat", "the/plural"), ("egg", "eat", "a/")}
    assert rows(tally, "modifiers") == {("apple", "red")}


def test_ngrams_do_not_cross_punctuation():
    tree = 'Song/song/NN/2/nsubj says/say/VBZ/0/root "/"/``/2/punct love/love/NN/2/obj'
    assert set(tally_of("conllu", conllu(tree)).ngrams) == {"song", "says", "song says", "love"}


def test_web1t_lines_are_lower_cased_tagged_and_weighted():
    require_parser()
    lines = "Houses Made Of Stone\t50\nhouses are made of stone\t7\nhouses made of ,\t9\n"
    tally = tally_of("web1t", lines)
    assert tally.facts["triples", "house", "be made of", "stone"] == 57
    assert tally.ngrams == {"houses made of stone": 50, "houses are made of stone": 7}
