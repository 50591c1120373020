"""The geodesic algorithm as it is usually written, in as many digits as it needs."""

import mpmath as mp
import numpy as np


def plain_weld(masses, digits=60):
    with mp.workdps(digits):
        size, total = len(masses), mp.fsum(masses)
        inner = [mp.expjpi(2 * mp.fsum(masses[:k]) / total) for k in range(size)]
        outer = [mp.expjpi(mp.mpf(2 * k) / size) for k in range(size)]

        def opened(z, circle):
            return mp.sqrt(
                (z - circle[1])
                / (z - circle[0])
                * (circle[2] - circle[0])
                / (circle[2] - circle[1])
            )

        # The upper half-plane, with the tip at 0. Both discs' bins are on the real axis.
        rights = [opened(z, inner).real for z in inner[2:]]
        lefts = [-opened(z, outer).real for z in outer[2:]]
        far, joint, welded = -opened(mp.mpf(10) ** digits, outer), mp.mpf(10) ** digits, []
        while rights:
            a, b = rights[0], lefts[0]

            def step(z, a=a, b=b):
                moved = z * (a - b) / (z * (a + b) - 2 * a * b)
                return moved * mp.sqrt(1 - moved**-2)

            rights, lefts = [step(z) for z in rights[1:]], [step(z) for z in lefts[1:]]
            far, joint, welded = step(far), step(joint), [*map(step, welded), mp.mpc(0, 1)]
        far, *closed = [(1 / z - 1 / joint) ** 2 for z in [far, joint, *welded]]
        curve = np.array([complex(far / (z - far)) for z in closed] + [0])
    curve -= curve.mean()
    return curve / np.fft.fft(curve, norm="forward")[1]


def ellipse(ratio, size):
    """An ellipse's masses, by Schwarz's map √k sn((2K/π) asin z), and its points."""
    with mp.workdps(20 + 2 * ratio):
        flatness = mp.mpf(ratio - 1) / (ratio + 1)
        nome, depth = flatness**2, -mp.log(flatness) / 2
        # sn is a ratio of theta functions, and asin z is a straight line along the ellipse.
        lines = [mp.pi / 2 - 2 * mp.pi * k / size + 1j * depth for k in range(size // 4 + 1)]
        angles = [mp.arg(mp.jtheta(1, u, nome) / mp.jtheta(4, u, nome)) for u in lines]
        quarter = np.diff(angles).astype(float)
    turns = np.exp(2j * np.pi * np.arange(size) / size)
    return np.tile(np.r_[quarter, quarter[::-1]], 2), turns + float(flatness) / turns


def every_step(gaps, far):
    """The joint's p and q, and the points' offsets, with all that is left moved at every step."""
    gaps, offsets, steps = gaps.astype(np.longdouble), np.array([far], np.clongdouble), []
    while len(gaps):
        p, q = gaps[:-1].cumsum(), gaps[:0:-1].cumsum()[::-1]
        r, left, right = np.sqrt(p / q), p[len(p) // 2], q[len(p) // 2]
        spread = (left + right) / (q[:-1] * q[1:] * (r[:-1] + r[1:]))
        gaps = gaps[1:-1] * spread * (1 + 1 / (r[:-1] * r[1:]))
        joint, r = np.sqrt(left / right), np.sqrt((left + offsets) / (right - offsets))
        r = r.real + 1j * abs(r.imag)
        offsets *= (
            (left + right) / (right * (right - offsets) * (r + joint)) * (1 + 1 / (r * joint))
        )
        offsets = np.append(offsets, 1 / joint - joint + 2j)
        steps.append((left, right))
    return np.array(steps, float).T, offsets.astype(complex)
