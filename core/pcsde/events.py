"""A path's random sequence of events, which depends on the key and the path's number alone."""

import numpy as np
from numpy.typing import NDArray

from core import draws, simd
from core.arrays import Floats
from core.draws import Key
from core.jit import kernel
from core.pcsde.process import EventTable

# Unsigned, so that indexing by a regime needs no check for a negative.
Regimes = NDArray[np.uint8]


@simd.inlined
def _events_of(key: Key, path: int) -> Key:
    return draws.subkey(draws.subkey(key, 0), path)


@kernel
def begin(
    table: EventTable, bounds: Floats, key: Key, first: int, regime: Regimes, due: Floats
) -> None:
    """Draw each path's first regime, from cumulative `bounds`, and its first event's time."""
    # Separate loops, so that the draws are vectorised. `due` first holds the regime's draw.
    for i in range(len(regime)):
        regime[i], due[i] = 0, draws.uniform(_events_of(key, first + i), 0)
    for bound in bounds:
        for i in range(len(regime)):
            regime[i] += due[i] > bound
    for i in range(len(regime)):
        due[i] = draws.exponential(_events_of(key, first + i), 1)
    for i in range(len(regime)):
        due[i] *= table.mean_wait[regime[i]]


@simd.inlined
def event_draws(key: Key, path: int, seen: int) -> tuple[float, float]:
    """For a path's next event: a uniform to choose it, and an exponential for the wait after."""
    own = _events_of(key, path)
    return draws.uniform(own, 2 * seen + 2), draws.exponential(own, 2 * seen + 3)


@simd.inlined
def happen(
    table: EventTable, regime: int, drawn: tuple[float, float]
) -> tuple[int, np.uint8, float]:
    """The bits of what the event resets, the new regime, and the wait for the next event."""
    # Unsigned indices need no check for a negative.
    event = np.uint64(0)
    for column in range(table.bounds.shape[1] - 1):
        event += np.uint64(drawn[0] > table.bounds[regime, column])
    target = np.uint8(table.target[regime, event])
    return table.resets[regime, event], target, table.mean_wait[target] * drawn[1]


@kernel
def list_resets(
    table: EventTable, key: Key, regimes: Regimes, due: Floats, horizon: float, rows: Floats
) -> int:
    """Count the resets, and write as many as `rows` has room for."""
    count = 0
    for path in range(len(due)):
        regime, time, seen = regimes[path], due[path], 0
        while time <= horizon:
            resets, regime, wait = happen(table, regime, event_draws(key, path, seen))
            coordinate = 0
            while resets:
                if resets & 1 and count < len(rows):
                    rows[count, 0], rows[count, 1], rows[count, 2] = path, time, coordinate
                count, coordinate, resets = count + (resets & 1), coordinate + 1, resets >> 1
            time, seen = time + wait, seen + 1
    return count
