{{- if .Values.postgres.existingSecret }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "fairtable.metadata" (list . "migration" "-migration") | nindent 2 }}
  annotations:
    # Not before a rollback, since no migration is ever undone.
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  template:
    metadata:
      labels:
        {{- merge (include "fairtable.labels" (list . "migration") | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "fairtable.pod" (list . .Values.podSecurityContext) | nindent 6 }}
      restartPolicy: Never
      containers:
        {{- include "fairtable.migrationContainer" . | nindent 8 }}
      {{- include "fairtable.volumes" . | nindent 6 }}
{{- end }}
