"""Things that a machine may lack. Tests that need one skip, with the reason."""

import shutil
from pathlib import Path

import pytest

SAMPLES = Path(__file__).resolve().parents[3] / "shared" / "samples"


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def samples(*agents):
    """Parameters for the public sample sessions of these agents, or of all. They are read in place."""
    if not SAMPLES.is_dir():
        return [pytest.param(None, marks=pytest.mark.skip(reason=f"no sample sessions in {SAMPLES}"))]
    paths = sorted(path for path in SAMPLES.glob("*/*.jsonl") if not agents or path.parent.name in agents)
    return [pytest.param(path, id=f"{path.parent.name}/{path.stem}") for path in paths]


def sample(name):
    return SAMPLES / name if SAMPLES.is_dir() else pytest.skip(f"no sample sessions in {SAMPLES}")
