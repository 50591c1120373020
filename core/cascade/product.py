"""The product formula: a non-negative signal is its total times ∏(1 + a_I h_I).

h_I is +1 on the left half of the dyadic interval I and −1 on the right (Fefferman, Kenig and
Pipher, Annals of Mathematics 134, 1991).
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.cascade.halving import join, join_row, split
from core.cascade.tree import Scale, Shape, depth, part_sizes, scales_of
from core.errors import InvalidInput
from core.jit import kernel
from core.parallel import map_chunks, slices
from core.prefetch import prefetch

# Sums of this much, times a count of samples, still fit a float.
LARGEST_VALUE = 1e280
# A long signal's finest scales are done in blocks of 2^9 samples, which stay in the first cache.
_BLOCK_DEPTH = 9
_BLOCKS_PER_CHUNK = 1024
# A block is joined until it has 2^3 boxes. Fewer would not fill the vector registers.
_LEFT_DEPTH = 3
# The samples in a cache line.
_LINE = 8


@dataclass(frozen=True)
class Decomposition:
    shape: Shape
    total: float
    # One fewer than the samples: coarsest scale first, and in row-major order within a scale.
    coefficients: Floats

    @property
    def by_scale(self) -> list[Floats]:
        ends = np.cumsum([scale.count for scale in scales_of(self.shape)], dtype=np.int64)
        return np.split(self.coefficients, ends)[:-1]


def decompose(signal: Floats) -> Decomposition:
    """The total and every coefficient. A coefficient is 0 where its interval is empty."""
    signal = np.require(signal, np.float64, ["C", "W"])
    scales = scales_of(signal.shape)
    coefficients = np.empty(signal.size - 1)
    if signal.ndim == 1 and len(scales) > _BLOCK_DEPTH:
        masses = _join_blocks(signal, len(scales) - _BLOCK_DEPTH, coefficients)
        scales = scales[: depth(len(masses))]
    else:
        require_signal(signal)
        masses = signal
    for scale in reversed(scales):
        masses, found = join(masses, scale)
        coefficients[masses.size - 1 :][: found.size] = found.reshape(-1)
    return Decomposition(signal.shape, masses.item(), coefficients)


def ascend(signals: Floats, shape: Shape) -> Iterator[tuple[Scale, Floats, Floats]]:
    """Each scale with its masses and coefficients, finest first, for signals of one shape."""
    masses = signals
    for scale in reversed(scales_of(shape)):
        masses, coefficients = join(masses, scale)
        yield scale, masses, coefficients


def occupied_coefficients(signal: Floats) -> list[Floats]:
    """By scale, without the zeros that empty intervals are given."""
    require_volume(signal)
    by_scale = [
        found[masses.compress(scale.sizes() > 1, scale.axis) > 0]
        for scale, masses, found in ascend(signal, signal.shape)
    ]
    return [found if found.size else np.zeros(1) for found in reversed(by_scale)]


def reconstruct(by_scale: Sequence[Floats], *, shape: Shape, total: float = 1.0) -> Floats:
    """The signal with these coefficients. Scales that are left out are flat."""
    scales = scales_of(shape)
    if len(by_scale) > len(scales):
        raise InvalidInput(
            f"A signal of shape {list(shape)} has {len(scales)} scales, but there are "
            f"coefficients for {len(by_scale)}. Check `shape`."
        )
    masses = np.full((1,) * len(shape), total, dtype=np.float64)
    for number, scale in enumerate(scales):
        coefficients = by_scale[number] if number < len(by_scale) else np.zeros(scale.count)
        if len(coefficients) != scale.count:
            raise InvalidInput(
                f"Scale {number} of a signal of shape {list(shape)} has {scale.count:,} "
                f"coefficients, not {len(coefficients):,}. Check them, and `shape`."
            )
        require_coefficients(coefficients, number)
        masses = split(masses, coefficients, scale)
    return masses


def require_coefficients(coefficients: Floats, scale: int) -> None:
    if not (coefficients.min() >= -1 and coefficients.max() <= 1):
        index = int(np.argmin(np.abs(coefficients) <= 1))
        raise InvalidInput(
            f"Coefficient {index} of scale {scale} is {coefficients[index]:g}. "
            "Coefficients lie between −1 and 1."
        )


def require_signal(signal: Floats) -> None:
    """Refuse gaps and negative values, naming the first."""
    if signal.min() >= 0 and signal.max() <= LARGEST_VALUE:
        return
    place = np.unravel_index(np.argmin((signal >= 0) & (signal <= LARGEST_VALUE)), signal.shape)
    index = place[0] if signal.ndim == 1 else list(map(int, place))
    raise InvalidInput(f"The value at index {index} {fault_of(signal[place])}")


def require_volume(signal: Floats) -> None:
    """Refuse as `require_signal` does, and also a signal with nothing to divide."""
    require_signal(signal)
    if signal.size < 2 or not signal.any():
        raise InvalidInput("The signal needs two samples or more, and a value above zero.")


def fault_of(value: float) -> str:
    """Why a value cannot be part of a signal, as the end of a sentence."""
    if math.isnan(value):
        return "is missing, and a gap is not a zero. Fill it or remove it."
    if value < 0:
        return f"is negative ({value:g}). The product formula needs values of zero or more."
    return f"is above {LARGEST_VALUE:g}. Use a larger unit."


def _join_blocks(signal: Floats, top: int, coefficients: Floats) -> Floats:
    """Fill in the fine coefficients of the blocks at scale `top`, and return the masses left."""
    sizes = part_sizes(len(signal), top)
    edges, masses = np.append(0, sizes.cumsum()), np.empty(len(sizes) << _LEFT_DEPTH)
    # Blocks have one of two lengths, told apart by parity. Each tree's sizes form a heap.
    heaps = np.ones((2, 2**_BLOCK_DEPTH), dtype=np.int64)
    for length in {int(sizes[0]), int(sizes[-1])}:
        for level in range(depth(length)):
            heaps[length % 2, 2**level : 2 ** (level + 1)] = part_sizes(length, level)
    runs = slices(len(sizes), _BLOCKS_PER_CHUNK)

    def work(chunk: int) -> bool:
        run, sums = runs[chunk], np.empty(2**_BLOCK_DEPTH)
        return _join_run(signal, edges, heaps, run.start, run.stop, masses, coefficients, sums)

    # A value that is missing or too large shows in the masses.
    if any(map_chunks(work, len(runs), progress=False)) or not masses.max() <= LARGEST_VALUE:
        require_signal(signal)
    return masses


@kernel(_nrt=False)
def _join_run(
    signal: Floats,
    edges: Ints,
    heaps: Ints,
    first: int,
    last: int,
    masses: Floats,
    coefficients: Floats,
    sums: Floats,
) -> bool:
    """Returns whether any value is negative."""
    negative, left = False, 2**_LEFT_DEPTH
    for block in range(first, last):
        parts = signal[edges[block] : edges[block + 1]]
        sizes = heaps[len(parts) % 2]
        boxes = len(sums) // 2
        # At the finest scale, earlier blocks have a coefficient for each sample beyond one a box.
        before = edges[block] - block * boxes
        while boxes >= left:
            level = sums[boxes : 2 * boxes] if boxes > left else masses[block * left :][:left]
            start = (len(edges) - 1) * boxes - 1 + before
            found = coefficients[start : start + len(parts) - boxes]
            # Spread over the scales, so that memory is never idle while they are computed.
            for ahead in range(len(sums) - 2 * boxes, len(sums) - boxes, _LINE):
                prefetch(signal, edges[block] + 2 * len(sums) + ahead)
            negative |= join_row(parts, level, found, sizes[boxes : 2 * boxes])
            parts, boxes = level, boxes // 2
            before = block * boxes
    return negative
