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

{{/* The workers send webhooks and the migration checks their settings. The API gets neither. */}}
{{- define "fairtable.webhookEnv" -}}
- name: FAIRTABLE_WEBHOOKS
  value: {{ toJson .endpoints | quote }}
{{ include "fairtable.secretEnv" (list "FAIRTABLE_WEBHOOK_SECRETS" .existingSecret .key) }}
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
  "GUESTS" ($settings.guests | ternary "on" "off")
  "RENAMING" (eq (toString $settings.renaming) "false" | ternary "off" "")
  "PLAYER_MATCHES" $settings.playerMatches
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
{{- with .Values.extraEnv }}
{{ toYaml . }}
{{- end }}
{{- end }}
