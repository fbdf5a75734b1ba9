// Waiting for the server.

let isConnected = true;

export const isReconnecting = () => !isConnected;

export function noteConnection(latest) {
  isConnected = latest;
  dispatchEvent(new Event("connectionchange"));
}

export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
