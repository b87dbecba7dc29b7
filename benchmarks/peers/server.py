"""FastAPI with an empty prediction route, and with `implicit`'s ALS behind the recommendation route."""

import sys
from datetime import datetime
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from implicit.cpu.als import AlternatingLeastSquares
from pydantic import BaseModel

from benchmarks.datasets import DataSet
from tagwise.core.items.queries import ItemAnswer
from tagwise.core.tags.queries import TagAnswer


class Prediction(BaseModel):
    item: str | None = None
    title: str | None = None
    text: str | None = None
    tags: list[str] = []
    n: int = 5
    at: datetime | None = None
    strategy: str = "blend"


def build_app(data: DataSet) -> FastAPI:
    app = FastAPI()
    model = AlternatingLeastSquares.load(data.folder / "als.npz")
    model.num_threads = 1
    user_items, items, titles = data.corpus.user_items, data.names["items"], data.names["titles"]
    users = {name: number for number, name in enumerate(data.names["users"])}
    reason = {"kind": "peer", "text": "People like you chose this"}
    tags = [{"tag": f"tag {number}", "score": 0.5, "reason": reason} for number in range(5)]

    # Both are async and declare their response, which is the fastest way to write a FastAPI route.
    @app.post("/users/{user}/tags/predict")
    async def predict(user: str, body: Prediction) -> TagAnswer:
        return {"tags": tags, "granularity": "canonical", "model": 1}

    @app.get("/users/{user}/recommendations")
    async def recommend(user: str, n: int = 70) -> ItemAnswer:
        found, scores = model.recommend(users[user], user_items[users[user]], N=n, recalculate_user=True)
        answer = [
            {"item": items[item], "title": titles[item], "score": score, "reason": reason}
            for item, score in zip(found.tolist(), scores.tolist(), strict=True)
        ]
        return {"items": answer, "granularity": "canonical", "model": 1}

    @app.get("/health/ready")
    async def ready() -> None:
        return None

    return app


def main(source: str, folder: str, port: str) -> None:
    uvicorn.run(build_app(DataSet(Path(source), Path(folder))), host="127.0.0.1", port=int(port), log_level="warning")


if __name__ == "__main__":
    main(*sys.argv[1:])
