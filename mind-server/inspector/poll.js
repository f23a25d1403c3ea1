// Asks again and again, and never twice at once, so that a slow server or page gets no backlog.

/** A hidden page still asks now and then, or the server would stop watching its agent and let its world go. */
const HIDDEN_MS = 5000;

export class Poll {
  #timer = 0;
  #busy = false;
  #again = false;

  /** @param {() => Promise<void>} work @param {number} restMs Between the end of one round and the next. */
  constructor(work, restMs) {
    this.work = work;
    this.restMs = restMs;
    document.addEventListener("visibilitychange", () => this.now());
  }

  /** Starts a round at once, or as soon as this one has ended. */
  async now() {
    this.#again = this.#busy;
    if (this.#busy) return;
    clearTimeout(this.#timer);
    this.#busy = true;
    try {
      await this.work();
    } finally {
      this.#busy = false;
      const rest = document.hidden ? HIDDEN_MS : this.restMs;
      this.#timer = setTimeout(() => this.now(), this.#again ? 0 : rest);
    }
  }
}
