{{- /* An idle pod for `kubectl exec`, which needs neither store to start. docs/backup.md uses it. */}}
{{- if or .Values.stopped (.Values.tools).enabled }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "fairtable.metadata" (list . "tools" "-tools") | nindent 2 }}
spec:
  strategy:
    type: Recreate
  selector:
    matchLabels:
      {{- include "fairtable.selector" (list . "tools") | nindent 6 }}
  template:
    metadata:
      {{- include "fairtable.podMetadata" (list . "tools") | nindent 6 }}
    spec:
      {{- include "fairtable.pod" (list . .Values.podSecurityContext) | nindent 6 }}
      terminationGracePeriodSeconds: 1
      containers:
        {{- range $name, $image := dict "fairtable" (include "fairtable.image" .) "postgres" ((.Values.tools).postgresImage | default .Values.postgres.trial.image) }}
        - name: {{ $name }}
          image: {{ quote $image }}
          {{- if eq $name "fairtable" }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          {{- end }}
          command: [sleep, infinity]
          {{- include "fairtable.containerSecurity" $ | nindent 10 }}
          {{- include "fairtable.env" (list $ "tools") | nindent 10 }}
          resources:
            requests: {cpu: 10m, memory: 32Mi}
            limits: {memory: 1Gi}
          {{- include "fairtable.volumeMounts" $ | nindent 10 }}
        {{- end }}
      {{- include "fairtable.volumes" . | nindent 6 }}
{{- end }}
