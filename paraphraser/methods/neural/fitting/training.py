"""Fitting the rankers, the confidence and the doubt."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from scipy.stats import rankdata

from paraphraser.methods.neural.candidates import Inventory, Style, unit_states
from paraphraser.methods.neural.company import Company, list_profile
from paraphraser.methods.neural.doubt import Doubt, doubt_features
from paraphraser.methods.neural.features import matrix
from paraphraser.methods.neural.fitting.examples import Doubtful, Example
from paraphraser.methods.neural.fitting.first_stage import fit_first_stage, profile_blocks
from paraphraser.methods.neural.fitting.notebook import Notebook
from paraphraser.methods.neural.fitting.regression import boost, platt, ridge
from paraphraser.methods.neural.fitting.rehearsal import INNER_FOLDS, Rehearsal, folds
from paraphraser.methods.neural.parameters import Parameters
from paraphraser.methods.neural.predictors import Linear, Trees
from paraphraser.methods.neural.scoring import OFFERING, expected_shares, style_columns
from paraphraser.models.embeddings import DIMENSIONS

# Users mostly give real compounds, so each idiom or piece of nonsense counts for less.
DOUBTFUL_WEIGHT = 0.5


def fit(
    rehearsals: Sequence[Sequence[Rehearsal]], doubtful: Sequence[Doubtful], notebook: Notebook
) -> Parameters:
    everyone = [rehearsal for fold in rehearsals for rehearsal in fold]
    examples = [rehearsal.example for rehearsal in everyone]
    first_stage, ranker = fit_first_stage(examples, notebook), fit_ranker(everyone, notebook)
    return Parameters(
        first_stage,
        ranker,
        fit_calibration(ranker, _with_lists(everyone), notebook),
        fit_company(_with_lists(everyone), first_stage.inventory, notebook),
        *fit_list_ranker([_with_lists(fold) for fold in rehearsals], notebook),
        fit_doubt(examples, doubtful, notebook),
    )


def fit_ranker(rehearsals: Sequence[Rehearsal], notebook: Notebook) -> Trees:
    rows = [
        matrix(each.features(each.pool, notebook), **style_columns(each.example.style))
        for each in rehearsals
    ]
    shares = np.concatenate([_shares(each, each.pool) for each in rehearsals])
    settings = {"objective": "poisson", "poisson_max_delta_step": 0.1, "lambda_l2": 1}
    return boost(np.vstack(rows), np.sqrt(shares), rounds=400, **settings)


def fit_calibration(ranker: Trees, voted: Sequence[Rehearsal], notebook: Notebook) -> np.ndarray:
    scores = [expected_shares(ranker, e.features(e.pool, notebook), OFFERING) for e in voted]
    given = [_shares(each, each.pool) > 0 for each in voted]
    return platt(np.log(np.concatenate(scores)), np.concatenate(given))


def fit_company(voted: Sequence[Rehearsal], inventory: Inventory, notebook: Notebook) -> Company:
    inputs, targets = [], []
    for each in voted:
        compound, phrases = each.example.compound, _list(each)
        profile = inventory.profile(compound, notebook.glance(compound))
        inputs.append(list_profile(phrases, notebook.embed(phrases), inventory, profile))
        least = min(each.example.shares.values())
        targets.append(np.log(np.maximum(_shares(each, inventory.phrases.tolist()) / least, 1)))
    blocks = [*profile_blocks(inventory, len(profile)), len(inventory.phrases), DIMENSIONS]
    return Company(ridge(np.array(inputs), np.array(targets), blocks, penalty=0.5))


def fit_list_ranker(
    voted: Sequence[Sequence[Rehearsal]], notebook: Notebook
) -> tuple[Trees, np.ndarray]:
    lists, shares = [], []
    for fold in filter(None, voted):
        kept = [each for other in voted if other is not fold for each in other]
        inventory = fold[0].inventory
        company = fit_company(kept, inventory, notebook)
        for each in fold:
            compound, phrases = each.example.compound, _list(each)
            profile = inventory.profile(compound, notebook.glance(compound))
            known = (notebook.embed(phrases), each.features(phrases, notebook), inventory, profile)
            lists.append(matrix(company.features(phrases, *known)))
            shares.append(_shares(each, phrases))
    ranks = [(r - r.mean()) / (r.std() or 1) for r in map(rankdata, shares)]
    weights = np.concatenate([np.full(len(each), 70 / len(each)) for each in shares])
    trees = boost(np.vstack(lists), np.concatenate(ranks), 450, weights, learning_rate=0.03)
    predicted = list(zip(map(trees, lists), shares, strict=True))
    best = minimize_scalar(lambda slope: -sum(y @ log_softmax(slope * x) for x, y in predicted))
    return trees, np.array(best.x)


def fit_doubt(
    examples: Sequence[Example], doubtful: Sequence[Doubtful], notebook: Notebook
) -> Doubt:
    compounds = [each.compound for each in examples] + [each.compound for each in doubtful]
    kinds = np.array([""] * len(examples) + [each.kind for each in doubtful])
    states = np.stack([unit_states(notebook.glance(each)).ravel() for each in compounds])
    targets = np.column_stack([kinds == "idiom", kinds == "nonsense"]).astype(float)

    def probes(rows: Sequence[int]) -> Linear:
        return ridge(states[rows], targets[rows], [states.shape[1]], penalty=1.0)

    probed = np.empty(targets.shape)
    for kept, held_out in folds(range(len(compounds)), INNER_FOLDS):
        probed[held_out] = probes(kept)(states[held_out])
    rows = [
        doubt_features(c, notebook.glance(c), p) for c, p in zip(compounds, probed, strict=True)
    ]
    weights = np.where(kinds == "", 1, DOUBTFUL_WEIGHT)
    settings = {"objective": "binary", "num_leaves": 4, "min_data_in_leaf": 10}
    odds = boost(np.array(rows), kinds != "", 250, weights, **settings)
    return Doubt(probes(range(len(compounds))), odds)


def _with_lists(rehearsals: Sequence[Rehearsal]) -> list[Rehearsal]:
    return [each for each in rehearsals if each.example.style == Style.VERBS]


def _list(rehearsal: Rehearsal) -> tuple[str, ...]:
    return tuple(sorted(rehearsal.example.shares))


def _shares(rehearsal: Rehearsal, phrases: Sequence[str]) -> np.ndarray:
    return np.array([rehearsal.example.shares.get(phrase, 0.0) for phrase in phrases])
