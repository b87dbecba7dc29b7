"""A pretrained sentence encoder, on ONNX Runtime."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path

import numpy as np

from tagwise.core.numeric.arrays import Floats
from tagwise.core.text import passages
from tagwise.core.text.embeddings import Vector, quantised
from tagwise.services.meaning.reference import UNRELATED

MAX_TOKENS = 96


class Encoder:
    """Threads may share one. It takes one text at a time: a quantised model's output depends on the rest of a batch,
    which may be somebody else's, and on a CPU batches are no faster.
    """

    def __init__(self, graph: Path, tokenizer: Path, pooling: Path | None = None) -> None:
        self._run = _runner(graph, tokenizer)
        self._first_token = bool(pooling and json.loads(pooling.read_text()).get("pooling_mode_cls_token"))
        self.identity = _identity(graph, tokenizer, self._first_token)
        """Equal only for encoders whose vectors may be compared."""
        # Some encoders put all texts close together. Unrelated ones show where their centre is, and how close.
        sample = np.array([self._pooled(text) for text in UNRELATED])
        self._centre = sample.mean(0)
        vectors = np.array([quantised(row) for row in sample - self._centre], np.float32)
        self.width: int = vectors.shape[1]
        self.spread = float(np.asarray(np.corrcoef(vectors))[np.triu_indices(len(vectors), 1)].std())
        """The standard deviation of the cosines between unrelated texts."""

    def encode(self, passage: str) -> Vector:
        return quantised(self._pooled(passage) - self._centre)

    def _pooled(self, passage: str) -> Floats:
        states = self._run(passage)
        vector = states if states.ndim == 1 else states[0] if self._first_token else states.sum(0)
        return vector / float(vector @ vector) ** 0.5  # type: ignore[no-any-return]


def _runner(graph: Path, tokenizer: Path) -> Callable[[str], Floats]:
    # They take 25 MB, which a process with no encoder is spared.
    import onnxruntime
    import tokenizers

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = options.enable_cpu_mem_arena = False
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    inputs, output = [each.name for each in session.get_inputs()], [session.get_outputs()[0].name]
    editable = tokenizers.Tokenizer.from_file(str(tokenizer))
    editable.padding, editable.truncation = None, tokenizers.Truncation(max_length=MAX_TOKENS)
    compiled = editable.compile()
    ones, zeros = np.ones((1, MAX_TOKENS), np.int64), np.zeros((1, MAX_TOKENS), np.int64)

    def run(passage: str) -> Floats:
        ids = np.array([compiled.encode(passage).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": ones[:, : ids.size], "token_type_ids": zeros[:, : ids.size]}
        return session.run(output, {name: given[name] for name in inputs})[0][0]  # type: ignore[no-any-return]

    return run


def _identity(graph: Path, tokenizer: Path, first_token: bool) -> int:
    digest = hashlib.sha256(repr((passages.VERSION, MAX_TOKENS, first_token, UNRELATED)).encode())
    for path in graph, tokenizer:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return int.from_bytes(digest.digest()[:8]) >> 1
