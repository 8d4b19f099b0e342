"""The text of a decision that took two messages: the question, an arrow, and its outcome, each as typed."""

_ARROW = " ⟶ "
"""Not the short one, which people type in their own lists and sentences."""


def exchange(question: str, outcome: str) -> str:
    return f"{question}{_ARROW}{outcome}"


def sides(text: str) -> list[str]:
    """The question and the outcome, or else the text alone."""
    return text.split(_ARROW)


def is_exchange(text: str) -> bool:
    return _ARROW in text
