"""Read the named columns of a table, such as a vote file."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from nlp.formats.tables.rows import Row, column_name, read_table
from nlp.problems import InputError, Problem, gettext_noop

NO_HEADER = gettext_noop("No header was found. Put a row with the columns %(columns)s at the top.")
REPEATED_COLUMN = gettext_noop("Two columns are named “%(column)s”. Rename or remove one.")
SURPLUS_CELLS = gettext_noop(
    "This row has more cells than the header. Put quotation marks around a cell that holds "
    "the separator."
)


def read_columns(
    path: Path,
    needed: Sequence[str],
    optional: Sequence[str] = (),
    name_of: Callable[[str], str] = column_name,
    left_out: list[int] | None = None,
) -> Iterator[Row]:
    """Each row's cells of the needed columns, then of the optional ones, which may be empty."""

    def is_header(cells: list[str]) -> bool:
        return set(needed) <= set(map(name_of, cells))

    file, columns = str(path), (*needed, *optional)
    rows = read_table(path, file, is_header=is_header, left_out=left_out)
    line, header = next(rows, (None, []))
    if not is_header(header):
        raise InputError(Problem(NO_HEADER, {"columns": ", ".join(needed)}, file, line))
    names = list(map(name_of, header))
    for column in columns:
        if names.count(column) > 1:
            raise InputError(Problem(REPEATED_COLUMN, {"column": column}, file, line))
    places = [names.index(column) if column in names else None for column in columns]
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise InputError(Problem(SURPLUS_CELLS, file=file, line=line))
        yield line, ["" if place is None else cells[place] for place in places]
