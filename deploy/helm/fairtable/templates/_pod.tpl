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

{{/* It gets the service's settings, so that a mistake in them stops an upgrade before it migrates. */}}
{{- define "fairtable.migrationContainer" -}}
- name: migrate
  {{- include "fairtable.container" . | nindent 2 }}
  args: [migrate, --wait, {{ .Values.migration.waitSeconds | int | quote }}]
  {{- include "fairtable.env" (list . "migration") | nindent 2 }}
  resources:
    {{- toYaml .Values.migration.resources | nindent 4 }}
  {{- include "fairtable.volumeMounts" . | nindent 2 }}
{{- end }}

{{- define "fairtable.volumeMounts" -}}
volumeMounts:
  - {name: tmp, mountPath: /tmp}
  - {name: signing-key, mountPath: /etc/fairtable/key, readOnly: true}
  {{- if $.Values.settings.editionsConfigMap }}
  - {name: editions, mountPath: /etc/fairtable/editions, readOnly: true}
  {{- end }}
  {{- with $.Values.extraVolumeMounts }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}

{{- define "fairtable.volumes" -}}
volumes:
  - name: tmp
    emptyDir: {sizeLimit: 64Mi}
  - name: signing-key
    secret:
      {{- with $.Values.signingKey }}
      secretName: {{ .existingSecret | default (include "fairtable.trialSecret" $) | quote }}
      defaultMode: 288 # 0440
      items:
        - key: {{ empty .existingSecret | ternary "signing-key.pem" .key | quote }}
          path: signing-key.pem
      {{- end }}
  {{- with $.Values.settings.editionsConfigMap }}
  - name: editions
    configMap:
      name: {{ quote . }}
  {{- end }}
  {{- with $.Values.extraVolumes }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}
