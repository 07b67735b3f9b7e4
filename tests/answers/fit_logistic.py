import math

import numpy as np
from scipy.special import expit


def right_plain_loops(X, y, learning_rate, n_steps, l2=0.0):
    w, b = [0.0] * len(X[0]), 0.0
    for _ in range(n_steps):
        logits = [sum(wj * xj for wj, xj in zip(w, row)) + b for row in X]
        errors = [(1 + math.tanh(z / 2)) / 2 - label for z, label in zip(logits, y)]
        for j in range(len(w)):
            slope = sum(error * row[j] for error, row in zip(errors, X)) / len(X)
            w[j] -= learning_rate * (slope + l2 * w[j])
        b -= learning_rate * sum(errors) / len(X)
    return [w, b]


def right_column_of_ones(X, y, learning_rate, n_steps, l2=0.0):
    A = np.column_stack([X, np.ones(len(X))])
    theta = np.zeros(A.shape[1])
    for _ in range(n_steps):
        p = 1 / (1 + np.exp(-A @ theta))  # overflows with a warning, to the right value
        theta = theta - learning_rate * ((p - y) @ A / len(y) + l2 * np.append(theta[:-1], 0))
    return theta[:-1], theta[-1]


def right_from_the_lesson(X, y, learning_rate, n_steps, l2=0.0):
    n, d = X.shape
    w, b = np.zeros(d), 0
    for _ in range(n_steps):
        error = expit(X @ w + b) - y
        w -= learning_rate * (X.T @ error / n + l2 * w)
        b -= learning_rate * error.mean()
    return w, b


def wrong_sum(X, y, learning_rate, n_steps, l2=0.0):
    """Divide by n"""
    return right_plain_loops(X, y, learning_rate * len(X), n_steps, l2 / len(X))


def wrong_uphill(X, y, learning_rate, n_steps, l2=0.0):
    """goes uphill"""
    return right_plain_loops(X, y, -learning_rate, n_steps, l2)


def wrong_no_penalty(X, y, learning_rate, n_steps, l2=0.0):
    """ignores `l2`"""
    return right_plain_loops(X, y, learning_rate, n_steps)


def wrong_penalty_over_n(X, y, learning_rate, n_steps, l2=0.0):
    """not divided by n"""
    return right_plain_loops(X, y, learning_rate, n_steps, l2 / len(X))


def wrong_penalised_intercept(X, y, learning_rate, n_steps, l2=0.0):
    """intercept is not penalised"""
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        error = expit(X @ w + b) - y
        w -= learning_rate * (X.T @ error / len(y) + l2 * w)
        b -= learning_rate * (error.mean() + l2 * b)
    return w, b


def wrong_p_found_twice(X, y, learning_rate, n_steps, l2=0.0):
    """from the same p"""
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        w -= learning_rate * (X.T @ (expit(X @ w + b) - y) / len(y) + l2 * w)
        b -= learning_rate * np.mean(expit(X @ w + b) - y)
    return w, b


def partial_sigmoid_overflows(X, y, learning_rate, n_steps, l2=0.0):
    """expit"""
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        odds = np.exp(X @ w + b)
        error = odds / (1 + odds) - y
        w -= learning_rate * (X.T @ error / len(y) + l2 * w)
        b -= learning_rate * error.mean()
    return w, b
