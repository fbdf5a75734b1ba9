{{- /* Mistakes that span several values. values.schema.json catches the rest. */ -}}
{{- $mistakes := list }}
{{- if .Values.production }}
{{- range list "signingKey" "postgres" "redis" }}
{{- if not (get $.Values .).existingSecret }}
{{- $mistakes = append $mistakes (printf "Production generates no secret and runs no store: set %s.existingSecret." .) }}
{{- end }}
{{- end }}
{{- else if and .Values.postgres.existingSecret (not .Values.signingKey.existingSecret) }}
{{- $mistakes = append $mistakes "A database that outlives the release needs a key that does too: set signingKey.existingSecret." }}
{{- end }}
{{- with .Values.settings }}
{{- if and (or .oidc.issuer .oidc.audience .oidc.jwksUrl) (not (and .oidc.issuer .oidc.audience)) }}
{{- $mistakes = append $mistakes "An identity provider needs both settings.oidc.issuer and settings.oidc.audience." }}
{{- end }}
{{- end }}
{{- if and .Values.ingress.enabled (not .Values.ingress.hosts) }}
{{- $mistakes = append $mistakes "An Ingress needs a host: set ingress.hosts." }}
{{- end }}
{{- if and .Values.production .Values.ingress.enabled (not (or .Values.ingress.tlsSecret .Values.ingress.tlsElsewhere)) }}
{{- $mistakes = append $mistakes "Without TLS, anyone on the way can read players' tokens: set ingress.tlsSecret, or ingress.tlsElsewhere if the controller or a load balancer has the certificate." }}
{{- end }}
{{- $hasProxies := .Values.settings.trustedProxies }}
{{- range .Values.extraEnv }}
{{- $hasProxies = or $hasProxies (eq .name "FAIRTABLE_TRUSTED_PROXIES") }}
{{- end }}
{{- if and (or .Values.ingress.enabled .Values.httpRoute.enabled) (not $hasProxies) }}
{{- $mistakes = append $mistakes "Behind a proxy that isn't trusted, all clients share one address's rate limits: set settings.trustedProxies to where the proxy's pods are." }}
{{- end }}
{{- if and .Values.httpRoute.enabled (not .Values.httpRoute.parentRefs) }}
{{- $mistakes = append $mistakes "An HTTPRoute needs a Gateway: set httpRoute.parentRefs." }}
{{- end }}
{{- if and .Values.monitoring.alerts.enabled (not .Values.monitoring.serviceMonitor.enabled) }}
{{- $mistakes = append $mistakes "The alerts rely on the ServiceMonitor's labels: set monitoring.serviceMonitor.enabled." }}
{{- end }}
{{- with .Values.api.autoscaling }}
{{- if and .enabled (gt (int .minReplicas) (int .maxReplicas)) }}
{{- $mistakes = append $mistakes "api.autoscaling.minReplicas is above api.autoscaling.maxReplicas." }}
{{- end }}
{{- end }}
{{- if and (.Values.webhooks).endpoints (not .Values.webhooks.existingSecret) }}
{{- $mistakes = append $mistakes "Webhooks are signed: set webhooks.existingSecret." }}
{{- end }}
{{- if $mistakes }}
{{- fail (printf "\n%s" (join "\n" $mistakes)) }}
{{- end }}
