"""Numbers as they are written in messages, pages and sheets."""


def number(value: float) -> str:
    return f"{value:.6f}".rstrip("0").rstrip(".")


def count(how_many: float, noun: str) -> str:
    return f"{how_many:,.10g} {noun}{'' if how_many == 1 else 's'}"
