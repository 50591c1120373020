"""Reading two numeric columns."""

from typing import Self

from pydantic import model_validator

from core.arrays import Floats
from workers.data import Data
from workers.fields import Confidence
from workers.kind import Result, Spec


class PairsSpec(Spec):
    data: Data
    """Pairs: two numeric columns, x and then y. A pair with an empty cell is left out."""
    confidence: Confidence = 0.95
    """The level of every interval."""

    @model_validator(mode="after")
    def _check_pairs(self) -> Self:
        self.data.pick("number", "number")
        return self

    def names(self) -> list[str]:
        columns = self.data.pick("number", "number")
        return ["x", "y"] if columns[0].name.isdigit() else [column.name for column in columns]

    def read_pairs(self) -> list[Floats]:
        return [column.numbers(allow_missing=True) for column in self.data.pick("number", "number")]


class IncompletePairs(Result):
    missing: int
    """Pairs with an empty cell."""
