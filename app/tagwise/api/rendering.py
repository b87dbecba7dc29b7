"""Stored records as the JSON of `tagwise.replies`."""

import time
from typing import cast

import orjson
from starlette.responses import Response

from tagwise import records, replies
from tagwise.formats.writers import iso as iso_or_none


def as_json(answer: object) -> Response:
    """The engine's answers are JSON already, so they skip the validation of a response model."""
    return Response(orjson.dumps(answer), media_type="application/json")


def iso(seconds: float) -> str:
    return cast(str, iso_or_none(seconds))


def post(post: records.Post) -> replies.Post:
    return {
        "item": post.item,
        "tags": list(post.tags),
        "timestamp": iso_or_none(post.time),
        "title": post.title,
        "text": post.text,
        "private": post.private,
        "machine_tags": list(post.machine_tags),
    }


def written(written: records.Written) -> replies.Written:
    reply: replies.Written = {"added": written.added, "updated": written.updated, "unchanged": written.unchanged}
    if written.ignored:
        reply |= {"ignored": written.ignored, "ignored_items": written.ignored_items}
    return reply


def merge(merge: records.Merge) -> replies.Merge:
    return {"id": merge.id, "tags": list(merge.tags), "into": merge.into, "created_at": iso(merge.created_at)}


def own_key(key: records.Key, site: str) -> replies.OwnKey:
    until = iso_or_none(key.expires_at)
    return {"id": key.id, "site": site, "scope": key.scope, "user": key.user, "label": key.label, "expires_at": until}


def key(key: records.Key, site: str) -> replies.Key:
    return {**own_key(key, site), "created_at": iso(key.created_at)}


def job(job: records.Job) -> replies.Job:
    return {
        "id": job.id,
        "kind": job.kind,
        "state": job.state,
        "stage": job.stage,
        "progress": job.progress,
        "error": job.error,
        "result": job.result,
        "attempts": job.attempts,
        "created_at": iso(job.created_at),
        "started_at": iso_or_none(job.started_at),
        "finished_at": iso_or_none(job.finished_at),
    }


def model(model: records.ModelInfo) -> replies.Model:
    return {
        "id": model.id,
        "active": model.active,
        "available": model.available,
        "created_at": iso(model.created_at),
        "activated_at": iso(model.activated_at),
        "age_seconds": max(0.0, time.time() - model.created_at),
        "summary": model.summary,
    }
