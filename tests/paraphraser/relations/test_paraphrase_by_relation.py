import pytest

import paraphraser
from paraphraser.methods.kim_baldwin import PHRASES
from paraphraser.relations import WordNetSettings, classify, default_examples


def test_every_relation_has_a_phrase_of_its_own():
    assert set(PHRASES) == {name for example in default_examples() for name in example.relations}
    assert len(set(PHRASES.values())) == 20


@pytest.mark.parametrize("options", [{}, {"measure": "lin", "neighbours": 7}])
def test_the_first_paraphrase_words_the_classifiers_answer(options):
    compounds = ["copper kettle", "evening lecture", "harbour crane", "tax lawyer"]
    answers = classify(compounds, method="wordnet", settings=WordNetSettings(**options))
    found = paraphraser.paraphrase_many(compounds, method="wordnet", **options)
    for answer, paraphrases in zip(answers, found, strict=True):
        assert paraphrases[0].phrase == PHRASES[answer.relation]
        assert paraphrases[0].score >= paraphrases[1].score >= paraphrases[2].score > 0
