{{/* What every pod of the chart has. Takes (list $ ids), where ids join the security context. */}}
{{- define "fairtable.pod" -}}
{{- $ := first . -}}
automountServiceAccountToken: false
{{- /* They would fill the settings' own prefix with FAIRTABLE_PORT and the like. */}}
enableServiceLinks: false
securityContext:
  {{- $restricted := dict "runAsNonRoot" true "seccompProfile" (dict "type" "RuntimeDefault") }}
  {{- $ids := last . }}
  {{- if $.Values.platformAssignsUserIds }}
  {{- $ids = omit $ids "runAsUser" "runAsGroup" "fsGroup" }}
  {{- end }}
  {{- toYaml (merge dict $ids $restricted) | nindent 2 }}
{{- range list "serviceAccountName" "priorityClassName" "imagePullSecrets" "nodeSelector" "tolerations" "affinity" }}
{{- if get $.Values . }}
{{ pick $.Values . | toYaml }}
{{- end }}
{{- end }}
{{- end }}

{{- define "fairtable.containerSecurity" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
{{- end }}

{{/* What every container of Fairtable's own image has. */}}
{{- define "fairtable.container" -}}
image: {{ include "fairtable.image" . | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
command: [fairtable]
terminationMessagePolicy: FallbackToLogsOnError
{{ include "fairtable.containerSecurity" . }}
{{- end }}

{{- define "fairtable.migrationContainer" -}}
- name: migrate
  {{- include "fairtable.container" . | nindent 2 }}
  args: [migrate, --wait, {{ .Values.migration.waitSeconds | int | quote }}{{ if .Values.migration.finish }}, --finish{{ end }}]
  env:
    {{- include "fairtable.postgresEnv" . | nindent 4 }}
    {{- include "fairtable.logEnv" . | nindent 4 }}
  resources:
    {{- toYaml .Values.migration.resources | nindent 4 }}
  {{- with .Values.extraVolumeMounts }}
  volumeMounts:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
