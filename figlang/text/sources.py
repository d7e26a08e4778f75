"""Tables that are not text: each is written out as text for the one reader."""

import csv
import io
import json
import warnings
import zlib
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from figlang.core import limits
from figlang.core.errors import InputError
from figlang.core.files import read_bytes

HUB_PREFIX = "hf:"


def workbook_as_csv(path: str | Path, copy: IO[bytes]) -> None:
    """The first sheet. A formula counts as the value that was last saved for it."""
    import openpyxl

    data = io.BytesIO(read_bytes(path, limits.WORD_FILE_BYTES))
    text = io.TextIOWrapper(copy, encoding="utf-8", newline="")
    try:
        with warnings.catch_warnings(action="ignore"):
            sheet = openpyxl.load_workbook(data, read_only=True, data_only=True).worksheets[0]
            sheet.reset_dimensions()  # Some programs store a wrong size, which would cut rows off.
            csv.writer(text).writerows(sheet.values)
    except (BadZipFile, ParseError, KeyError, IndexError, ValueError, OSError, zlib.error):
        raise InputError(
            f"{path} is not an Excel workbook, or is damaged or locked. Save it as .xlsx or CSV."
        ) from None
    finally:
        text.detach()


def data_set_as_json_lines(source: str, copy: IO[bytes]) -> None:
    """`source` is hf:NAME, hf:NAME:SPLIT or hf:NAME:SPLIT:CONFIGURATION."""
    import datasets

    name, split, configuration, *_ = *source.removeprefix(HUB_PREFIX).split(":"), "", ""
    datasets.disable_progress_bars()
    datasets.logging.set_verbosity_error()
    try:
        for row in datasets.load_dataset(name, configuration or None, split=split or "train"):
            copy.write(json.dumps(row, default=str).encode() + b"\n")
    except Exception as error:  # The library passes on the errors of the network and of every file format.
        raise InputError(f"Cannot read the data set {source}: {' '.join(str(error).split())}") from None
