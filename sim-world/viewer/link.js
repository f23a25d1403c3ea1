// The socket to the world, which dials again for as long as the page is open.

/** @import {Control, Update} from "./types.js" */

const RETRY_MILLISECONDS = 700;

export class Link {
  /** @type {WebSocket | undefined} */
  #socket;

  /**
   * @param {(update: Update) => void} onUpdate
   * @param {() => void} onLost
   */
  constructor(onUpdate, onLost) {
    const address = new URL("socket", location.href);
    address.protocol = location.protocol.replace("http", "ws");
    const dial = () => {
      this.#socket = new WebSocket(address);
      this.#socket.onmessage = (message) => onUpdate(JSON.parse(message.data));
      this.#socket.onclose = () => {
        onLost();
        setTimeout(dial, RETRY_MILLISECONDS);
      };
    };
    dial();
  }

  /**
   * A control is dropped while there is no world: the next one may be another.
   * @param {Control} control
   */
  send(control) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(control));
  }
}
