"""FastAPI with nothing behind its prediction route but the encoder."""

import sys

import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel

from tagwise.services.meaning.finding import open_encoder


class Prediction(BaseModel):
    title: str


def main(name: str, port: str) -> None:
    app, encoder = FastAPI(), open_encoder(name)

    # On the event loop, which no real server could afford, and which is the fastest on one core.
    @app.post("/users/{user}/tags/predict")
    async def predict(user: str, body: Prediction) -> int:
        return len(encoder.encode(body.title))

    @app.get("/health/ready")
    async def ready() -> None:
        return None

    uvicorn.run(app, host="127.0.0.1", port=int(port), log_level="warning")


if __name__ == "__main__":
    main(*sys.argv[1:])
