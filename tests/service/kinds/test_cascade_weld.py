import numpy as np
import pytest

KIND = "cascade.weld"


def test_an_even_measure_gives_the_unit_circle(api):
    rows = "".join(f"2024-01-01 {hour:02}:00,7\n" for hour in range(24))
    dataset = api.upload(f"time,count\n{rows}")
    job = api.run(KIND, {"data": {"dataset": dataset}, "subdivisions": 50})
    curve = [complex(row["x"], row["y"]) for row in api.table(job["tables"]["curve"])]
    np.testing.assert_allclose(curve, np.exp(2j * np.pi * np.arange(1200) / 1200), atol=1e-10)
    assert job["result"]["n"] == 24
    assert 0 <= job["result"]["rounding_error"] < 1e-7
    assert job["result"]["area"] == pytest.approx(np.pi, rel=1e-5)
    assert api.plot(job, "curve").startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("data", "cause"),
    [([1, 0, 2], "row 2 is empty"), ([1, None, 2], "missing"), ([1, 1e-200, 2, 1], "crowd")],
)
def test_failures_name_their_cause(api, data, cause):
    assert cause in api.finish(KIND, {"data": data})["error"]["detail"]


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ({"data": [1, 2]}, "at least 3"),
        ({"data": [[1, 2], [3, 4], [5, 6]]}, "Expected 1 column"),
        ({"data": [1, 2, 3], "subdivisions": 100_000}, "the limit is"),
    ],
)
def test_refusals(api, spec, cause):
    assert cause in api.refusal(KIND, spec)["detail"]
