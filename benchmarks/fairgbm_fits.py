"""FairGBM along the trade-off. It needs an older scikit-learn, so it has an environment of its own.

Usage: fairgbm_fits.py ARRAYS.npz FITS. Prints the seconds taken, and each fit's decisions.
"""

import json
import sys
import time

import numpy as np
from fairgbm import FairGBMClassifier

arrays, decisions = np.load(sys.argv[1]), []
x, y, group, judged = (arrays[name] for name in ("x", "y", "group", "judged"))
started = time.perf_counter()
for gap in np.linspace(0, 0.12, int(sys.argv[2])):
    model = FairGBMClassifier(
        constraint_type="FNR", constraint_fnr_threshold=gap, verbose=-1, n_jobs=2
    )
    decisions.append(model.fit(x, y, constraint_group=group).predict(judged).tolist())
print(json.dumps([time.perf_counter() - started, decisions]))
