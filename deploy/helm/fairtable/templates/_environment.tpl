{{/* Takes (list variable secret key). */}}
{{- define "fairtable.secretEnv" -}}
- name: {{ index . 0 }}
  valueFrom:
    secretKeyRef:
      name: {{ index . 1 | quote }}
      key: {{ index . 2 | quote }}
{{- end }}

{{- define "fairtable.postgresEnv" -}}
{{- if .Values.postgres.existingSecret -}}
{{ include "fairtable.secretEnv" (list "FAIRTABLE_DATABASE_URL" .Values.postgres.existingSecret .Values.postgres.key) }}
{{- else -}}
{{ include "fairtable.secretEnv" (list "POSTGRES_PASSWORD" (include "fairtable.trialSecret" .) "postgres-password") }}
- name: FAIRTABLE_DATABASE_URL
  value: postgresql://fairtable:$(POSTGRES_PASSWORD)@{{ include "fairtable.name" . }}-postgres:5432/fairtable
{{- end -}}
{{- end }}

{{- define "fairtable.redisEnv" -}}
{{- if .Values.redis.existingSecret -}}
{{ include "fairtable.secretEnv" (list "FAIRTABLE_REDIS_URL" .Values.redis.existingSecret .Values.redis.key) }}
{{- else -}}
{{ include "fairtable.secretEnv" (list "REDIS_PASSWORD" (include "fairtable.trialSecret" .) "redis-password") }}
- name: FAIRTABLE_REDIS_URL
  value: redis://:$(REDIS_PASSWORD)@{{ include "fairtable.name" . }}-redis:6379/0
{{- end -}}
{{- end }}

{{- define "fairtable.logEnv" -}}
- name: FAIRTABLE_LOG_FORMAT
  value: {{ .Values.settings.logFormat }}
- name: FAIRTABLE_LOG_LEVEL
  value: {{ .Values.settings.logLevel }}
{{- end }}

{{/*
As many connections as fit in the API's memory limit, so that a full pod refuses clients and isn't
killed: 80 KiB each, after 256 MiB for the process. docs/performance.md has what was measured.
*/}}
{{- define "fairtable.connectionsEnv" -}}
{{- with (.Values.api.resources.limits).memory }}
{{- $units := dict "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "Ki" 1024 "Mi" 1048576 "Gi" 1073741824 "Ti" 1099511627776 }}
{{- $unit := regexFind "[a-zA-Z]*$" (toString .) }}
{{- $bytes := mulf (trimSuffix $unit (toString .)) (get $units $unit | default 1) | int64 }}
- name: FAIRTABLE_MAX_CONNECTIONS
  value: {{ div (sub $bytes 268435456) 81920 | max 500 | quote }}
{{- end }}
{{- end }}

{{/* Every setting but the stores' addresses and the webhooks. */}}
{{- define "fairtable.settingsEnv" -}}
{{- $settings := .Values.settings -}}
{{ include "fairtable.logEnv" . }}
{{- range $name, $value := dict
  "SIGNING_KEY_FILE" "/etc/fairtable/key/signing-key.pem"
  "EDITIONS_DIR" (empty $settings.editionsConfigMap | ternary "" "/etc/fairtable/editions")
  "AUTO_MIGRATE" "off"
  "METRICS_PORT" "9090"
  "DRAIN_SECONDS" ($settings.drainSeconds | int | toString)
  "GUESTS" (get (dict "true" "on" "false" "off") (toString $settings.guests))
  "RENAMING" (eq (toString $settings.renaming) "false" | ternary "off" "")
  "PLAYER_MATCHES" $settings.playerMatches
  "WORDS" $settings.words
  "RATED_MATCHES" $settings.ratedMatches
  "WEB" ($settings.web | ternary "on" "off")
  "CORS_ORIGINS" (join "," $settings.corsOrigins)
  "TRUSTED_PROXIES" (join "," $settings.trustedProxies)
  "OIDC_ISSUER" $settings.oidc.issuer
  "OIDC_AUDIENCE" $settings.oidc.audience
  "OIDC_JWKS_URL" $settings.oidc.jwksUrl
  "OIDC_ROLES_CLAIM" $settings.oidc.rolesClaim
  "OIDC_NAME_CLAIM" $settings.oidc.nameClaim
  "OIDC_SERVICE_ROLE" $settings.oidc.serviceRole
  "OIDC_GROUPS_CLAIM" $settings.oidc.groupsClaim
  "OIDC_CLIENT_ID" $settings.oidc.clientId
  "OIDC_SCOPE" $settings.oidc.scope
  "OIDC_TOKEN_URL" $settings.oidc.tokenUrl
}}
{{- if $value }}
- name: FAIRTABLE_{{ $name }}
  value: {{ $value | quote }}
{{- end }}
{{- end }}
{{- end }}

{{/* Our own variables for one component. Takes (list $ component). */}}
{{- define "fairtable.ownEnv" -}}
{{- $ := first . }}
{{- $component := last . }}
{{ include "fairtable.postgresEnv" $ }}
{{- if or (ne $component "migration") $.Values.redis.existingSecret }}
{{ include "fairtable.redisEnv" $ }}
{{- end }}
{{ include "fairtable.settingsEnv" $ }}
{{- if eq $component "api" }}
{{ include "fairtable.connectionsEnv" $ }}
{{- end }}
{{- /* The workers send webhooks, and the migration checks their settings. */}}
{{- if and ($.Values.webhooks).endpoints (has $component (list "worker" "migration")) }}
{{ include "fairtable.secretEnv" (list "FAIRTABLE_WEBHOOKS" (printf "%s-%s-webhooks" (include "fairtable.name" $) $component) "endpoints") }}
{{ include "fairtable.secretEnv" (list "FAIRTABLE_WEBHOOK_SECRETS" $.Values.webhooks.existingSecret $.Values.webhooks.key) }}
{{- end }}
{{- end }}

{{/* The same, with `extraEnv`, whose variables replace ours. Takes (list $ component). */}}
{{- define "fairtable.env" -}}
{{- $extra := (first .).Values.extraEnv | default list }}
{{- $replaced := dict }}
{{- range $extra }}
{{- $_ := set $replaced .name true }}
{{- end }}
{{- $kept := list }}
{{- range include "fairtable.ownEnv" . | fromYamlArray }}
{{- if not (hasKey $replaced .name) }}
{{- $kept = append $kept . }}
{{- end }}
{{- end -}}
env:
  {{- concat $kept $extra | toYaml | nindent 2 }}
{{- end }}
