"""Importing files: all of them or nothing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tagwise import limits
from tagwise.errors import Invalid, TooLarge
from tagwise.formats.files import read_file
from tagwise.formats.options import ImportOptions
from tagwise.formats.report import FileReport, ImportSummary
from tagwise.settings import Settings
from tagwise.storage import dialects, revisions, tombstones
from tagwise.storage.database import Database
from tagwise.storage.importing import first_load, withdrawals
from tagwise.storage.importing.bulk import Connection, bulk_connection
from tagwise.storage.importing.planning import Plan, count, plan_import
from tagwise.storage.importing.publishing import publish
from tagwise.storage.importing.staging import stage
from tagwise.storage.importing.workbench import Workbench, open_workbench

Progress = Callable[[str, float], None]

_LISTED_OWNERS = 10


def import_files(
    db: Database,
    settings: Settings,
    paths: Sequence[Path],
    options: ImportOptions | None = None,
    progress: Progress = lambda name, fraction: None,
    *,
    names: Sequence[str] | None = None,
    since: float | None = None,
    before_commit: Callable[[Connection, ImportSummary], None] = lambda connection, summary: None,
) -> ImportSummary:
    """Add the files' posts and catalogue entries to what is stored, all or none.

    What is deleted or erased after `since`, by default the start of this call, stays so.
    """
    if since is None:
        with db.snapshot() as connection:
            since = dialects.now(connection)
    options = options or ImportOptions()
    reports = [FileReport(name) for name in names or [_printable(path.name) for path in paths]]
    with open_workbench() as bench:
        for path, report in zip(paths, reports, strict=True):
            reading = partial(progress, f"Reading {report.name}")
            reading(0)
            for batch in read_file(path, options, report, bench.sql, settings.default_private, reading):
                bench.add(batch)
        progress("Grouping", 0)
        bench.group()
        if options.replace:
            return _replace(db, bench, options, reports, since)

        with bulk_connection(db) as connection:
            direct = not options.dry_run and _loads_directly(connection, bench, since)
            if not direct:
                stage(connection, bench, partial(progress, "Staging"))
            if options.dry_run:
                state = revisions.read_state(connection)._asdict()
                return _plan(connection, state, bench, reports, since, dry_run=True)[1]
            writing = partial(progress, "Writing")
            writing(0)
            with revisions.writing(db, patient=True, connection=connection) as write:
                if direct and _loads_directly(connection, bench, since):
                    summary = _summary(first_load.load(write, bench, writing), bench, reports, False)
                else:
                    if direct:
                        stage(connection, bench, writing)  # Somebody wrote while this waited for the lock.
                    plan, summary = _plan(connection, write.state, bench, reports, since, dry_run=False)
                    publish(write, plan, writing)
                before_commit(connection, summary)
            return summary


def _loads_directly(connection: Connection, bench: Workbench, since: float) -> bool:
    return first_load.applies(connection, bench) and not tombstones.made_since(connection, since)


def _plan(
    connection: Connection,
    state: Mapping[str, Any],
    bench: Workbench,
    reports: list[FileReport],
    since: float,
    dry_run: bool,
) -> tuple[Plan, ImportSummary]:
    left_out = withdrawals.respect_withdrawals(connection, state["salt"], since)
    plan = plan_import(connection, state["salt"], lambda kind: state[f"next_{kind}"], has_gaps=left_out > 0)
    summary = _summary(plan, bench, reports, dry_run)
    if left_out:
        _note_left_out(reports, left_out)
        owners = withdrawals.remaining_users(connection, _LISTED_OWNERS)
        summary = replace(summary, owners=owners, owner_count=count(connection, "import_users"))
    return plan, summary


def _note_left_out(reports: list[FileReport], posts: int) -> None:
    reports[0].notes.append(f"Posts left out, since they were deleted, erased or changed meanwhile: {posts:,}.")


def _printable(name: str) -> str:
    """A file's name need not be valid in any encoding."""
    return name.encode(errors="replace").decode()


def _summary(plan: Plan, bench: Workbench, reports: list[FileReport], dry_run: bool) -> ImportSummary:
    posts = plan.new["post"], plan.posts_updated, plan.posts_unchanged, 0
    audience = sum(posts) - plan.posts_private, plan.posts_private
    owners = bench.owners(_LISTED_OWNERS), bench.count("users")
    return ImportSummary(reports, dry_run, *posts, plan.entries_added, plan.entries_updated, *audience, *owners)


def _replace(
    db: Database, bench: Workbench, options: ImportOptions, reports: list[FileReport], since: float
) -> ImportSummary:
    from tagwise.services.posts import replace_posts  # It loads the core, which no other import needs.

    user, option = options.user or "", options.named("replace", True)
    if bench.count("entries"):
        raise Invalid(f"{option} is for one user's posts. Import the catalogue by itself.")
    if bench.has_other_user(user):
        raise Invalid(f"{option} is for the posts of one user, but there are others. Nothing was imported.")
    if not bench.rows:
        raise Invalid(f"There are no posts to import, so that {option} would delete every post.")
    if bench.count("posts") > limits.MAX_REPLACE:
        raise TooLarge(f"{option} takes at most {limits.MAX_REPLACE:,} posts.")

    if _was_erased(db, user, since):
        _note_left_out(reports, bench.count("posts"))
        return ImportSummary(reports, options.dry_run, 0, 0, 0, 0, 0, 0, 0, 0, [], 0)
    private = bench.private_by_default()
    done = replace_posts(
        db, user, bench.post_writes(), default_private=private, dry_run=options.dry_run, modified=since
    )
    if done.ignored:
        _note_left_out(reports, done.ignored)
    posts, hidden = (done.added, done.updated, done.unchanged, done.deleted), sum(p.private for p in done.posts)
    owners = [] if _was_erased(db, user, since) else [user]
    return ImportSummary(reports, options.dry_run, *posts, 0, 0, len(done.posts) - hidden, hidden, owners, len(owners))


def _was_erased(db: Database, user: str, since: float) -> bool:
    with db.snapshot() as connection:
        return tombstones.digest(revisions.read_state(connection).salt, user) in tombstones.made_since(
            connection, since
        )
