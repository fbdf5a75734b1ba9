// Node 20 has no WebSocket of its own.

import NodeSocket from "ws";

export class WebSocket extends NodeSocket {
  constructor(...parameters) {
    super(...parameters);
    // graphql-ws stops listening to a socket that it gives up, and an unheard error ends the process.
    this.on("error", () => {});
  }

  /** Closes without waiting for the peer, whose silence would keep the process alive. */
  close(...parameters) {
    super.close(...parameters);
    setTimeout(() => this.terminate(), 1000).unref();
  }
}
