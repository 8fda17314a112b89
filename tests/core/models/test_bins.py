import numpy as np
import pytest
from sklearn.ensemble._hist_gradient_boosting.binning import _BinMapper

from core.models.bins import binned


@pytest.mark.parametrize("most", [255, 127])
@pytest.mark.parametrize("rows", [1, 2, 127, 128, 255, 256, 510, 777, 1275])
def test_the_bins_are_scikit_learns(rows, most):
    smooth = np.random.default_rng(rows).normal(size=rows)
    X = np.column_stack([smooth, smooth.round(1), smooth.round(2), smooth.clip(0), np.arange(rows) / 10, 0 * smooth])
    mapper = _BinMapper(most + 1).fit(X)
    edges = np.column_stack([np.resize(edges, 254) for edges in mapper.bin_thresholds_])
    query = np.vstack([edges, np.nextafter(edges, np.inf)])
    found, counts = binned(X, query, most, 0)
    assert (found == mapper.transform(np.vstack([X, query]))).all()
    assert (counts == mapper.n_bins_non_missing_).all()
