// What the server's page gets: the package, and the readers behind its check of dropped files.

export * from "../src/index.js";
export { readRecord } from "../src/record/reading.js";
export { readText } from "../src/record/strict-json.js";
