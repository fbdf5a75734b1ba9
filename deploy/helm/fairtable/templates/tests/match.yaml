{{- $url := printf "http://%s:%d" (include "fairtable.name" .) (int .Values.service.port) }}
apiVersion: v1
kind: Pod
metadata:
  {{- include "fairtable.metadata" (list . "test" "-test") | nindent 2 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded,hook-failed
    # Helm prints the pod's output before it removes the pod, which no uninstall would.
    helm.sh/hook-output-log-policy: hook-succeeded,hook-failed
spec:
  {{- include "fairtable.pod" (list . .Values.podSecurityContext) | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: test
      {{- $guests := kindIs "bool" .Values.settings.guests | ternary .Values.settings.guests (not .Values.settings.oidc.issuer) }}
      {{- if and $guests (eq (.Values.settings.playerMatches | default "any") "any") }}
      {{- include "fairtable.container" . | nindent 6 }}
      args: [demo, --url, {{ quote $url }}]
      {{- else }}
      {{- /* Where guests can't create a match, the test asks only whether the API is ready. */}}
      {{- omit (include "fairtable.container" . | fromYaml) "command" | toYaml | nindent 6 }}
      command: [python, -c, "import sys, urllib.request; print(urllib.request.urlopen(sys.argv[1], timeout=10).status)"]
      args: [{{ print $url "/readyz" | quote }}]
      {{- end }}
      resources:
        requests: {cpu: 100m, memory: 128Mi}
        limits: {memory: 512Mi}
