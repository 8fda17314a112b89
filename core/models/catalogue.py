"""Every model of the lab, one declaration each."""

import math
from dataclasses import replace

from sklearn.base import BaseEstimator
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from . import costs
from .bayes import fit_naive_bayes
from .boosting import by_stages, fit_boosting
from .estimators import GaussianClassifier, Legendre, NaiveBayes, RandomFeatures, RandomFeaturesClassifier
from .fitting import refit
from .histograms import by_histogram_stages, fit_histogram_boosting
from .linear import by_degree, by_lasso_alpha, by_ridge_alpha, fit_one_input, fit_polynomials, fit_random_features
from .logistic import fit_logistic
from .model import Builder, Model, Params, Seed, Value
from .neighbours import by_neighbours, fit_neighbours
from .network import by_epochs, fit_networks
from .params import DataProfile, Param, decades_around
from .svm import fit_machines
from .trees import by_depth, by_forest_size, fit_trees

Kind = type[BaseEstimator]
MOST_TERMS = 1500
SMALL_DATA = 500


def _seeded(classifier: Kind, regressor: Kind, **fixed: Value) -> Builder:
    return lambda p, profile, seed: (classifier if profile.classes else regressor)(
        **{"random_state": seed, **fixed, **p}
    )


def _on_scaled_target(regressor: BaseEstimator, profile: DataProfile) -> BaseEstimator:
    """For models whose defaults assume a target of about unit size."""
    return TransformedTargetRegressor(regressor, transformer=StandardScaler()) if profile.scale else regressor


def _network(p: Params, profile: DataProfile, seed: Seed) -> BaseEstimator:
    network = _seeded(MLPClassifier, MLPRegressor)(p, profile, seed)
    return network if profile.classes else _on_scaled_target(network, profile)


def _polynomial(p: Params, profile: DataProfile, seed: Seed) -> BaseEstimator:
    terms = Legendre(**p) if profile.one_input else PolynomialFeatures(**p)
    # The default tolerance drops the small directions in which a high degree overfits.
    return make_pipeline(MinMaxScaler((-1, 1)), terms, LinearRegression(tol=1e-13))


def _penalised(classifier: Kind, regressor: Kind, terms: Kind, **fixed: Value) -> Builder:
    def build(p: Params, profile: DataProfile, seed: Seed) -> BaseEstimator:
        arguments = {**fixed, **{name: value for name, value in p.items() if name != "degree"}}
        model = (classifier if profile.classes else regressor)(**arguments)
        return make_pipeline(MinMaxScaler((-1, 1)), terms(p["degree"]), model) if profile.one_input else model

    return build


def _highest_degree(profile: DataProfile) -> int:
    if profile.one_input:
        return profile.rows - 1
    return max(d for d in range(13) if math.comb(profile.width + d, d) <= MOST_TERMS)


NEIGHBOURS = Param(
    name="n_neighbors", words="neighbours", scale="linear", integer=True, limits=(1, 200), default=5, simpler="high",
    span=lambda profile: (1, 99 if profile.classes and not profile.of_table else 50),
    largest=lambda profile: profile.rows, counts_rows=True,
)  # fmt: skip
DEPTH = Param(
    name="max_depth", words="depth", scale="linear", integer=True, limits=(1, 50), span=(1, 20), default=None,
    simpler="low", named=(None,),
)  # fmt: skip
LEAF_SIZE = Param(
    name="min_samples_leaf", words="leaf-size", scale="log", integer=True, limits=(1, 1000), default=1, simpler="high",
    span=lambda profile: (1, 100 if profile.rows < 2000 else 1000), largest=lambda profile: profile.rows,
    counts_rows=True,
)  # fmt: skip
SPLIT_FEATURES = Param(
    name="max_features", words="split-features", scale="linear", integer=True, limits=(1, 500), span=(1, 500),
    default=None, simpler="low", named=(None,), largest=lambda profile: profile.width,
    applies=lambda profile: profile.width > 1,
)  # fmt: skip
STAGES = Param(
    name="n_estimators", words="stages", scale="log", integer=True, limits=(1, 2000), default=100, simpler="low",
    span=lambda profile: (1, 500 if profile.rows * profile.width < 10_000 else 200),
)  # fmt: skip
LEARNING_RATE = Param(
    name="learning_rate", words="learning-rate", scale="log", limits=(1e-4, 1), span=(1e-3, 1), default=0.1,
    simpler="low",
)  # fmt: skip
PENALTY = Param(
    name="alpha", words="penalty", scale="log", limits=(1e-10, 1e10), span=(1e-6, 1e3), default=1.0, simpler="high",
)  # fmt: skip
STRICTNESS = Param(
    name="C", words="strictness", scale="log", limits=(1e-6, 1e4), span=(1e-2, 1e3), default=1.0, simpler="low",
)  # fmt: skip
DEGREE = Param(
    name="degree", words="degree", scale="linear", integer=True, limits=(0, 30), simpler="low", largest=_highest_degree,
    span=lambda profile: (1, 15) if profile.one_input else (0, 8),
    default=lambda profile: 3 if profile.one_input else 2,
)  # fmt: skip
PENALISED_DEGREE = replace(DEGREE, limits=(1, 30), default=15, largest=None, applies=lambda profile: profile.one_input)

