{{/* Takes (list events weight). */}}
{{- define "fairtable.hook" -}}
annotations:
  helm.sh/hook: {{ first . }}
  helm.sh/hook-weight: {{ last . | quote }}
  helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
  helm.sh/hook-output-log-policy: hook-failed
{{- end }}

{{/* Takes (list $ component). */}}
{{- define "fairtable.podMetadata" -}}
{{- $ := first . -}}
labels:
  {{- merge (include "fairtable.labels" . | fromYaml) $.Values.podLabels | toYaml | nindent 2 }}
{{- with $.Values.podAnnotations }}
annotations:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/*
A Job that runs files/hooks.py, under an account that has only these rules and goes with the Job.
Takes (list $ component events rules arguments).
*/}}
{{- define "fairtable.kubernetesJob" -}}
{{- $ := first . }}
{{- $component := index . 1 }}
{{- $events := index . 2 }}
{{- $name := printf "%s-%s" (include "fairtable.name" $) $component }}
{{- $metadata := include "fairtable.metadata" (list $ $component (print "-" $component)) }}
{{- $first := printf "%s\n%s" $metadata (include "fairtable.hook" (list $events -2)) }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- $first | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- $first | nindent 2 }}
rules:
  {{- index . 3 | toYaml | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- $metadata | nindent 2 }}
  {{- include "fairtable.hook" (list $events -1) | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ quote $.Release.Namespace }}}
---
apiVersion: batch/v1
kind: Job
metadata:
  {{- $metadata | nindent 2 }}
  {{- include "fairtable.hook" (list $events 0) | nindent 2 }}
spec:
  backoffLimit: 2
  ttlSecondsAfterFinished: 600
  template:
    metadata:
      {{- include "fairtable.podMetadata" (list $ $component) | nindent 6 }}
    spec:
      {{- $pod := include "fairtable.pod" (list $ $.Values.podSecurityContext) | fromYaml }}
      {{- omit $pod "serviceAccountName" "automountServiceAccountToken" | toYaml | nindent 6 }}
      serviceAccountName: {{ $name }}
      restartPolicy: Never
      containers:
        - name: {{ $component }}
          {{- omit (include "fairtable.container" $ | fromYaml) "command" | toYaml | nindent 10 }}
          command:
            - python
            - -c
            - |
              {{- $.Files.Get "files/hooks.py" | trim | nindent 14 }}
          args: {{ prepend (last .) "/var/run/secrets/kubernetes.io/serviceaccount" | toJson }}
          resources:
            {{- toYaml $.Values.migration.resources | nindent 12 }}
{{- end }}
