"""The folder of tables that an accuracy benchmark is given on its command line."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import pandas as pd


def given_tables(description: str) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each Parquet file's name and rows."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path)
    paths = sorted(parser.parse_args().folder.glob("*.parquet"))
    if not paths:
        parser.error("the folder has no Parquet files")
    return ((path.stem, pd.read_parquet(path)) for path in paths)
