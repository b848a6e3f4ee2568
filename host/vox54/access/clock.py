"""Locks and invitations end by the clock, which may be set back or forward. In doubt, a door stays shut."""

import time
from pathlib import Path

from vox54.storage.access_tables import AccessTables, Invitation
from vox54.storage.database import transaction

LOCK_SECONDS = 15 * 60
INVITATION_SECONDS = 10 * 60
SLACK_SECONDS = 2  # a clock that is kept in step can go back by so much


def _has_lapsed(invitation: Invitation) -> bool:
    """Whether it has expired, or the clock now shows a time before it was made."""
    return not 0 < invitation.expires - time.time() <= INVITATION_SECONDS + SLACK_SECONDS


def _overlong_locks(tables: AccessTables) -> list[str]:
    return tables.locked_after(time.time() + LOCK_SECONDS + SLACK_SECONDS)


def catch_up(tables: AccessTables) -> None:
    """Ends lapsed invitations for good, and starts again any lock that was set while the clock was fast."""
    for invitation in filter(_has_lapsed, tables.invitations()):
        tables.lapse(invitation)
    for name in _overlong_locks(tables):
        tables.save_person(name, tables.person(name)._replace(locked_until=time.time() + LOCK_SECONDS))


def catch_up_store(path: Path, *, invitations: bool = True) -> None:
    """`catch_up`, which writes to the store only if a lock needs it, or with `invitations`, one of those."""
    with transaction(path) as database:
        tables = database.access
        behind = _overlong_locks(tables) or (invitations and any(map(_has_lapsed, tables.invitations())))
    if behind:
        with transaction(path, write=True) as database:
            catch_up(database.access)
