import numpy as np
from scipy.linalg import cho_factor, cho_solve


def textbook(X, y, X_new, kernel, added):
    inverse, k = np.linalg.inv(kernel(X, X) + added), kernel(X_new, X)
    return k @ inverse @ y, np.diag(kernel(X_new, X_new) - k @ inverse @ k.T)


def right_from_the_lesson(X, y, X_new, kernel, noise=1e-06):
    K = kernel(X, X) + noise * np.eye(len(X))
    k = kernel(X, X_new)
    w = np.linalg.solve(K, k)
    return w.T @ y, np.sqrt(np.clip(1 - np.diag(k.T @ w), 0, None))


def wrong_variance(X, y, X_new, kernel, noise=1e-6):
    """the variance, not the standard deviation"""
    return textbook(X, y, X_new, kernel, noise * np.eye(len(X)))


def wrong_centred(X, y, X_new, kernel, noise=1e-6):
    """without centring"""
    mu, variance = textbook(X, y - y.mean(), X_new, kernel, noise * np.eye(len(X)))
    return mu + y.mean(), np.sqrt(variance.clip(0))


def partial_noise_everywhere(X, y, X_new, kernel, noise=1e-6):
    """diagonal of K only"""
    mu, variance = textbook(X, y, X_new, kernel, noise)
    return mu, np.sqrt(variance.clip(0))


def partial_noise_in_sigma(X, y, X_new, kernel, noise=1e-6):
    """Do not add `noise` to sigma**2"""
    mu, variance = textbook(X, y, X_new, kernel, noise * np.eye(len(X)))
    return mu, np.sqrt(variance.clip(0) + noise)


def partial_noise_squared(X, y, X_new, kernel, noise=1e-6):
    """do not square it"""
    mu, variance = textbook(X, y, X_new, kernel, noise**2 * np.eye(len(X)))
    return mu, np.sqrt(variance.clip(0))


def partial_no_clipping(X, y, X_new, kernel, noise=1e-6):
    """Clip the variance"""
    mu, variance = textbook(X, y, X_new, kernel, noise * np.eye(len(X)))
    return mu, np.sqrt(variance)


def right_full_covariance(X, y, X_new, kernel, noise=1e-6):
    mu, variance = textbook(X, y, X_new, kernel, noise * np.eye(len(X)))
    return mu, np.sqrt(np.maximum(variance, 1e-10))


def right_point_by_point(X, y, X_new, kernel, noise=1e-6):
    factor = cho_factor(kernel(X, X) + (noise + 1e-10) * np.eye(len(X)))
    mu, sigma = [], []
    for x in X_new:
        k = kernel(X, [x])[:, 0]
        mu.append(k @ cho_solve(factor, y))
        sigma.append(max(0, 1 - k @ cho_solve(factor, k)) ** 0.5)
    return [mu, sigma]
