"""Alembic's entry point. Tagwise hands over a connection that already holds the migration lock."""

from alembic import context

from tagwise.storage.schema import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    transactional_ddl=True,
    render_as_batch=True,
)
with context.begin_transaction():
    context.run_migrations()
