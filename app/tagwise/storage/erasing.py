"""Removing a user from every table, once their posts have been deleted."""

from tagwise.storage import connectors, jobs, keys, model_rows, models, names, uploads
from tagwise.storage.revisions import Write
from tagwise.storage.schema import changes, dismissals, users, views


def erase_user(write: Write, name: str) -> bool:
    connection = write.connection
    had_keys = keys.delete_keys_of(write, name)
    had_connectors = connectors.delete_connectors(connection, name)
    had_jobs = jobs.forget_user(connection, name)
    uploads.delete_abandoned(connection)
    id = names.find_users(connection, [name]).get(name)
    if id is None:
        return had_keys or had_connectors or had_jobs
    dismissed = dismissals.delete().where(dismissals.c.user_id == id).returning(dismissals.c.item_id)
    names.forget_unused_items(connection, set(connection.scalars(dismissed)))
    connection.execute(changes.delete().where(changes.c.kind.in_(("dismissal", "view")), changes.c.subject == id))
    connection.execute(views.delete().where(views.c.user_id == id))
    model_rows.delete_user(connection, models.with_rows(connection), id)
    connection.execute(users.delete().where(users.c.id == id))
    write.state["erasures"] += 1
    write.log("erasure", [id])
    return True
