{{- if .Values.httpRoute.enabled }}
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  {{- include "fairtable.metadata" (list . "api" "") | nindent 2 }}
  {{- with .Values.httpRoute.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  parentRefs:
    {{- toYaml .Values.httpRoute.parentRefs | nindent 4 }}
  {{- with .Values.httpRoute.hostnames }}
  hostnames: {{ toJson . }}
  {{- end }}
  rules:
    - matches:
        - path: {type: PathPrefix, value: /}
      {{- with dig "requestTimeout" "0s" .Values.httpRoute }}
      timeouts:
        request: {{ quote . }}
      {{- end }}
      backendRefs:
        - name: {{ include "fairtable.name" . }}
          port: {{ .Values.service.port }}
{{- end }}
