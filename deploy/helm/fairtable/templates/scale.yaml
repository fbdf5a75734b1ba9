{{- /*
The Deployments name no number of replicas, and this Job sets it. If Helm owned that field, Helm 4
would refuse to change it after the autoscaler or `kubectl scale` had, and giving it up would reset it to 1.
*/}}
{{- if not .Values.stopped }}
{{- $api := printf "%s-api" (include "fairtable.name" .) }}
{{- $worker := printf "%s-worker" (include "fairtable.name" .) }}
{{- $auto := .Values.api.autoscaling }}
{{- $fewest := $auto.enabled | ternary $auto.minReplicas .Values.api.replicas | int }}
{{- $most := $auto.enabled | ternary $auto.maxReplicas .Values.api.replicas | int }}
{{- $workers := int .Values.worker.replicas }}
{{- $arguments := list "scale" (printf "%s:%d:%d" $api $fewest $most) (printf "%s:%d:%d" $worker $workers $workers) }}
{{- $ours := dict "apiGroups" (list "apps") "resourceNames" (list $api $worker) }}
{{- $read := merge (dict "resources" (list "deployments") "verbs" (list "get")) $ours }}
{{- $scale := merge (dict "resources" (list "deployments/scale") "verbs" (list "patch")) $ours }}
{{ include "fairtable.kubernetesJob" (list . "scale" "post-install,post-upgrade,post-rollback" (list $read $scale) $arguments) }}
{{- end }}
