"""The ranker's fitted weights, in one file that `training/answers` writes."""

from collections import defaultdict
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from memory.search.ranking.network import Network
from memory.search.ranking.roles import RoleModel

FILE = Path(__file__).with_name("weights.npz")


@dataclass(frozen=True)
class Weights:
    roles: RoleModel
    replies: Network
    changes: Network
    first: Network
    second: Network
    checking: Network

    def save(self) -> None:
        arrays: dict[str, Any] = {
            f"{part.name}.{field.name}": getattr(getattr(self, part.name), field.name)
            for part in fields(self)
            for field in fields(getattr(self, part.name))
        }
        np.savez_compressed(FILE, **arrays)


@cache
def fitted() -> Weights:
    with np.load(FILE) as arrays:
        parts: dict[str, dict[str, Any]] = defaultdict(dict)
        for key, array in arrays.items():
            part, field = key.split(".")
            parts[part][field] = (
                str(array) if field == "embedder" else tuple(array.tolist()) if field == "names" else array
            )
    roles = RoleModel(**parts.pop("roles"))
    return Weights(roles, **{name: Network(**each) for name, each in parts.items()})
