{{- if .Values.networkPolicy.enabled }}
{{- $policy := .Values.networkPolicy }}
{{- $trialStores := list }}
{{- range list "postgres" "redis" }}
{{- if not (get $.Values .).existingSecret }}
{{- $trialStores = append $trialStores . }}
{{- end }}
{{- end }}

{{- range list "api" "worker" }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "fairtable.metadata" (list $ . (print "-" .)) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "fairtable.selector" (list $ .) | nindent 6 }}
  policyTypes: [Ingress{{ if $policy.egress }}, Egress{{ end }}]
  ingress:
    {{- if eq . "api" }}
    - ports:
        - port: 8000
      {{- with $policy.clients }}
      from:
        {{- toYaml . | nindent 8 }}
        - podSelector:
            matchLabels:
              {{- include "fairtable.selector" (list $ "test") | nindent 14 }}
      {{- end }}
    {{- end }}
    {{- with $policy.scrapers }}
    - ports:
        - port: 9090
      from:
        {{- toYaml . | nindent 8 }}
    {{- end }}
  {{- with $policy.egress }}
  egress:
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
    {{- range $trialStores }}
    - to:
        - podSelector:
            matchLabels:
              {{- include "fairtable.selector" (list $ .) | nindent 14 }}
    {{- end }}
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}

{{- range $trialStores }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "fairtable.metadata" (list $ . (print "-" .)) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "fairtable.selector" (list $ .) | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: {{ get (dict "postgres" 5432 "redis" 6379) . }}
      from:
        {{- range list "api" "worker" "tools" }}
        - podSelector:
            matchLabels:
              {{- include "fairtable.selector" (list $ .) | nindent 14 }}
        {{- end }}
{{- end }}
{{- end }}
