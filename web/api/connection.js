// Waiting for the server.

const troubled = new Set();

export const isReconnecting = () => troubled.size > 0;

export function noteConnection(whose, isConnected) {
  if (isConnected) troubled.delete(whose);
  else troubled.add(whose);
  dispatchEvent(new Event("connectionchange"));
}

export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
