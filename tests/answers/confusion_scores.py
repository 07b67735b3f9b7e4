import numpy as np
from sklearn.metrics import confusion_matrix


def _counts(y_true, y_pred):
    pairs = list(zip(y_true, y_pred))
    return [pairs.count(pair) for pair in [(0, 0), (0, 1), (1, 0), (1, 1)]]


def right_plain_lists(y_true, y_pred):
    tn, fp, fn, tp = _counts(y_true, y_pred)
    precision = tp / (tp + fp) if tp else 0
    recall = tp / (tp + fn) if tp else 0
    f1 = 2 * precision * recall / (precision + recall) if tp else 0
    return {"f1": f1, "recall": recall, "precision": precision, "confusion": [[tn, fp], [fn, tp]]}


def right_float_matrix(y_true, y_pred):
    matrix = np.zeros((2, 2))
    np.add.at(matrix, (y_true, y_pred), 1)
    predicted, actual = matrix[:, 1].sum(), matrix[1].sum()
    return {
        "confusion": matrix,
        "precision": matrix[1, 1] / max(predicted, 1),
        "recall": matrix[1, 1] / max(actual, 1),
        "f1": 2 * matrix[1, 1] / max(predicted + actual, 1),
    }


def share(part, whole):
    return part / whole if whole else 0.0


def right_from_the_lesson(y_true, y_pred):
    counts = [[0, 0], [0, 0]]
    for truth, guess in zip(y_true, y_pred):
        counts[int(truth)][int(guess)] += 1
    (_, fp), (fn, tp) = counts
    return {
        "confusion": counts,
        "precision": share(tp, tp + fp),
        "recall": share(tp, tp + fn),
        "f1": share(2 * tp, 2 * tp + fp + fn),
    }


def wrong_transposed(y_true, y_pred):
    """transposed"""
    result = right_float_matrix(y_true, y_pred)
    return result | {"confusion": result["confusion"].T}


def wrong_swapped(y_true, y_pred):
    """precision and recall are swapped"""
    result = right_plain_lists(y_true, y_pred)
    return result | {"precision": result["recall"], "recall": result["precision"]}


def wrong_arithmetic_mean(y_true, y_pred):
    """harmonic mean"""
    result = right_plain_lists(y_true, y_pred)
    return result | {"f1": (result["precision"] + result["recall"]) / 2}


def wrong_tuple(y_true, y_pred):
    """Return a dict"""
    return tuple(right_plain_lists(y_true, y_pred).values())


def wrong_shortcut(y_true, y_pred):
    """It uses confusion_matrix"""
    matrix = confusion_matrix(y_true, y_pred, labels=[0, 1])
    return right_plain_lists(y_true, y_pred) | {"confusion": matrix}


def partial_divides_by_zero(y_true, y_pred):
    """denominator is 0"""
    tn, fp, fn, tp = np.array(_counts(y_true, y_pred))
    with np.errstate(invalid="ignore"):
        return {
            "confusion": [[tn, fp], [fn, tp]],
            "precision": tp / (tp + fp),
            "recall": tp / (tp + fn),
            "f1": 2 * tp / (2 * tp + fp + fn),
        }
