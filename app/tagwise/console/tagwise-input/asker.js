// Asks one question at a time. A new question drops the one before, so a late reply is never shown.

const PATIENCE_MS = 8000;

export class Asker {
  #timer;
  #current;

  /** `request()` gives `{url, headers, body}`, or null when there is nothing to ask. */
  constructor(request, onAnswer, onProblem) {
    Object.assign(this, { request, onAnswer, onProblem });
  }

  ask(delay) {
    this.cancel();
    this.#timer = setTimeout(() => this.#send(), delay);
  }

  cancel() {
    clearTimeout(this.#timer);
    this.#current?.abort();
  }

  async #send() {
    const request = this.request();
    if (!request) return;
    const { signal } = (this.#current = new AbortController());
    let status = 0;
    let reply;
    try {
      const response = await fetch(request.url, {
        method: "POST",
        headers: { "Content-Type": "application/json", ...request.headers },
        body: JSON.stringify(request.body),
        signal: AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MS)]),
      });
      status = response.status;
      reply = await response.json();
    } catch {
      // No reply, or a proxy's error page: both are reported below.
    }
    if (signal.aborted) return;
    if (status === 200 && Array.isArray(reply?.tags)) this.onAnswer(reply);
    else this.onProblem({ status, message: reply?.detail ?? "The service did not answer." });
  }
}
