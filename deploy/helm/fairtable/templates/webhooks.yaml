{{- /* An endpoint's URL may hold a token. The migration runs before the release's objects exist, so it has a copy. */}}
{{- with (.Values.webhooks).endpoints }}
{{- $endpoints := toJson . }}
{{- range list "worker" "migration" }}
---
apiVersion: v1
kind: Secret
metadata:
  {{- include "fairtable.metadata" (list $ . (printf "-%s-webhooks" .)) | nindent 2 }}
  {{- if and (eq . "migration") $.Values.postgres.existingSecret }}
  {{- include "fairtable.hook" (list "pre-install,pre-upgrade" -1) | nindent 2 }}
  {{- end }}
data:
  endpoints: {{ b64enc $endpoints }}
{{- end }}
{{- end }}
