"""Importing files: all of them or nothing."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from tagwise import limits
from tagwise.errors import Invalid, TooLarge
from tagwise.formats.files import read_file
from tagwise.formats.options import ImportOptions
from tagwise.formats.report import FileReport, ImportSummary
from tagwise.settings import Settings
from tagwise.storage import revisions
from tagwise.storage.database import Database
from tagwise.storage.importing import first_load
from tagwise.storage.importing.bulk import Connection, bulk_connection
from tagwise.storage.importing.planning import Plan, plan_import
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
    before_commit: Callable[[Connection, ImportSummary], None] = lambda connection, summary: None,
) -> ImportSummary:
    """Add the files' posts and catalogue entries to what is stored, in one transaction."""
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
            return _replace(db, bench, options, reports, before_commit)

        with bulk_connection(db) as connection:
            direct = not options.dry_run and first_load.applies(connection, bench)
            if not direct:
                stage(connection, bench, partial(progress, "Staging"))
            if options.dry_run:
                state = revisions.read_state(connection)
                plan = plan_import(connection, lambda kind: getattr(state, f"next_{kind}"))
                return _summary(plan, bench, reports, True)
            writing = partial(progress, "Writing")
            writing(0)
            with revisions.writing(db, patient=True, connection=connection) as write:
                summary = _summary(_write(write, bench, direct, writing), bench, reports, False)
                before_commit(connection, summary)
            return summary


def _write(write: revisions.Write, bench: Workbench, direct: bool, progress: Callable[[float], None]) -> Plan:
    if direct:
        if first_load.applies(write.connection, bench):
            return first_load.load(write, bench, progress)
        stage(write.connection, bench, progress)  # Somebody wrote while this waited for the lock.
    plan = plan_import(write.connection, write.next_id)
    publish(write, plan, progress)
    return plan


def _printable(name: str) -> str:
    """A file's name need not be valid in any encoding."""
    return name.encode(errors="replace").decode()


def _summary(plan: Plan, bench: Workbench, reports: list[FileReport], dry_run: bool) -> ImportSummary:
    posts = plan.new["post"], plan.posts_updated, plan.posts_unchanged, 0
    audience = sum(posts) - plan.posts_private, plan.posts_private
    owners = bench.owners(_LISTED_OWNERS), bench.count("users")
    return ImportSummary(reports, dry_run, *posts, plan.entries_added, plan.entries_updated, *audience, *owners)


def _replace(
    db: Database,
    bench: Workbench,
    options: ImportOptions,
    reports: list[FileReport],
    before_commit: Callable[[Connection, ImportSummary], None],
) -> ImportSummary:
    from tagwise.records import Written
    from tagwise.services.posts import replace_posts

    user, replace = options.user or "", options.named("replace", True)
    if bench.count("entries"):
        raise Invalid(f"{replace} is for one user's posts. Import the catalogue by itself.")
    if bench.has_other_user(user):
        raise Invalid(f"{replace} is for the posts of one user, but there are others. Nothing was imported.")
    if not bench.rows:
        raise Invalid(f"There are no posts to import, so that {replace} would delete every post.")
    if bench.count("posts") > limits.MAX_REPLACE:
        raise TooLarge(f"{replace} takes at most {limits.MAX_REPLACE:,} posts.")

    def summary(done: Written) -> ImportSummary:
        posts, private = (done.added, done.updated, done.unchanged, done.deleted), sum(p.private for p in done.posts)
        return ImportSummary(reports, options.dry_run, *posts, 0, 0, len(done.posts) - private, private, [user], 1)

    done = replace_posts(
        db,
        user,
        bench.post_writes(),
        default_private=bench.private_by_default(),
        dry_run=options.dry_run,
        before_commit=lambda connection, written: before_commit(connection, summary(written)),
    )
    return summary(done)
