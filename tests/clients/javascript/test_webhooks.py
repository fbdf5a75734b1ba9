"""`verifyWebhook`, on what the Standard Webhooks library signs."""

import json
from datetime import UTC, datetime, timedelta

from standardwebhooks import Webhook

from tests.clients.javascript.package import run_script
from tests.harness.receiver import new_secret

VERIFY_EACH = """
import { WebhookError, verifyWebhook } from "fairtable-client";

function outcome([body, headers, secret]) {
  try {
    verifyWebhook(Buffer.from(body), new Headers(headers), secret);
    return verifyWebhook(body, headers, secret).reference;
  } catch (error) {
    if (error instanceof WebhookError) return "refused";
    throw error;
  }
}
console.log(JSON.stringify(JSON.parse(process.argv[2]).map(outcome)));
"""
BODY = '{"type": "MATCH_FINISHED", "data": {"reference": "Zoë’s final"}}'


def headers(*secrets, minutes_ago=0):
    at = datetime.now(UTC) - timedelta(minutes=minutes_ago)
    signatures = " ".join(Webhook(secret).sign("n1", at, BODY) for secret in secrets)
    timestamp = str(int(at.timestamp()))
    return {"Webhook-Id": "n1", "Webhook-Timestamp": timestamp, "Webhook-Signature": signatures}


def test_only_a_fresh_and_unaltered_webhook_under_one_of_the_secrets_gives_its_notice():
    old, new = new_secret(), new_secret()
    sound = [
        (BODY, headers(new), new),
        (BODY, headers(old, new), new),
        (BODY, headers(new), [old, new]),
    ]
    unsound = [
        (BODY, headers(old), new),
        (BODY + " ", headers(new), new),
        (BODY, headers(new) | {"Webhook-Id": "n2"}, new),
        (BODY, headers(new, minutes_ago=6), new),
        (BODY, headers(new, minutes_ago=-10), new),
        (BODY, {}, new),
    ]
    ran = run_script(VERIFY_EACH, json.dumps(sound + unsound))
    assert json.loads(ran.stdout) == ["Zoë’s final"] * 3 + ["refused"] * 6, ran.stderr
