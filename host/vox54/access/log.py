"""Reads the log a few entries at a time, so that doors can write to it in between."""

import math
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import TypeAlias, TypedDict

from vox54.base.arguments import whole_number
from vox54.base.errors import Vox54Error
from vox54.base.names import canonical
from vox54.storage.access_tables import Attempt, LogFilter
from vox54.storage.database import require_store, transaction

Moment: TypeAlias = str | date  # or a datetime

ENTRIES_AT_ONCE = 1000


class Filters(TypedDict, total=False):
    """The keywords that choose entries."""

    name: str | None
    resource: str | None
    since: Moment | None
    until: Moment | None


def _seconds(label: str, moment: Moment, time_of_day: time) -> int:
    """Since 1970. A date alone is taken at `time_of_day`."""
    for kind in (date, datetime):
        with suppress(ValueError):
            moment = kind.fromisoformat(moment) if isinstance(moment, str) else moment
    if not isinstance(moment, date):
        raise Vox54Error(f"{label} must be a date or a time, such as 2027-01-31 or 2027-01-31T09:00, not {moment!r}")
    exact = moment if isinstance(moment, datetime) else datetime.combine(moment, time_of_day)
    return math.floor(exact.replace(tzinfo=exact.tzinfo or UTC).timestamp())


def read_log(
    path: Path,
    last: int | None,
    *,
    name: str | None = None,
    resource: str | None = None,
    since: Moment | None = None,
    until: Moment | None = None,
) -> Iterator[Attempt]:
    """As `Store.iter_log`. The arguments are checked, and the end of the log is fixed, before it returns."""
    wanted = LogFilter(
        None if name is None else canonical(name),
        None if resource is None else canonical(resource),
        -math.inf if since is None else _seconds("since", since, time.min),
        math.inf if until is None else _seconds("until", until, time(23, 59, 59)) + 1,
    )
    last = None if last is None else whole_number("last", last, 1, 2**62)
    require_store(path)
    with transaction(path) as database:
        span = database.access.span()
    return _entries(path, _latest(path, span, wanted, last) if last else span, wanted)


def _latest(path: Path, span: range, wanted: LogFilter, count: int) -> range:
    """The end of the span that holds so many wanted entries, or all of it."""
    for stop in range(len(span), 0, -ENTRIES_AT_ONCE):
        with transaction(path) as database:
            numbers = database.access.numbers(span[max(stop - ENTRIES_AT_ONCE, 0) : stop], wanted)
        if len(numbers) >= count:
            return range(numbers[-count], span.stop)
        count -= len(numbers)
    return span


def _entries(path: Path, span: range, wanted: LogFilter) -> Iterator[Attempt]:
    for start in range(0, len(span), ENTRIES_AT_ONCE):
        with transaction(path) as database:
            entries = database.access.entries(span[start : start + ENTRIES_AT_ONCE], wanted)
        yield from entries
