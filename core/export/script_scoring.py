"""The part of an exported script that runs the rounds, and prints their scores and parts."""

from ..experiments.result import Result
from .script_data import Code

PARTS = {
    ("generator", "regression"): """\
def parts(fits):
    fits = np.array(fits)
    variance = fits.var(axis=0, ddof=1).mean() if len(fits) > 1 else 0
    bias = ((fits.mean(axis=0) - TRUTH) ** 2).mean() - variance / len(fits)
    return max(bias, 0), variance + min(bias, 0), NOISE**2""",
    ("generator", "classification"): """\
def parts(fits):
    share = np.mean(fits, axis=0)  # of the fits that say class 1
    majority = (np.sign(share - 0.5) + 1) / 2
    mean_error, majority_error = (np.mean(p * (1 - TRUTH) + (1 - p) * TRUTH) for p in (share, majority))
    noise = np.minimum(TRUTH, 1 - TRUTH).mean()
    return majority_error - noise, mean_error - majority_error, noise""",
    ("table", "regression"): '''\
def parts(halves):
    """a and b are the predictions of fits on disjoint halves. Bias includes the noise."""
    bias = np.mean([((a - y) * (b - y)).mean() for a, b, y in halves])
    variance = np.mean([((a - b) ** 2).mean() / 2 for a, b, y in halves])
    return max(bias, 0), variance + min(bias, 0), np.nan''',
    ("table", "classification"): '''\
def parts(halves):
    """a and b are the predictions of fits on disjoint halves. Bias includes the noise."""
    error = np.mean([((a != y).mean() + (b != y).mean()) / 2 for a, b, y in halves])
    variance = np.mean([(a != b).mean() / 2 for a, b, y in halves])
    return error - variance, variance, np.nan''',
}
# Against the truth, a generator's test score needs no noisy labels.
AGAINST_TRUTH = {
    "accuracy": "np.where(predicted == 1, TRUTH, 1 - TRUTH).mean()",
    "mse": "((predicted - TRUTH) ** 2).mean() + NOISE**2",
    "rmse": "np.sqrt(((predicted - TRUTH) ** 2).mean() + NOISE**2)",
    "r2": "1 - (((predicted - TRUTH) ** 2).mean() + NOISE**2) / (TRUTH.var() + NOISE**2)",
}
SCORERS = {
    "accuracy": "accuracy_score", "balanced-accuracy": "balanced_accuracy_score", "precision": "precision_score",
    "recall": "recall_score", "f1": "f1_score", "roc-auc": "roc_auc_score", "log-loss": "log_loss",
    "mse": "mean_squared_error", "rmse": "root_mean_squared_error", "mae": "mean_absolute_error", "r2": "r2_score",
}  # fmt: skip


def add_scoring(code: Code, result: Result) -> None:
    kind = "generator" if result.data.truth else "table"
    code.blocks += [_scorer(code, result), PARTS[kind, result.data.task], _loop(result)]


def _scorer(code: Code, result: Result) -> str:
    metric, positive, name = result.metric, result.plan.positive, SCORERS[result.metric.id]
    code.use("sklearn.metrics", name)
    body = f"return {name}(y, model.predict(X))"
    if metric.one_sided:
        labels = "" if positive is None else f"labels=[{positive}], "
        body = f'return {name}(y, model.predict(X), {labels}average="macro", zero_division=0)'
    elif metric.needs_scores:
        classes = len(result.data.classes)
        wanted = f"[{positive}]" if positive is not None else "np.unique(y)"
        last = (
            f"log_loss(y, scores, labels=range({classes}))"
            if metric.id == "log-loss"
            else f"np.mean([{name}(y == label, scores[:, label]) for label in {wanted}])"
        )
        body = f"""\
output = model.predict_proba(X) if hasattr(model, "predict_proba") else model.decision_function(X)
    scores = np.zeros((len(y), {classes}))
    scores[:, model.classes_] = np.column_stack([-output, output]) if output.ndim == 1 else output
    return {last}"""
    return f"def score(model, X, y):\n    {body}"


def _loop(result: Result) -> str:
    groups = "" if result.data.truth else ", train_groups"
    if result.data.truth:
        evidence = f"""\
predicted = fitted.predict(X_test)
        test[name].append({AGAINST_TRUTH.get(result.metric.id, "score(fitted, X_test, y_test)")})
        evidence[name].append(predicted)"""
    else:
        evidence = """\
test[name].append(score(fitted, X_test, y_test))
        halves = np.split(rows, [cut(train_groups[rows], 0.5)])
        a, b = (fit(model, X_train[half], y_train[half]).predict(X_test) for half in halves)
        evidence[name].append((a, b, y_test))"""
    return f"""\
train, test, evidence = defaultdict(list), defaultdict(list), defaultdict(list)
for number in range(ROUNDS):
    X_train, y_train, X_test, y_test{groups} = draw(number)
    for name, size, model in candidates((SEED * 100_003 + number) % 2**32):
        rows = np.arange(size or len(y_train))
        fitted = fit(model, X_train[rows], y_train[rows])
        train[name].append(score(fitted, X_train[rows], y_train[rows]))
        {evidence}

results = pd.DataFrame(
    [(name, np.nanmean(train[name]), np.nanmean(test[name]), *parts(evidence[name])) for name in train],
    columns=["candidate", "train", "test", "bias", "variance", "noise"],
)
print(results.to_string(index=False))"""
