{{- if not .Values.redis.existingSecret }}
{{- $trial := .Values.redis.trial }}
{{- $selector := include "fairtable.selector" (list . "redis") }}
apiVersion: v1
kind: Service
metadata:
  {{- include "fairtable.metadata" (list . "redis" "-redis") | nindent 2 }}
spec:
  selector:
    {{- $selector | nindent 4 }}
  ports:
    - {name: redis, port: 6379, targetPort: redis}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "fairtable.metadata" (list . "redis" "-redis") | nindent 2 }}
spec:
  replicas: 1
  # Two at once would each hold a part of the read models.
  strategy:
    type: Recreate
  selector:
    matchLabels:
      {{- $selector | nindent 6 }}
  template:
    metadata:
      labels:
        {{- $selector | nindent 8 }}
    spec:
      {{- include "fairtable.pod" (list . (dict "runAsUser" $trial.user "runAsGroup" $trial.user)) | nindent 6 }}
      containers:
        - name: redis
          image: {{ quote $trial.image }}
          {{- include "fairtable.containerSecurity" . | nindent 10 }}
          command: [redis-server]
          # Everything in Redis is rebuilt from the log, so it keeps nothing on disk.
          args: [--port, "6379", --bind, "*", "-::*", --save, "", --maxmemory, {{ quote $trial.maxmemory }}, --requirepass, $(REDIS_PASSWORD)]
          env:
            {{- include "fairtable.secretEnv" (list "REDIS_PASSWORD" (include "fairtable.trialSecret" .) "redis-password") | nindent 12 }}
          ports:
            - {name: redis, containerPort: 6379}
          readinessProbe:
            tcpSocket: {port: redis}
            periodSeconds: 3
          resources:
            {{- toYaml $trial.resources | nindent 12 }}
{{- end }}
