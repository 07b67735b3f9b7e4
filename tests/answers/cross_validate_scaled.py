import numpy as np
from sklearn.preprocessing import StandardScaler


def _validate(fit_predict, X, y, folds, scale):
    accuracies = {}
    for fold in sorted(set(folds), reverse=True):
        train = [i for i in range(len(y)) if folds[i] != fold]
        test = [i for i in range(len(y)) if folds[i] == fold]
        X_train, X_test = scale(X[train], X[test])
        predicted = fit_predict(X_train, y[train], X_test)
        accuracies[fold] = sum(p == t for p, t in zip(predicted, y[test])) / len(test)
    return [accuracies[fold] for fold in sorted(accuracies)]


def _scaled(rows, by, ddof=0):
    return (rows - by.mean(axis=0)) / [sd or 1 for sd in by.std(axis=0, ddof=ddof)]


def right_last_fold_first(fit_predict, X, y, folds):
    return _validate(fit_predict, X, y, folds, lambda a, b: (_scaled(a, a), _scaled(b, a)))


def right_standard_scaler(fit_predict, X, y, folds):
    scores = np.zeros(folds.max() + 1)
    for fold in range(len(scores)):
        train, test = folds != fold, folds == fold
        scaler = StandardScaler().fit(X[train])
        predicted = fit_predict(scaler.transform(X[train]), y[train], scaler.transform(X[test]))
        scores[fold] = (predicted == y[test]).mean()
    return scores


def right_from_the_lesson(fit_predict, X, y, folds):
    accuracies = []
    for fold in range(max(folds) + 1):
        held = folds == fold
        mean, sd = X[~held].mean(axis=0), X[~held].std(axis=0)
        sd[sd == 0] = 1
        Z = (X - mean) / sd
        accuracies.append(np.mean(fit_predict(Z[~held], y[~held], Z[held]) == y[held]))
    return np.array(accuracies)


def wrong_scaler_sees_every_row(fit_predict, X, y, folds):
    """held-out rows leak"""
    return _validate(fit_predict, _scaled(X, X), y, folds, lambda a, b: (a, b))


def wrong_two_scalers(fit_predict, X, y, folds):
    """their own mean"""
    return _validate(fit_predict, X, y, folds, lambda a, b: (_scaled(a, a), _scaled(b, b)))


def wrong_sample_deviation(fit_predict, X, y, folds):
    """not n - 1"""
    return _validate(fit_predict, X, y, folds, lambda a, b: (_scaled(a, a, 1), _scaled(b, a, 1)))


def wrong_mean_only(fit_predict, X, y, folds):
    """not their mean"""
    return np.mean(right_last_fold_first(fit_predict, X, y, folds))


def partial_constant_column(fit_predict, X, y, folds):
    """constant"""

    def scale(train, test):
        return [(rows - train.mean(axis=0)) / train.std(axis=0) for rows in (train, test)]

    return _validate(fit_predict, X, y, folds, scale)
