"""Where figlang keeps things. FIGLANG_HOME moves them all."""

import os
from pathlib import Path

import platformdirs

BUNDLED = Path(__file__).parent.parent / "bundled"


def cache_folder() -> Path:
    """What can be built again: converted models and example embeddings."""
    home = os.environ.get("FIGLANG_HOME")
    return Path(home) / "cache" if home else platformdirs.user_cache_path("figlang")


def data_folder() -> Path:
    """What the user made: adapters and training runs."""
    home = os.environ.get("FIGLANG_HOME")
    return Path(home) if home else platformdirs.user_data_path("figlang")
