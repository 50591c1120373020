"""The options that several kinds take. One name has one meaning and one range everywhere."""

from typing import Annotated

from pydantic import AfterValidator, Field, GetPydanticSchema
from pydantic_core import core_schema

from core.ranges import End, ascending


def whole(least: int, most: int) -> GetPydanticSchema:
    """Bounds an integer, and reads 1e6 as the count that it is: `Annotated[int, whole(1, 99)]`."""
    bounded = core_schema.int_schema(ge=least, le=most, strict=True)
    return GetPydanticSchema(
        lambda *_: core_schema.no_info_before_validator_function(_as_integer, bounded)
    )


def _as_integer(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


Confidence = Annotated[float, Field(ge=0.5, le=1 - 1e-9)]
Tolerance = Annotated[float, Field(ge=1e-14, le=0.1)]
Top = Annotated[int, whole(1, 10_000)]
Quantiles = Annotated[
    list[Annotated[float, Field(ge=1e-9, lt=1)]], Field(max_length=100, fail_fast=True)
]
# [low, high], with both ends included.
Range = Annotated[tuple[End, End], AfterValidator(ascending)]
