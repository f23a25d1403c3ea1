// JSON-RPC over a child's stdin and stdout. It is written out here so that the extension needs no build step.

const { spawn } = require("node:child_process");

class Connection {
  /**
   * @param {string[]} command
   * @param {{ cwd?: string, notice(method: string, params: any): void, log(text: string): void, lost(why: string): void }} host
   */
  constructor([program, ...args], host) {
    this.host = host;
    this.serial = 0;
    this.isOpen = true;
    /** @type {Map<number, (result: any) => void>} */
    this.waiting = new Map();
    this.unread = Buffer.alloc(0);
    this.child = spawn(program, args, { cwd: host.cwd });
    this.child.stdout.on("data", (chunk) => this.read(chunk));
    this.child.stderr.on("data", (chunk) => host.log(String(chunk)));
    this.child.stdin.on("error", (error) => host.log(`${error.message}\n`));
    this.child.on("error", (error) => this.lose(error.message));
    this.child.on("close", (code, signal) => this.lose(`it ended with ${signal ?? `code ${code}`}`));
  }

  /**
   * Gives null if the server refuses, or has gone.
   * @param {string} method
   * @param {unknown} params
   * @returns {Promise<any>}
   */
  request(method, params) {
    if (!this.isOpen) return Promise.resolve(null);
    const id = ++this.serial;
    this.send({ id, method, params });
    return new Promise((resolve) => this.waiting.set(id, resolve));
  }

  /**
   * @param {string} method
   * @param {unknown} params
   */
  notify(method, params) {
    if (this.isOpen) this.send({ method, params });
  }

  /** The server ends when its input does. */
  close() {
    this.isOpen = false;
    this.child.stdin.end();
  }

  /** @param {object} message */
  send(message) {
    // Half of a surrogate pair is no text, and the server would refuse the whole message.
    const whole = (/** @type {string} */ _key, /** @type {unknown} */ value) =>
      typeof value === "string" ? Buffer.from(value).toString() : value;
    const text = JSON.stringify({ jsonrpc: "2.0", ...message }, whole);
    this.child.stdin.write(`Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`);
  }

  /** @param {Buffer} chunk */
  read(chunk) {
    this.unread = Buffer.concat([this.unread, chunk]);
    for (;;) {
      const start = this.unread.indexOf("\r\n\r\n") + 4;
      const end = start + Number(/Content-Length: (\d+)/.exec(this.unread.toString("ascii", 0, start))?.[1]);
      if (!(end <= this.unread.length)) return;
      const { id, method, params, result } = JSON.parse(this.unread.toString("utf8", start, end));
      this.unread = this.unread.subarray(end);
      if (method) this.host.notice(method, params);
      this.waiting.get(id)?.(result ?? null);
      this.waiting.delete(id);
    }
  }

  /** @param {string} why */
  lose(why) {
    if (this.isOpen) this.host.lost(why);
    this.isOpen = false;
    for (const resolve of this.waiting.values()) resolve(null);
    this.waiting.clear();
  }
}

module.exports = { Connection };
