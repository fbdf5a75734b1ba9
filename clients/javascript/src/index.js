export { Client } from "./client.js";
export {
  Alarm,
  ApiError,
  FairtableError,
  SecretError,
  UnreadableRecord,
  WebhookError,
} from "./errors.js";
export { verifyWebhook } from "./notices.js";
export { verifyRecord } from "./record/verifying.js";
export { BrowserStore } from "./stores/browser-store.js";
export { MemoryStore } from "./stores/memory-store.js";