_MODELS = (
    Model(
        id="knn", params=(NEIGHBOURS,),
        build=lambda p, profile, seed: (KNeighborsClassifier if profile.classes else KNeighborsRegressor)(**p),
        cost=costs.neighbours, shared=lambda profile: {"n_neighbors": by_neighbours},
        direct=lambda profile: fit_neighbours,
    ),
    Model(
        id="tree",
        params=(
            DEPTH, LEAF_SIZE, SPLIT_FEATURES,
            Param(
                name="criterion", words="criterion", scale="categorical", default="gini", named=("gini", "entropy"),
                applies=lambda profile: profile.classes > 0,
            ),
        ),
        build=_seeded(DecisionTreeClassifier, DecisionTreeRegressor),
        cost=costs.tree, shared=lambda profile: {"max_depth": by_depth}, direct=lambda profile: fit_trees,
        contrast=(2, None),
    ),
    Model(
        id="forest", slow=True,
        params=(
            DEPTH,
            Param(
                name="n_estimators", words="trees", scale="linear", integer=True, limits=(1, 500), span=(1, 100),
                default=100, simpler="low",
            ),
            LEAF_SIZE,
            replace(SPLIT_FEATURES, named=(None, "sqrt"), default=lambda profile: "sqrt" if profile.classes else None),
        ),
        build=_seeded(RandomForestClassifier, RandomForestRegressor),
        cost=costs.forest, shared=lambda profile: {"max_depth": by_depth, "n_estimators": by_forest_size},
        direct=lambda profile: fit_trees, contrast=(2, None),
    ),
    Model(
        id="boosting", slow=True,
        params=(STAGES, LEARNING_RATE, replace(DEPTH, limits=(1, 20), span=(1, 8), default=3, named=())),
        build=_seeded(GradientBoostingClassifier, GradientBoostingRegressor),
        cost=costs.boosting, shared=lambda profile: {"n_estimators": by_stages}, direct=lambda profile: fit_boosting,
        contrast=(5, 300),
    ),
    Model(
        id="hist-boosting", slow=True,
        params=(
            replace(STAGES, name="max_iter", span=(1, 300)),
            LEARNING_RATE,
            Param(
                name="max_leaf_nodes", words="leaves", scale="log", integer=True, limits=(2, 500), span=(2, 100),
                default=31, simpler="low",
            ),
            # scikit-learn's 20 would allow no split at all on 30 rows.
            replace(LEAF_SIZE, default=lambda profile: min(20, 1 + profile.rows // 10)),
            replace(PENALTY, name="l2_regularization", words="leaf-penalty", span=(1e-2, 1e4), default=0, named=(0,)),
        ),
        # Left to itself it stops early above 10,000 rows, which would hide the very overfitting that is asked about.
        build=_seeded(HistGradientBoostingClassifier, HistGradientBoostingRegressor, early_stopping=False),
        cost=costs.hist_boosting, shared=lambda profile: {"max_iter": by_histogram_stages},
        direct=lambda profile: fit_histogram_boosting, contrast=(5, 300),
    ),
    Model(
        id="svm", slow=True, quadratic=True,
        params=(
            Param(
                name="gamma", words="gamma", scale="log", limits=(1e-14, 1e6), default="scale", named=("scale",),
                simpler="low", span=lambda profile: decades_around(1 / (profile.width * profile.input_variance), 3, 3),
            ),
            STRICTNESS,
        ),
        build=lambda p, profile, seed: SVC(**p) if profile.classes else _on_scaled_target(SVR(**p), profile),
        cost=costs.svm, direct=lambda profile: fit_machines, probabilities=False,
    ),
    Model(
        id="mlp", slow=True,
        params=(
            Param(
                name="max_iter", words="epochs", scale="log", integer=True, limits=(1, 5000), default=500,
                simpler="low", span=lambda profile: (1, 2000 if profile.rows < SMALL_DATA else 500),
                when_swept={"n_iter_no_change": 10**9},
            ),
            Param(
                name="hidden_layer_sizes", words="hidden-units", scale="log", integer=True, limits=(1, 500),
                span=(1, 200), default=100, simpler="low",
            ),
            replace(PENALTY, limits=(1e-6, 1e3), span=(1e-4, 1e2), default=1e-4),
            Param(
                name="learning_rate_init", words="step-size", scale="log", limits=(1e-5, 1), span=(1e-5, 1e-1),
                simpler="low", default=lambda profile: 0.02 if profile.rows < SMALL_DATA else 0.001,
            ),
        ),
        build=_network, cost=costs.network, shared=lambda profile: {"max_iter": by_epochs},
        direct=lambda profile: fit_networks, contrast=(5, 500),
    ),
    Model(
        id="naive-bayes", fixed_form=True,
        params=(
            Param(
                name="var_smoothing", words="smoothing", scale="log", limits=(1e-12, 1e4), span=(1e-9, 1e2),
                default=1e-9, simpler="high",
            ),
        ),
        build=lambda p, profile, seed: (NaiveBayes if profile.has_marks else GaussianNB)(**p), cost=costs.linear,
        suits=lambda profile: profile.classes > 0, direct=lambda profile: fit_naive_bayes,
    ),
    Model(
        id="gaussian", fixed_form=True,
        params=(
            Param(
                name="covariance", words="covariance", scale="categorical", default="full",
                named=("identity", "diagonal", "full"),
            ),
        ),
        build=lambda p, profile, seed: GaussianClassifier(**p, marks=profile.has_marks), cost=costs.gaussian,
        suits=lambda profile: profile.classes > 0, contrast=("identity", "full"),
    ),
    Model(
        id="logistic", fixed_form=True, params=(replace(STRICTNESS, span=(1e-4, 1e4)),),
        build=lambda p, profile, seed: LogisticRegression(**{"max_iter": 1000, **p}), cost=costs.logistic,
        suits=lambda profile: profile.classes > 0, direct=lambda profile: fit_logistic,
    ),
    Model(
        id="polynomial", fixed_form=True, params=(DEGREE,), build=_polynomial, cost=costs.polynomial,
        suits=lambda profile: not profile.classes and (profile.one_input or _highest_degree(profile) >= 2),
        shared=lambda profile: {"degree": by_degree} if profile.one_input else {},
        direct=lambda profile: fit_one_input if profile.one_input else fit_polynomials, contrast=(1, 12),
    ),
    Model(
        id="ridge", fixed_form=True,
        params=(
            replace(
                PENALTY, span=lambda profile: (1e-8, 1e2) if profile.one_input else (1e-2, 1e5),
                default=lambda profile: 1e-5 if profile.one_input else 1.0,
            ),
            PENALISED_DEGREE,
        ),
        build=_penalised(RidgeClassifier, Ridge, PolynomialFeatures), cost=costs.linear,
        shared=lambda profile: {"alpha": by_ridge_alpha}, probabilities=False,
        direct=lambda profile: fit_one_input if profile.one_input else refit,
    ),
    Model(
        id="lasso", fixed_form=True,
        params=(
            replace(
                PENALTY, span=lambda profile: decades_around(profile.target_sd, 3, 0),
                default=lambda profile: decades_around(profile.target_sd, 2, 0)[0],
            ),
            PENALISED_DEGREE,
        ),
        # Coordinate descent crawls on plain powers, which are nearly collinear.
        build=_penalised(Lasso, Lasso, Legendre, max_iter=20_000), cost=costs.lasso,
        suits=lambda profile: not profile.classes, shared=lambda profile: {"alpha": by_lasso_alpha},
        direct=lambda profile: fit_one_input if profile.one_input else refit,
    ),
    Model(
        id="random-features", fixed_form=True, slow=True,
        params=(
            Param(
                name="width", words="random-width", scale="log", integer=True, limits=(1, 2000), default=100,
                simpler="low", span=lambda profile: (1, min(500, 10 * profile.rows)),
                landmark=lambda profile: profile.rows,
            ),
            replace(PENALTY, span=(1e-6, 1e2), default=0, named=(0,)),
        ),
        build=_seeded(RandomFeaturesClassifier, RandomFeatures), cost=costs.random_features,
        direct=lambda profile: fit_random_features, probabilities=False, contrast=(3, 20),
    ),
)  # fmt: skip

MODELS: dict[str, Model] = {model.id: model for model in _MODELS}


def models_for(profile: DataProfile) -> dict[str, Model]:
    return {id: model for id, model in MODELS.items() if model.suits(profile)}
