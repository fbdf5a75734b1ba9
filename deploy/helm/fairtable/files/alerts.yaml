# Prometheus alert rules. The chart puts its own namespace and job where the selectors say so.
# docs/alerts.md says what to do about each.
- alert: FairtableApiDown
  expr: absent(up{RELEASE, component="api"} == 1)
  for: 2m
  labels: {severity: critical}
  annotations:
    summary: No API pod answers, so nobody can play.

- alert: FairtableWorkerDown
  expr: absent(up{RELEASE, component="worker"} == 1)
  for: 5m
  labels: {severity: critical}
  annotations:
    summary: No worker answers, so bots and timers have stopped and lists are going stale.

- alert: FairtablePostgresUnreachable
  expr: min by (namespace, job) (fairtable_store_up{RELEASE, store="postgres"}) == 0
  for: 1m
  labels: {severity: critical}
  annotations:
    summary: A pod can't reach Postgres, and accepts no moves.

- alert: FairtablePostgresNotWritable
  expr: >-
    min by (namespace, job) (fairtable_store_writable{RELEASE, store="postgres"}) == 0
    unless min by (namespace, job) (fairtable_store_up{RELEASE, store="postgres"}) == 0
  for: 1m
  labels: {severity: critical}
  annotations:
    summary: Postgres answers queries but takes no commits, so nobody can move.

- alert: FairtableRedisUnreachable
  expr: min by (namespace, job) (fairtable_store_up{RELEASE, store="redis"}) == 0
  for: 5m
  labels: {severity: warning}
  annotations:
    summary: A pod can't reach Redis. Play goes on from the log, but lists are unavailable.

# In these two, the second half catches a pod that counted before it was first scraped.
- alert: FairtableAuditFailed
  expr: >-
    sum by (namespace, job) (
    increase(fairtable_audits_failed_total{RELEASE}[1h]) > 0
    or (fairtable_audits_failed_total{RELEASE} > 0 unless last_over_time(fairtable_audits_failed_total{RELEASE}[1d] offset 1h))
    )
  labels: {severity: critical}
  annotations:
    summary: A match failed its audit, so its stored history is not what the rules and the chain say.

- alert: FairtableHistoryChanged
  expr: >-
    sum by (namespace, job) (
    fairtable_log_rewound{RELEASE} > 0
    or increase(fairtable_history_changed_total{RELEASE}[1h]) > 0
    or (fairtable_history_changed_total{RELEASE} > 0 unless last_over_time(fairtable_history_changed_total{RELEASE}[1d] offset 1h))
    )
  labels: {severity: critical}
  annotations:
    summary: The log no longer holds entries that were served, as after a restore or a lossy failover.

- alert: FairtableProjectionLag
  expr: max by (namespace, job) (fairtable_projection_lag_seconds{RELEASE}) > 30
  for: 5m
  labels: {severity: warning}
  annotations:
    summary: The follower is {{ $value | humanizeDuration }} behind the log.

- alert: FairtableIndexLag
  expr: max by (namespace, job) (fairtable_index_lag_seconds{RELEASE}) > 30
  for: 5m
  labels: {severity: warning}
  annotations:
    summary: The index is {{ $value | humanizeDuration }} behind the log.

- alert: FairtableDamagedStreams
  expr: max by (namespace, job) (fairtable_damaged_streams{RELEASE}) > 0
  labels: {severity: warning}
  annotations:
    summary: "Streams of the log that can't be read, and are set aside: {{ $value }}."

- alert: FairtableMatchesSetAside
  expr: max by (namespace, job) (fairtable_matches_set_aside{RELEASE}) > 0
  labels: {severity: warning}
  annotations:
    summary: "Matches that wait for an operator, since a plug-in's rules hung: {{ $value }}."

- alert: FairtableSlowCommands
  expr: >-
    histogram_quantile(0.99, sum by (namespace, job, le) (rate(fairtable_command_seconds_bucket{RELEASE}[5m]))) > 0.5
  for: 10m
  labels: {severity: warning}
  annotations:
    summary: One command in a hundred takes {{ $value | humanizeDuration }} or more.

- alert: FairtableServerErrors
  expr: >-
    sum by (namespace, job, code) (rate(fairtable_refusals_total{RELEASE, code=~"INTERNAL|UNAVAILABLE"}[5m])) > 0.05
  for: 10m
  labels: {severity: warning}
  annotations:
    summary: Clients keep getting {{ $labels.code }}.

- alert: FairtableManyConflicts
  expr: >-
    sum by (namespace, job) (rate(fairtable_conflicts_total{RELEASE}[5m]))
    > 1 + sum by (namespace, job) (rate(fairtable_command_seconds_count{RELEASE}[5m]))
  for: 15m
  labels: {severity: warning}
  annotations:
    summary: Commands lose more than one race each, on average, before they commit.

- alert: FairtableWebhookBehind
  expr: max by (namespace, job, webhook) (fairtable_webhook_delay_seconds{RELEASE}) > 600
  for: 5m
  labels: {severity: warning}
  annotations:
    summary: A webhook endpoint has not taken a notice that is over ten minutes old.

- alert: FairtableWebhookSetAside
  expr: max by (namespace, job, webhook) (fairtable_webhook_set_aside{RELEASE}) > 0
  for: 5m
  labels: {severity: warning}
  annotations:
    summary: Notices that a webhook endpoint never took are no longer being sent.
