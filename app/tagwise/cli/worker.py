import logging
import signal
import threading


def worker() -> None:
    """Run queued training and imports, and retrain when enough has changed."""
    from tagwise.services.jobs.worker import work
    from tagwise.services.opening import open_installation
    from tagwise.settings import load_settings

    settings = load_settings()
    open_installation(settings).close()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        # From another thread, since the handler may interrupt this one while it holds the event's lock.
        signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
    logging.getLogger(__name__).info("Waiting for jobs.")
    work(settings, stop)
