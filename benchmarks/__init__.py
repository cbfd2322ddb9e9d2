"""resumo's benchmark: `make bench`. It borrows the tests' session builders, terminal keys and model server."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
