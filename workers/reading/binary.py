"""Parquet, NumPy's .npy and Excel's .xlsx."""

import csv
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from core.errors import InvalidInput
from workers.columns import quoted
from workers.reading.cells import (
    BLOCK_BYTES,
    Block,
    Cells,
    CheckSize,
    block_bytes,
    damaged,
    parted,
    require,
)
from workers.reading.readings import parse_times
from workers.reading.times import OWN_OFFSETS

MAX_SHEET_CELLS = 10_000_000


def read_parquet(path: Path, check_size: CheckSize) -> Cells:
    with damaged("Parquet file", pa.ArrowException, UnicodeError):
        metadata = pq.read_metadata(path)
        schema = metadata.schema.to_arrow_schema()
        groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
        # Lists are no cells, and pandas stores its row numbers as a column.
        left_out = {f.name for f in schema if pa.types.is_nested(f.type)}
        left_out |= {
            f.name for f in schema if (f.name, f.type) == ("__index_level_0__", pa.int64())
        }
    names = [name for name in schema.names if name not in left_out]
    size = sum(max(group.total_byte_size, 8 * group.num_rows * len(names)) for group in groups)
    check_size(size)
    rows = 4 * block_bytes(len(names)) * metadata.num_rows // max(size, 1)

    # Repeated text is stored once, so it stays packed until its size is known.
    texts = pa.string(), pa.large_string(), pa.binary(), pa.large_binary()
    packed = [field.name for field in schema if field.type in texts]

    def batches() -> Iterator[pa.RecordBatch]:
        text_size = 0
        with damaged("Parquet file", pa.ArrowException):
            file = pq.ParquetFile(
                path, metadata=metadata, read_dictionary=packed, pre_buffer=False, buffer_size=2**20
            )
            for batch in file.iter_batches(
                min(max(rows, 1), 2**17), columns=names if left_out else None
            ):
                for cells in filter(lambda c: pa.types.is_dictionary(c.type), batch.columns):
                    text_size += (
                        pc.sum(pc.binary_length(cells.dictionary).take(cells.indices)).as_py() or 0
                    )
                check_size(text_size)
                yield batch

    def load(batch: pa.RecordBatch) -> Block:
        with damaged("Parquet file", pa.ArrowException):
            return Block([plain_column(cells) for cells in batch.columns])

    notes = [f"These columns were left out: {quoted(sorted(left_out), 200)}."] if left_out else []
    return Cells(names, batches, load, {"notes": notes})


def read_npy(path: Path, check_size: CheckSize) -> Cells:
    def mapped() -> Any:
        with damaged(
            ".npy file", ValueError, TypeError, EOFError, OverflowError, SyntaxError, TokenError
        ):
            return np.load(path, mmap_mode="r", allow_pickle=False)

    array = mapped()
    if array.ndim not in (1, 2) or array.dtype.kind not in "biufSUM":
        raise InvalidInput(
            f"The array has shape {array.shape} and type {str(array.dtype)[:60]}. Send real "
            "numbers, text or dates in one or two dimensions."
        )
    width = array.shape[1] if array.ndim == 2 else 1
    check_size(8 * array.size)
    rows = 4 * block_bytes(width) // max(8 * width, array[:1].nbytes, 1) + 1
    native = "datetime64[us]" if array.dtype.kind == "M" else array.dtype.newbyteorder("=")

    def load(start: int) -> Block:
        # Mapping the file anew lets go of the pages that were read.
        part = mapped()[start : start + rows]
        with damaged(".npy file", pa.ArrowException, UnicodeError):
            cells = plain_column(pa.array(np.asarray(part.T.ravel(), native)))
        return Block(parted(cells, width))

    return Cells([f"column_{i}" for i in range(width)], lambda: range(0, len(array), rows), load)


def plain_column(cells: pa.Array) -> pa.Array:
    """Any flat Arrow array as one of the few types that a table holds."""
    given = cells.type
    if pa.types.is_dictionary(given):
        return plain_column(cells.dictionary_decode())
    if pa.types.is_floating(given):
        cells = cells.cast(pa.float64())
        return pc.if_else(nan, None, cells) if (nan := pc.is_nan(cells)).true_count else cells
    if pa.types.is_decimal(given) and given.scale > 0:
        return cells.cast(pa.string()).cast(pa.float64())
    if pa.types.is_integer(given) or pa.types.is_decimal(given) or pa.types.is_duration(given):
        try:
            return cells.cast(pa.int64())
        except pa.ArrowInvalid:
            return cells.cast(pa.string())
    if pa.types.is_timestamp(given) or pa.types.is_date(given):
        return cells.cast(pa.timestamp("us", getattr(given, "tz", None)), safe=False)
    cells = cells if pa.types.is_boolean(given) else cells.cast(pa.string())
    cells.validate(full=True)
    if given == OWN_OFFSETS and (times := parse_times(cells)) is not None:
        return times
    return cells


def sheet_to_csv(path: Path, target: Path, sheet: str | None, check_size: CheckSize) -> str:
    """Write a sheet as CSV, so that its table is found as in any text. Returns the sheet's name."""
    from python_calamine import CalamineError, CalamineWorkbook

    errors = zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, CalamineError
    with damaged("workbook or zip file", *errors), path.open("rb") as file:
        _measure_workbook(path, check_size)
        book = CalamineWorkbook.from_filelike(file)

        def load(name: str) -> Any:
            return book.get_sheet_by_name(name, load_merged_cells=False)

        names = [
            name for name in book.sheet_names if not sheet or name.casefold() == sheet.casefold()
        ]
        names = [name for name in names if len(names) == 1 or load(name).height]
        if len(names) != 1:
            message = (
                f"The workbook has the sheets {quoted(book.sheet_names, 300)}. Set `sheet` to one."
            )
            raise InvalidInput(message, field="sheet")
        with target.open("w", encoding="utf-8", newline="") as text:
            writer, size = csv.writer(text, lineterminator="\n"), 0
            for row in load(names[0]).iter_rows():
                size += writer.writerow(map(_spelled, row))
                check_size(size)
    return names[0]


def _spelled(cell: object) -> object:
    # A workbook has no integers: 12 is stored as 12.0.
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    return re.sub("\r\n?", "\n", cell) if isinstance(cell, str) else cell


def _measure_workbook(path: Path, check_size: CheckSize) -> None:
    """calamine lays out a sheet as a full grid, so one stray cell far away would take gigabytes."""
    with zipfile.ZipFile(path) as archive:
        check_size(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            rows, columns, text = 0, 0, b""
            with archive.open(member) as file:
                while chunk := file.read(BLOCK_BYTES):
                    text = text[-200:] + chunk
                    cells = re.findall(rb"""\sr=["']([A-Z]{1,7})(\d{1,10})["'][^<>/]*>""", text)
                    rows = max([rows, *(int(number) for _, number in cells)])
                    for letters in {letters for letters, _ in cells}:
                        columns = max(
                            columns, sum(26**i * (c - 64) for i, c in enumerate(letters[::-1]))
                        )
            require(rows * columns, MAX_SHEET_CELLS, "cells that a sheet spans", "Save it as CSV.")
