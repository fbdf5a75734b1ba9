{{- /* How long a stopping API pod goes on serving, while proxies learn that it is leaving. */ -}}
{{- $noticeSeconds := 5 }}
{{- if not .Values.stopped }}
{{- range $component, $arguments := dict "api" (list "serve" "--no-worker") "worker" (list "worker") }}
{{- $own := get $.Values $component }}
{{- $selector := include "fairtable.selector" (list $ $component) }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "fairtable.metadata" (list $ $component (print "-" $component)) | nindent 2 }}
spec:
  {{- /* scale.yaml sets the number of replicas. */}}
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels:
      {{- $selector | nindent 6 }}
  template:
    metadata:
      {{- $metadata := include "fairtable.podMetadata" (list $ $component) | fromYaml }}
      {{- /* A change of the endpoints changes only a Secret, which alone would restart nothing. */}}
      {{- if and (eq $component "worker") ($.Values.webhooks).endpoints }}
      {{- $_ := merge $metadata (dict "annotations" (dict "checksum/webhooks" (toJson $.Values.webhooks.endpoints | sha256sum))) }}
      {{- end }}
      {{- toYaml $metadata | nindent 6 }}
    spec:
      {{- include "fairtable.pod" (list $ $.Values.podSecurityContext) | nindent 6 }}
      terminationGracePeriodSeconds: {{ add $noticeSeconds $.Values.settings.drainSeconds 10 }}
      {{- with $.Values.topologySpread.keys }}
      topologySpreadConstraints:
        {{- range . }}
        - topologyKey: {{ quote . }}
          maxSkew: 1
          whenUnsatisfiable: {{ $.Values.topologySpread.whenUnsatisfiable }}
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              {{- $selector | nindent 14 }}
        {{- end }}
      {{- end }}
      {{- /* A hook would run before the trial's Postgres exists. Racing migrations are safe. */}}
      {{- if not $.Values.postgres.existingSecret }}
      initContainers:
        {{- include "fairtable.migrationContainer" $ | nindent 8 }}
      {{- end }}
      containers:
        - name: {{ $component }}
          {{- include "fairtable.container" $ | nindent 10 }}
          args: {{ concat $arguments (list "--host" "*" "--port" "8000") | toJson }}
          {{- include "fairtable.env" (list $ $component) | nindent 10 }}
          ports:
            - {name: http, containerPort: 8000}
            - {name: metrics, containerPort: 9090}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 60
          {{- /* Follows neither store: a restart would not bring one back. */}}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 6
            failureThreshold: 3
          {{- if eq $component "api" }}
          lifecycle:
            preStop:
              exec:
                command: [sleep, {{ quote $noticeSeconds }}]
          {{- end }}
          resources:
            {{- toYaml $own.resources | nindent 12 }}
          {{- include "fairtable.volumeMounts" $ | nindent 10 }}
      {{- include "fairtable.volumes" $ | nindent 6 }}
{{- end }}
{{- end }}
