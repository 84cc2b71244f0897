import os
import zlib

import numpy as np
import pytest

SEEDS = int(os.environ.get("EVALDESK_SEEDS", 2))


@pytest.fixture
def randoms(request):
    def randoms(times=1):
        own = zlib.crc32(request.node.name.encode())
        return [np.random.default_rng([own, seed]) for seed in range(times * SEEDS)]

    return randoms
