{{- /* Made in the cluster, so that every render is the same. It outlives the release, as Postgres's volume does. */}}
{{- with include "fairtable.trialSecret" . }}
{{- $rules := list (dict "apiGroups" (list "") "resources" (list "secrets") "verbs" (list "create")) }}
{{ include "fairtable.kubernetesJob" (list $ "generate" "pre-install,pre-upgrade" $rules (list "generate" .)) }}
{{- end }}
