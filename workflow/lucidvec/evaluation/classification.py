"""Cross-validated accuracy of paper 1's five classifier families on mean word vectors."""

import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import SGDClassifier
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler
from sklearn.svm import SVC, LinearSVC

from lucidvec.compute.arrays import Array
from lucidvec.compute.progress import say, track
from lucidvec.embedding import Embedding, load
from lucidvec.embedding.tokenise import tokenise
from lucidvec.evaluation.scores import Measure, Score, write_scores
from lucidvec.evaluation.settings import CrossValidation, TextReading
from lucidvec.evaluation.texts import LabelledTexts, read_texts


def _classifier(family: str, trees: int, seed: int) -> Any:
    match family:
        case "svm":  # a callable kernel is one matrix product, which is many times faster than libsvm's own
            model = SVC(kernel=partial(rbf_kernel, gamma=0.5))
        case "passive_aggressive":
            model = SGDClassifier(
                loss="hinge", penalty=None, learning_rate="pa1", eta0=0.1, max_iter=10, random_state=seed
            )
        case "forest":
            return RandomForestClassifier(trees, min_samples_leaf=2, random_state=seed)
        case "boosting":
            return GradientBoostingClassifier(
                n_estimators=trees,
                learning_rate=0.25,
                max_depth=2,
                subsample=0.5,
                max_features="sqrt",
                random_state=seed,
            )
        case _:
            return GaussianNB(var_smoothing=1e-3)
    return make_pipeline(StandardScaler(with_std=False), Normalizer(), model)


def assign_folds(data: LabelledTexts, count: int, seed: int) -> Array:
    folds = np.zeros(len(data.texts), int)
    splits = StratifiedGroupKFold(count, shuffle=True, random_state=seed).split(folds, data.labels, data.clusters)
    for fold, (_, test) in enumerate(splits):
        folds[test] = fold
    return folds


def _right(make: Callable[[], Any], features: Array, labels: Array, test: Array) -> Array:
    """For every text, whether a model trained outside `test` gets it right; false outside `test`."""
    right = np.zeros(len(labels), bool)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        right[test] = make().fit(features[~test], labels[~test]).predict(features[test]) == labels[test]
    return right


def cross_validate(make: Callable[[], Any], features: Array, labels: Array, folds: Array) -> Array:
    right: Array = np.any([_right(make, features, labels, folds == fold) for fold in np.unique(folds)], axis=0)
    return right


def choose_per_fold(makers: list[Callable[[], Any]], features: Array, labels: Array, folds: Array) -> Array:
    """For each text, the classifier chosen without its fold.

    Folds are paired. A model trained without both is validated on one to choose for the other.
    """
    chosen, numbers = np.zeros(len(labels), int), np.unique(folds).tolist()
    for at in range(0, len(numbers), 2):
        pair = numbers[at], numbers[(at + 1) % len(numbers)]
        right = np.array([_right(make, features, labels, np.isin(folds, pair)) for make in makers])
        for fold, other in (pair, pair[::-1]):
            chosen[folds == fold] = right[:, folds == other].sum(axis=1).argmax()
    return chosen


def score_classification(
    embedding: Embedding, data: LabelledTexts, dataset: str, settings: CrossValidation, seed: int
) -> list[Score]:
    features, folds = embedding.mean_vectors(data.texts), assign_folds(data, settings.folds, seed)
    measure = Measure("classification", dataset, float(features.any(axis=1).mean()))
    if not features.any():
        say(f"{dataset}: no word of these texts is in the vocabulary: left blank")
        return [measure.blank("accuracy", "selected")]
    makers: list[Callable[[], Any]] = [
        partial(_classifier, family, settings.trees, seed) for family in settings.classifiers
    ]
    right = np.array([cross_validate(make, features, data.labels, folds) for make in track(makers, "classifiers")])
    chosen = choose_per_fold(makers, features, data.labels, folds) if len(makers) > 1 else np.zeros(len(folds), int)
    variants = dict(zip(settings.classifiers, right, strict=True)) | {
        "best_on_test": right[right.sum(axis=1).argmax()],  # the paper's figure, which is optimistic
        "selected": right[chosen, np.arange(len(folds))],
    }
    return [
        measure.mean("accuracy", 100.0 * r, data.clusters, name, name == "selected") for name, r in variants.items()
    ]


def score_baselines(data: LabelledTexts, dataset: str, settings: CrossValidation, seed: int) -> list[Score]:
    folds, measure = assign_folds(data, settings.folds, seed), Measure("classification", dataset, 1.0)
    tokens = np.array([" ".join(tokenise(text)) or "0" for text in data.texts], dtype=object)
    makers: dict[str, Callable[[], Any]] = {
        "accuracy_majority": DummyClassifier,
        "accuracy_tfidf": lambda: make_pipeline(
            TfidfVectorizer(analyzer=str.split, sublinear_tf=True), LinearSVC(random_state=seed)
        ),
    }
    return [
        measure.mean(name, 100.0 * cross_validate(make, tokens, data.labels, folds), data.clusters)
        for name, make in makers.items()
    ]


def evaluate_classification(
    embedding: Path | None,
    sources: list[Path],
    out: Path,
    dataset: str,
    reading: TextReading,
    settings: CrossValidation,
    seed: int,
) -> None:
    """Of the embedding; or with none, of the baselines that need none."""
    arguments = read_texts(sources, reading, settings.folds, seed), dataset, settings, seed
    write_scores(score_classification(load(embedding), *arguments) if embedding else score_baselines(*arguments), out)
