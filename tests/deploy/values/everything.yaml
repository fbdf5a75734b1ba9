# Every option that the defaults leave off, on top of the trial's stores.
image:
  repository: registry.example.org/fairtable
  digest: sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
imagePullSecrets: [{name: registry}]
postgres: {trial: {storageClass: fast}}
settings:
  guests: false
  renaming: false
  playerMatches: quick
  words: nowhere
  ratedMatches: arranged
  web: false
  corsOrigins: [https://play.example.org, https://other.example.org]
  trustedProxies: [127.0.0.0/8, "::1"]
  oidc:
    issuer: https://id.example.org
    audience: fairtable
    jwksUrl: https://id.example.org/jwks
    rolesClaim: groups
    nameClaim: nickname
    serviceRole: back-end
    groupsClaim: classes
  logFormat: text
  logLevel: debug
  drainSeconds: 3
  editionsConfigMap: editions
extraEnv: [{name: OTEL_SERVICE_NAME, value: fairtable}]
extraVolumes: [{name: scratch, emptyDir: {}}]
extraVolumeMounts: [{name: scratch, mountPath: /scratch}]
api: {autoscaling: {enabled: true}}
tools: {enabled: true}
podDisruptionBudget: {maxUnavailable: 25%}
podSecurityContext: {runAsUser: null, runAsGroup: null, fsGroup: null}
serviceAccountName: default
priorityClassName: system-cluster-critical
podAnnotations: {example.org/note: "true"}
podLabels: {team: games, app.kubernetes.io/component: must-not-win}
nodeSelector: {kubernetes.io/os: linux}
tolerations: [{key: games, operator: Exists}]
affinity:
  nodeAffinity:
    preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 1
        preference: {matchExpressions: [{key: games, operator: Exists}]}
service: {type: LoadBalancer, port: 8080, annotations: {example.org/note: "1"}}
ingress: {enabled: true, className: nginx, hosts: [play.example.org], tlsSecret: play-tls}
httpRoute:
  enabled: true
  parentRefs: [{name: public, namespace: gateways}]
  hostnames: [play.example.org]
  annotations: {example.org/note: "1"}
networkPolicy:
  clients: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: gateways}}}]
  egress: [{ports: [{port: 443}]}]
monitoring:
  serviceMonitor: {enabled: true, labels: {release: prometheus}}
  alerts: {enabled: true, labels: {release: prometheus}, runbookUrl: https://docs.example.org/alerts}
  dashboard: {enabled: true}
