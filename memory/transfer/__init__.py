"""Taking memories and messages out of the store, and putting them in, as records that mean the same in any store."""

from memory.transfer.exporting import Export, Exporting
from memory.transfer.intake import Intake, Intakes

__all__ = ["Export", "Exporting", "Intake", "Intakes"]
