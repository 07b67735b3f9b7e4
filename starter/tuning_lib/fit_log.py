"""Shows which settings a search tried, when the search returns only its winner."""

from collections.abc import Callable
from typing import Any

from joblib import parallel_config


def settings_tried(
    search: Callable[..., Any], estimator_cls: type, *args: Any, **kwargs: Any
) -> list[dict[str, Any]]:
    """Run `search(estimator_cls, ...)`. Return the different settings that it fitted, in order."""
    tried: dict[str, dict[str, Any]] = {}

    class Logged(estimator_cls):
        def fit(self, X: Any, y: Any) -> Any:
            params = self.get_params(deep=False)
            tried.setdefault(repr(params), params)
            return super().fit(X, y)

    with parallel_config("sequential"):  # fits in other processes would go unseen
        search(Logged, *args, **kwargs)
    return list(tried.values())
