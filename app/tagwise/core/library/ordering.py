"""A post's tags stand in order of their codes. In order of id, whatever is cut off or added up first would tell which
of them somebody had written before, in private."""

from tagwise.core.library.pool import Ragged
from tagwise.core.numeric.arrays import Longs
from tagwise.core.numeric.compiling import bulk_kernel, inlined, kernel


@inlined
def _insertion_sort(rows: Ragged, row: int, codes: Longs) -> None:
    spans, tags = rows
    for end in range(spans[row, 0] + 1, spans[row, 1]):
        tag, at = tags[end], end
        while at > spans[row, 0] and codes[tags[at - 1]] > codes[tag]:
            tags[at] = tags[at - 1]
            at -= 1
        tags[at] = tag


@kernel
def order_row(rows: Ragged, row: int, codes: Longs) -> None:
    _insertion_sort(rows, row, codes)


@bulk_kernel
def order_rows(rows: Ragged, codes: Longs) -> None:
    for row in range(len(rows.spans)):
        _insertion_sort(rows, row, codes)
