"""Plain, dense twins of the diffusion code, and inputs for them."""

import numpy as np
from scipy.spatial.distance import cdist


def swiss_roll(size, seed=0):
    """The points, and each one's angle along the roll."""
    random = np.random.default_rng(seed)
    angles = 1.5 * np.pi * (1 + 2 * random.random(size))
    points = [angles * np.cos(angles), 21 * random.random(size), angles * np.sin(angles)]
    return np.column_stack(points), angles


def cloud(size, dimension, seed=0):
    """A Gaussian cloud, stretched along its first axis."""
    points = np.random.default_rng(seed).standard_normal((size, dimension))
    points[:, 0] *= 3
    return points


def rank_correlation(x, y):
    return abs(np.corrcoef(np.argsort(np.argsort(x)), np.argsort(np.argsort(y)))[0, 1])


def nearest(points, count):
    squares = cdist(points, points, "sqeuclidean")
    others = squares + np.diag(np.full(len(points), np.inf))
    return others.argsort(axis=1, kind="stable")[:, :count], squares


def transition_matrix(points, neighbours, bandwidth=None, density_normalisation=0.0):
    """The walk, and its stationary law."""
    indices, squares = nearest(points, neighbours)
    linked = np.eye(len(points), dtype=bool)
    np.put_along_axis(linked, indices, True, axis=1)
    if bandwidth is None:
        radii = np.sqrt(np.sort(squares, axis=1)[:, (neighbours + 1) // 2])
        bandwidth = np.maximum(np.outer(radii, radii), np.maximum.outer(radii, radii) ** 2 / 3)
    kernel = np.exp(-squares / bandwidth) * (linked | linked.T)
    kernel[kernel < 1e-9] = 0
    density = kernel.sum(axis=1) ** density_normalisation
    kernel /= np.outer(density, density)
    return kernel / kernel.sum(axis=1, keepdims=True), kernel.sum(axis=1) / kernel.sum()


def dense_map(points, count, time=1, **options):
    """Eigenvalues and coordinates, from the walk itself rather than its symmetric form."""
    walk, stationary = transition_matrix(points, **options)
    values, vectors = np.linalg.eig(walk)
    order = (-values.real).argsort()[1 : count + 1]
    values, psi = values[order].real, vectors[:, order].real
    # On a symmetric grid the largest entries tie, and the last of them decides.
    largest = [column[np.abs(column) > (1 - 1e-9) * np.abs(column).max()][-1] for column in psi.T]
    psi /= np.sqrt(stationary @ psi**2) * np.sign(largest)
    return values, psi * values**time
