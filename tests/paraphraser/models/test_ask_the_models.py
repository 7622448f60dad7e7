import numpy as np
import pytest

from paraphraser.models.embeddings import embed
from paraphraser.models.language_model import log_probabilities


def test_the_converted_model_agrees_with_transformers():
    # From transformers 5.27 in float32.
    expected = pytest.approx([-9.69], abs=0.4)
    assert log_probabilities([" is made from olives."], "Olive oil") == expected


def test_texts_in_one_tree_do_not_see_each_other():
    texts = [" oil from olives", " oil from whales", " oil for engines", " soap"]
    alone = [log_probabilities([text], "They sell")[0] for text in texts]
    assert log_probabilities(texts, "They sell") == pytest.approx(alone, abs=0.3)


def test_embeddings_keep_their_order_and_show_likeness():
    texts = ["a long report about income tax", "walnut oil", "olive oil"]
    tax, walnut, olive = rows = embed(texts)
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1)
    assert walnut @ olive > walnut @ tax + 0.3
    assert embed(texts[:1])[0] == pytest.approx(tax, abs=1e-5)
