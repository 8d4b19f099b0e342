"""The shape of a memory's id."""

import secrets

_LETTERS = "bcdfghjkmnpqrstvwxz"  # No vowels, so that an id spells no word, and nothing that looks like 0 or 1.
_PLACES = (_LETTERS, *[f"{_LETTERS}23456789"] * 5)
"""The characters that each place may have. The first is a letter, so that an id is no number."""

ID = "".join(f"[{characters}]" for characters in _PLACES)
"""A pattern for exactly what `random_id` can return."""
ID_LOOKALIKE = f"[a-z][a-z0-9]{{{len(_PLACES) - 1}}}"
"""A pattern for what a reader would take for an id, such as one that a language model has made up."""


def random_id() -> str:
    """It is random so as to reveal no count of others' memories."""
    return "".join(map(secrets.choice, _PLACES))
