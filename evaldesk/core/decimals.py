"""Numbers as exact text."""


def shortest(number: float) -> str:
    """The number exactly, as it could be typed."""
    return repr(number + 0.0).removesuffix(".0")
