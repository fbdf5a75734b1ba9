"""The alert rules and the dashboard's queries, under Prometheus's own promtool."""

import json
import re

import pytest
import yaml

from tests.deploy.chart import EVERYTHING, ROOT, rendered, run
from tests.stores.debian import debian_program

# An hour, a sample a minute, in promtool's notation: `a+bxn` starts at a and adds b, n times.
HEALTHY = {
    'up{component="api"}': "1x60",
    'up{component="worker"}': "1x60",
    'fairtable_store_up{store="postgres"}': "1x60",
    'fairtable_store_up{store="redis"}': "1x60",
    'fairtable_store_writable{store="postgres"}': "1x60",
    "fairtable_index_lag_seconds{}": "0.2x60",
    "fairtable_damaged_streams{}": "0x60",
    "fairtable_matches_set_aside{}": "0x60",
    "fairtable_audits_failed_total{}": "0x60",
    "fairtable_history_changed_total{}": "0x60",
    "fairtable_log_rewound{}": "0x60",
    "fairtable_projection_lag_seconds{}": "0.2x60",
    'fairtable_command_seconds_bucket{le="0.1"}': "0+600x60",
    'fairtable_command_seconds_bucket{le="1.0"}': "0+600x60",
    'fairtable_command_seconds_bucket{le="+Inf"}': "0+600x60",
    "fairtable_command_seconds_count{}": "0+600x60",
    "fairtable_conflicts_total{}": "0+60x60",
    'fairtable_refusals_total{code="ILLEGAL_MOVE"}': "0+600x60",
}

TROUBLES = [
    (None, {}),
    (None, {'fairtable_store_up{store="postgres"}': "1x58 0 1"}),
    ("ApiDown", {'up{component="api"}': "1x30 0x29"}),
    ("WorkerDown", {'up{component="worker"}': "1x30 stale"}),
    (
        "PostgresUnreachable",
        {f'fairtable_store_{fact}{{store="postgres"}}': "1x30 0x29" for fact in ("up", "writable")},
    ),
    ("PostgresNotWritable", {'fairtable_store_writable{store="postgres"}': "1x30 0x29"}),
    ("MatchesSetAside", {"fairtable_matches_set_aside{}": "0x30 1x29"}),
    ("IndexLag", {"fairtable_index_lag_seconds{}": "0+60x60"}),
    ("DamagedStreams", {"fairtable_damaged_streams{}": "0x30 1x29"}),
    ("RedisUnreachable", {'fairtable_store_up{store="redis"}': "1x30 0x29"}),
    ("AuditFailed", {"fairtable_audits_failed_total{}": "0x30 1x29"}),
    ("AuditFailed", {"fairtable_audits_failed_total{}": "_x30 1x30"}),
    ("HistoryChanged", {"fairtable_history_changed_total{}": "0x30 1x29"}),
    ("HistoryChanged", {"fairtable_history_changed_total{}": "_x30 1x30"}),
    ("HistoryChanged", {"fairtable_log_rewound{}": "1x60"}),
    ("ProjectionLag", {"fairtable_projection_lag_seconds{}": "0+60x60"}),
    ("SlowCommands", {'fairtable_command_seconds_bucket{le="0.1"}': "0+500x60"}),
    ("ServerErrors", {'fairtable_refusals_total{code="INTERNAL"}': "0+6x60"}),
    (None, {'fairtable_webhook_delay_seconds{webhook="push"}': "0x50 0+60x9"}),
    ("WebhookBehind", {'fairtable_webhook_delay_seconds{webhook="push"}': "0+60x60"}),
    ("WebhookSetAside", {'fairtable_webhook_set_aside{webhook="push"}': "0x30 1x29"}),
    ("ManyConflicts", {"fairtable_conflicts_total{}": "0+900x60"}),
]


@pytest.fixture(scope="module")
def rules():
    return rendered(*EVERYTHING)["PrometheusRule/fairtable"]["spec"]


def promtool(*arguments):
    return run(debian_program("usr/bin/promtool", "prometheus"), *arguments)


def names(rules):
    return [rule["alert"] for rule in rules["groups"][0]["rules"]]


def case(alert, trouble):
    series = [
        {"series": name.replace("{", '{namespace="games",job="fairtable",'), "values": values}
        for name, values in (HEALTHY | trouble).items()
    ]
    firing = [{"labels": f'{{alertname="Fairtable{alert}"}}', "value": 1}] if alert else []
    query = 'count by (alertname) (ALERTS{alertstate="firing"})'
    check = {"expr": query, "eval_time": "60m", "exp_samples": firing}
    return {"interval": "1m", "input_series": series, "promql_expr_test": [check]}


def test_each_trouble_fires_its_own_alert_and_no_other(rules, tmp_path):
    assert {f"Fairtable{alert}" for alert, _ in TROUBLES if alert} == set(names(rules))
    (tmp_path / "rules.yaml").write_text(yaml.safe_dump(rules))
    cases = {"rule_files": ["rules.yaml"], "tests": [case(*trouble) for trouble in TROUBLES]}
    (tmp_path / "cases.yaml").write_text(yaml.safe_dump(cases))
    assert "SUCCESS" in promtool("test", "rules", tmp_path / "cases.yaml")


def test_the_docs_say_what_to_do_for_each_alert(rules):
    page = (ROOT / "docs" / "alerts.md").read_text()
    assert re.findall(r"^## (Fairtable\w+)$", page, re.MULTILINE) == names(rules)


def test_an_alert_can_be_left_out(rules):
    fewer = rendered(*EVERYTHING, "--set=monitoring.alerts.disabled={FairtableSlowCommands}")
    left_out = set(names(rules)) - set(names(fewer["PrometheusRule/fairtable"]["spec"]))
    assert left_out == {"FairtableSlowCommands"}


def test_every_query_of_the_dashboard_is_valid_promql(tmp_path):
    dashboard = json.loads(
        rendered(*EVERYTHING)["ConfigMap/fairtable-dashboard"]["data"]["fairtable.json"]
    )
    queries = [target["expr"] for panel in dashboard["panels"] for target in panel["targets"]]
    rules = [
        {"record": f"query_{number}", "expr": re.sub(r"\$__\w+", "5m", query)}
        for number, query in enumerate(queries)
    ]
    path = tmp_path / "rules.yaml"
    path.write_text(yaml.safe_dump({"groups": [{"name": "dashboard", "rules": rules}]}))
    assert f"SUCCESS: {len(queries)} rules found" in promtool("check", "rules", path)
