{{- if and .Values.api.autoscaling.enabled (not .Values.stopped) }}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "fairtable.metadata" (list . "api" "-api") | nindent 2 }}
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: {{ include "fairtable.name" . }}-api
  minReplicas: {{ .Values.api.autoscaling.minReplicas }}
  maxReplicas: {{ .Values.api.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: {{ .Values.api.autoscaling.targetCPUUtilization }}
  behavior:
    # The subscribers of a pod that goes all reconnect at once, so let one go at a time.
    scaleDown:
      policies:
        - {type: Pods, value: 1, periodSeconds: 120}
{{- end }}
