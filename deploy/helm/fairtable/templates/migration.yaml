{{- if and .Values.postgres.existingSecret (not .Values.stopped) }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "fairtable.metadata" (list . "migration" "-migration") | nindent 2 }}
  # Not before a rollback, since no migration is ever undone.
  {{- include "fairtable.hook" (list "pre-install,pre-upgrade" 0) | nindent 2 }}
spec:
  # It waits for Postgres itself, and any other failure would only happen again.
  backoffLimit: 0
  ttlSecondsAfterFinished: 86400
  template:
    metadata:
      {{- include "fairtable.podMetadata" (list . "migration") | nindent 6 }}
    spec:
      {{- include "fairtable.pod" (list . .Values.podSecurityContext) | nindent 6 }}
      restartPolicy: Never
      containers:
        {{- include "fairtable.migrationContainer" . | nindent 8 }}
      {{- include "fairtable.volumes" . | nindent 6 }}
{{- end }}
