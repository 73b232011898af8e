import contextlib
import sys
from pathlib import Path

import pytest

from .rig import Rig

PROGRAMS = {
    "native": [str(Path(sys.executable).with_name("vrun"))],
    "without-linux": [sys.executable, str(Path(__file__).with_name("without_linux.py"))],
}


@pytest.fixture(params=PROGRAMS)
def rig(request, tmp_path):
    with contextlib.ExitStack() as cleanup:
        yield Rig(PROGRAMS[request.param], tmp_path, cleanup)
