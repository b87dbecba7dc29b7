"""Finding the encoder that the settings name, once for each process: in a folder, the local cache or the hub."""

import logging
import threading
import time
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Literal, Self

from tagwise.services.meaning.encoder import Encoder

OFF = "none"
GRAPHS = ("onnx/model_quantized.onnx", "onnx/model_quint8_avx2.onnx", "onnx/model.onnx", "model.onnx")
"""Where a model may keep its graph. The 8-bit ones are several times faster."""
TOKENIZER, POOLING = "tokenizer.json", "1_Pooling/config.json"
RETRY_SECONDS = 600
_NEEDS = f"{{}} needs {TOKENIZER} and one of {', '.join(GRAPHS)}."

EncoderState = Literal["ready", "loading", "unavailable", "off"]
_log = logging.getLogger(__name__)


class Search:
    """One try at getting an encoder, in a thread, since a hub that cannot be reached may take long to say so."""

    def __init__(self, name: str) -> None:
        self.name, self.started = name, time.monotonic()
        self.error: str | None = None
        self.result: Future[Encoder | None] = Future()
        self.result.set_running_or_notify_cancel()
        if name.lower() == OFF:
            self.result.set_result(None)
        else:
            threading.Thread(target=self._run, name="tagwise-encoder", daemon=True).start()

    @property
    def encoder(self) -> Encoder | None:
        return self.result.result() if self.result.done() else None

    @property
    def state(self) -> EncoderState:
        if not self.result.done():
            return "loading"
        return "ready" if self.encoder else "unavailable" if self.error else "off"

    def wait(self, patience: float | None = None) -> Self:
        if not wait([self.result], patience).done:
            _log.warning("The encoder %s has not arrived, so words alone are used for now.", self.name)
        return self

    def _run(self) -> None:
        try:
            self.result.set_result(open_encoder(self.name))
        except Exception as error:
            self.error = " ".join(str(error).split())[:300] or type(error).__name__
            _log.warning("The encoder %s is unavailable, so answers come from words alone: %s", self.name, self.error)
            self.result.set_result(None)


_searches: dict[str, Search] = {}
_lock = threading.Lock()


def search_for(name: str) -> Search:
    """The process's search for an encoder, which begins at the first call, and again a while after it failed."""
    with _lock:
        search = _searches.get(name)
        if search is None or (search.error and time.monotonic() > search.started + RETRY_SECONDS):
            search = _searches[name] = Search(name)
        return search


def find_encoder(name: str, patience: float = 600) -> Encoder | None:
    """Wait for the encoder. It is None if it is off or cannot be had, which the log then explains."""
    return search_for(name).wait(patience).encoder


def release_encoder(name: str) -> None:
    """Let a loaded encoder go once nothing else holds it. The next search loads it again from the disk."""
    with _lock:
        if name in _searches and _searches[name].encoder:
            del _searches[name]


def open_encoder(name: str) -> Encoder:
    """Load an encoder, downloading it first if need be, or raise."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        if name.startswith((".", "~")) or folder.is_absolute():
            raise FileNotFoundError(f"There is no folder {name}.")
        # Once it is here the hub is never asked again, so a model cannot change under a running site.
        folder = _cached(name) or _download(name)
    if (graph := _graph_in(folder)) is None:
        raise FileNotFoundError(_NEEDS.format(name))
    return Encoder(graph, folder / TOKENIZER, folder / POOLING if (folder / POOLING).is_file() else None)


def _graph_in(folder: Path) -> Path | None:
    graphs = (folder / graph for graph in GRAPHS if (folder / graph).is_file())
    return next(graphs, None) if (folder / TOKENIZER).is_file() else None


def _cached(name: str) -> Path | None:
    """A model's folder in the hub's cache. It is found by the cache's layout, since the hub's client takes 12 MB."""
    from huggingface_hub.constants import HF_HUB_CACHE

    model = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    main = model / "refs" / "main"
    folder = model / "snapshots" / main.read_text() if main.is_file() else None
    return folder if folder and _graph_in(folder) else None


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download, list_repo_files

    _log.info("Downloading the encoder %s.", name)
    offered = list_repo_files(name)
    graph = next((graph for graph in GRAPHS if graph in offered), None)
    if graph is None or TOKENIZER not in offered:
        raise FileNotFoundError(_NEEDS.format(name))
    folder = Path(hf_hub_download(name, TOKENIZER)).parent
    # The graph comes last, since its presence says that the download is whole.
    for file in (POOLING, graph) if POOLING in offered else (graph,):
        hf_hub_download(name, file)
    return folder
