"""What is too large to open, refused before it is read."""

from evaldesk.errors import InputError
from evaldesk.messages import msg

MAX_ROWS = 200_000_000
MAX_COLUMNS = 20_000
MAX_UNPACKED = 4 * 10**9
MAX_SHEET_CELLS = 100_000_000  # a sheet is held as a full rectangle, however few of its cells are filled
_BYTES_A_CELL = 16  # a double, and its copy


def check_size(name: str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(
            msg(
                "“{name}” has more than the limit of {limit:,} rows. Group identical rows, and add a column of counts.",
                name=name,
                limit=MAX_ROWS,
            )
        )
    if columns > MAX_COLUMNS:
        raise InputError(
            msg(
                "“{name}” has {found:,} columns, and the limit is {limit:,}.",
                name=name,
                found=columns,
                limit=MAX_COLUMNS,
            )
        )


def check_memory(name: str, cells: int) -> None:
    import psutil  # the window starts without it

    memory = psutil.virtual_memory().total
    if cells * _BYTES_A_CELL > memory:
        raise InputError(
            msg(
                "“{name}” needs about {needed:,.1f} GB of memory, and this computer has {memory:,.1f} GB.",
                name=name,
                needed=cells * _BYTES_A_CELL / 1e9,
                memory=memory / 1e9,
            )
        )


def check_unpacked(name: str, size: int) -> None:
    if size > MAX_UNPACKED:
        raise InputError(
            msg(
                "“{name}” unpacks to more than the limit of {limit:g} GB. Unpack it first, or save it as Parquet.",
                name=name,
                limit=MAX_UNPACKED / 1e9,
            )
        )
