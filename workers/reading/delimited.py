"""Text as a table, as one sequence a line, or as prose."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import reduce
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from core.errors import InvalidInput
from workers.columns import quoted
from workers.reading.cells import Block, Cells, block_bytes, bundles, head, joined, parted, pieces
from workers.reading.dialect import PADDING, Dialect
from workers.reading.finding import find_table
from workers.reading.options import DELIMITERS, ReadOptions
from workers.reading.readings import Reading, looks_typed, parse

# The number of a first line, and whole records from there on.
Piece = tuple[int, bytes]

_SAMPLE_LINES = 400
_SAMPLE_BYTES = 2**17


def read_table(path: Path, options: ReadOptions) -> Cells:
    skip = options.skip or 0
    end, last, skipped = _end(path, options.footer or 0)
    lines = _first_lines(path, skip, end)
    dialect, names, top, first_row = find_table(lines, skip + 1, options)
    above = dialect.records(lines[: top - skip - 1], 1, skipped, strict=False)
    titles = [" ".join(filter(None, cells)) for _, cells in above]
    label, *totals = [*filter(None, dialect.split(last))] or [""]
    is_total = re.fullmatch("(?i)(grand )?(totals?|sum):?", label) and totals
    if is_total and options.footer is None and all(map(looks_typed, totals)):
        raise InvalidInput(
            f"The last row starts with {quoted(label)}, and may be a row of totals. Set `footer=1` "
            "to leave it out, or `footer=0` to keep it.",
            field="footer",
        )
    width, size = len(names), block_bytes(len(names))

    notes = [f"Skipped above the table: {quoted(title)}." for title in titles[:3]]
    # KONECT numbers each side of a bipartite graph from 1.
    sides = ["left:", "right:"] if width > 1 and re.match(rb"% *bip\b", head(path, 20)) else []
    notes += ["The graph is bipartite, so its nodes are named left:1, right:1 and so on."] * bool(
        sides
    )

    def load(piece: Piece) -> Block:
        left_out: Counter[str] = Counter()
        columns = _tidy_columns(piece[1], dialect, width) or _columns(
            piece, dialect, width, left_out
        )
        for index, side in enumerate(sides):
            columns[index] = pc.binary_join_element_wise(side, columns[index], "")
        return Block(columns, Reading.INTEGER, left_out)

    found = {**skipped, "title_lines": skip + len(titles), "delimiter": dialect.delimiter}
    found |= {"header": any(names), "notes": notes}
    return Cells(
        names, lambda: _records(path, first_row - 1, end, options.quotes, size), load, found
    )


def read_sequences(path: Path, options: ReadOptions) -> Cells:
    skip = (options.skip or 0) + bool(options.header)
    end, _, skipped = _end(path, options.footer or 0)
    lines = [
        re.sub(r'"[^"]*"|^ *[#%].*', "", line).strip() for line in _first_lines(path, skip, end)
    ]
    are_numbers = re.fullmatch(r"[\d\s]*", "".join(lines))
    # Spaces count for half, as labels hold them more often than anything else.
    votes = {
        name: sum(mark in line for line in lines) // (1 + (mark == " "))
        for name, mark in DELIMITERS.items()
    }
    best = max(votes, key=votes.__getitem__) if any(votes.values()) and not are_numbers else "space"
    dialect = Dialect(options.delimiter or best, options.quotes, not are_numbers)

    def load(piece: Piece) -> Block:
        text, left_out = piece[1], Counter[str]()
        rows = pc.split_pattern(pa.array([text.removesuffix(b"\n")], pa.string()), "\n").flatten()
        lists = pc.split_pattern(rows, dialect.separator)
        items = _trimmed(lists.flatten())
        if items.null_count or b'"' in text or not _is_tidy(text, dialect):
            records = [cells for _, cells in dialect.records(_lines(text), piece[0], left_out)]
            # A spreadsheet pads short lines with empty cells. A gap within a line stays missing.
            for cells in records:
                while cells and not cells[-1]:
                    cells.pop()
            lists = pa.array(filter(None, records), pa.list_(pa.string()))
            items = _trimmed(lists.flatten())
        # Items are labels: 1.5, NA and 2020-01-01 stay as they are.
        for tried in items[:100], items:
            integers = parse(tried, Reading.INTEGER)
            if integers.null_count > tried.null_count:
                break
        else:
            items = integers
        return Block([pc.list_parent_indices(lists), items], Reading.TEXT, left_out)

    found = {**skipped, "title_lines": skip, "delimiter": dialect.delimiter}
    return Cells(
        ["sequence", "item"], lambda: _records(path, skip, end, options.quotes), load, found
    )


def read_words(path: Path, options: ReadOptions) -> Cells:
    def load(text: bytes) -> Block:
        prose = pc.utf8_normalize(pa.array([text.replace("’".encode(), b"'")], pa.string()), "NFC")
        # Most stretches between spaces repeat, so each is taken apart once.
        coded = pc.utf8_split_whitespace(prose).flatten().dictionary_encode()
        parts = pc.split_pattern_regex(pc.utf8_lower(coded.dictionary), r"[^\pL\pM\pN']+")
        words = pc.utf8_trim(parts.take(coded.indices).flatten(), "'")
        return Block([words.filter(pc.not_equal(words, ""))])

    return Cells(
        ["word"], lambda: pieces(path, lambda t: max(t.rfind(b" "), t.rfind(b"\n")) + 1), load
    )


READERS = {"table": read_table, "sequences": read_sequences, "words": read_words}


def _lines(text: bytes) -> list[str]:
    return text.decode().removesuffix("\n").split("\n")


def _count(text: bytes, character: str) -> int:
    """As `bytes.count`, but several times faster."""
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord(character)))


def _records(path: Path, skip: int, end: int, quotes: bool, size: int = 0) -> Iterator[Piece]:
    """The text below its first `skip` lines, cut between records."""

    def cut(text: bytes) -> int:
        length = text.rfind(b"\n") + 1
        if quotes and line > skip and b'"' in text and _count(text[:length], '"') % 2:
            # A cell of several lines is open, unless the odd quote is far back and means inches.
            opening = length
            for record in reversed(text[max(length - 2**20, 0) : length].splitlines(True)):
                opening -= len(record)
                if record.count(b'"') % 2 and (not opening or text[opening - 1] == 10):
                    return opening
        return length

    line, start = 1, 0
    for text in pieces(path, cut, end=end, size=2**16) if skip else ():
        above = text.splitlines(keepends=True)[: skip + 1 - line]
        line, start = line + len(above), start + sum(map(len, above))
        if line > skip:
            break
    for text in pieces(path, cut, start, end, size):
        yield line, text
        line += _count(text, "\n")


def _first_lines(path: Path, skip: int, end: int) -> list[str]:
    """A few hundred short lines or at least four long ones, besides comments."""
    lines, size = [], 0
    texts = (text for _, text in _records(path, skip, end, False, 2**16))
    for line in islice((line for text in texts for line in _lines(text)), 100_000):
        lines.append(line)
        if line.strip() and not line.startswith(("# ", "% ")):
            size += min(max(len(line), _SAMPLE_BYTES // _SAMPLE_LINES), _SAMPLE_BYTES // 4)
        if size >= _SAMPLE_BYTES:
            break
    return lines


def _end(path: Path, footer: int) -> tuple[int, str, Counter[str]]:
    """The offset at which the rows end, the last of them, and what was skipped below it."""
    end, skipped = path.stat().st_size, Counter[str]()
    with path.open("rb") as file:
        file.seek(max(end - 2**18, 0))
        lines = file.read().splitlines(keepends=True)
    while len(lines) > 1 and (
        (is_empty := not lines[-1].strip(b" \t\n,;")) or skipped["footer_lines"] < footer
    ):
        skipped["empty_lines" if is_empty else "footer_lines"] += 1
        end -= len(lines.pop())
    if skipped["footer_lines"] < footer:
        raise InvalidInput("`footer` leaves no rows, or is too long.", field="footer")
    return end, lines[-1].decode().rstrip("\n") if len(lines) > 1 else "", skipped


def _is_tidy(text: bytes, dialect: Dialect) -> bool:
    """Whether lines can be split as they are: no comments, and only well-formed quotes."""
    if dialect.delimiter == "aligned" or (dialect.is_spaced and b"\t" in text):
        return False
    if (b"#" in text or b"%" in text) and dialect.comment.search(text.decode()):
        return False
    if not dialect.quotes or b'"' not in text:
        return True
    ends = rf"\n\x{ord(dialect.separator):02x}"
    cell = rf'(?:"(?:[^"]|"")*"|[^"{ends}]*)'
    pattern = f"^{cell}(?:[{ends}]{cell})*$"
    return bool(pc.match_substring_regex(pa.scalar(text), pattern).as_py())


def _columns(piece: Piece, dialect: Dialect, width: int, left_out: Counter[str]) -> list[pa.Array]:
    flat: list[str | None] = []
    for line, cells in dialect.records(_lines(piece[1]), piece[0], left_out):
        if len(cells) < width or any(cells[width:]):
            raise dialect.ragged(line, len(cells), width)
        flat += [cell or None for cell in cells[:width]]
    return [pa.array(flat[index::width], pa.string()) for index in range(width)]


def _tidy_columns(text: bytes, dialect: Dialect, width: int) -> list[pa.Array] | None:
    """Arrow's parser is ten times as fast as Python's, but knows no comments and forgives much."""
    if dialect.delimiter == "space" and b'"' not in text:
        text = text.replace(b"\t", b" ")
        # Alignment shows at once. Any that starts further down is left to Python's parser.
        while re.search(rb"  |^ | \n|\n ", text[:50_000]):
            text = (
                text.replace(b"  ", b" ").replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ")
            )
    if not _is_tidy(text, dialect):
        return None
    names, has_quotes = list(map(str, range(width))), dialect.quotes and b'"' in text
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(text),
            pyarrow.csv.ReadOptions(
                use_threads=False, block_size=len(text) + 1, column_names=names
            ),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.separator,
                quote_char=has_quotes and '"',
                newlines_in_values=has_quotes,
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False,
                default_column_type=pa.string(),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:
        return None
    columns = [joined(column.chunks) for column in table.columns]
    if not text.isascii() or any(space in text for space in b" \t\0") or has_quotes:
        for run in bundles(width, len(table)):
            columns[run] = parted(_trimmed(joined(columns[run])), len(columns[run]))
    gaps = [cells.is_null() for cells in columns if cells.null_count]
    if gaps and (dialect.is_spaced or (len(gaps) == width and reduce(pc.and_, gaps).true_count)):
        return None
    return columns


def _trimmed(cells: pa.Array) -> pa.Array:
    """The cells without padding, and with nulls for the empty ones."""
    # As signed bytes, spaces and all that is not ASCII come before the first visible character.
    if np.frombuffer(cells.buffers()[2], np.int8).min(initial=127) < ord("!"):
        cells = pc.utf8_trim(cells, PADDING)
    empty = pc.equal(pc.binary_length(cells), 0)
    return pc.if_else(empty, pa.scalar(None, pa.string()), cells) if empty.true_count else cells
