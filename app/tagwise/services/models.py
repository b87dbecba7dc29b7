"""Model history and rollback."""

from tagwise.errors import Conflict, NotFound
from tagwise.records import ModelInfo, is_id
from tagwise.storage import jobs, models
from tagwise.storage.database import Database
from tagwise.storage.revisions import writing


def list_models(db: Database) -> list[ModelInfo]:
    with db.snapshot() as connection:
        return models.read_models(connection)


def roll_back(db: Database, to: int | None = None) -> ModelInfo:
    """Serve the model that the active one replaced, or any other that is still stored. It cancels training."""
    with writing(db) as write:
        number = models.previous_model(write.connection) if to is None else to
        if number is None:
            raise Conflict("There is no earlier model to roll back to.")
        found = models.read_models(write.connection, number) if is_id(number) else []
        if not found and to is not None:
            raise NotFound(f"There is no model {number}.")
        if not (found and found[0].available):
            raise Conflict(
                f"Model {number} is pruned, damaged or in a format that this release cannot read, or it learned from "
                "posts that have since been deleted or made private."
            )
        jobs.cancel_trainings(write.connection, f"Cancelled by the rollback to model {number}, which it would undo.")
        # Only changes from now on count towards automatic training, which would otherwise undo the rollback.
        models.activate(write, number, write.state["changed_posts"])
    return next(model for model in list_models(db) if model.id == number)
