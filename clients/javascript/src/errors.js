export class FairtableError extends Error {
  name = "FairtableError";
}

export class ApiError extends FairtableError {
  name = "ApiError";

  /** Takes one of a GraphQL answer's `errors`. */
  constructor({ message, extensions }, options) {
    super(message, options);
    this.code = extensions?.code ?? "INTERNAL";
    this.reason = extensions?.reason ?? this.code;
    this.field = extensions?.field ?? null;
    this.rule = extensions?.rule ?? null;
    this.retryAfter = extensions?.retryAfter ?? null;
  }
}

export class Alarm extends FairtableError {
  name = "Alarm";

  constructor(matchId, { reason, version, message }) {
    super(message);
    Object.assign(this, { matchId, reason, version });
  }
}

export class SecretError extends FairtableError {
  name = "SecretError";

  constructor(reason, message) {
    super(message);
    this.reason = reason;
  }
}

export class UnreadableRecord extends FairtableError {
  name = "UnreadableRecord";
}

export class WebhookError extends FairtableError {
  name = "WebhookError";
}

export const hasCode = (error, ...codes) => error instanceof ApiError && codes.includes(error.code);
