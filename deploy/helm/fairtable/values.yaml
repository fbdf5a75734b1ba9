# With no values this is a trial: one Postgres, one Redis, and a generated key and passwords.
# For production, start from values-production.yaml.

# Refuse to install unless the signing key and both stores come from existing Secrets.
production: false

# Removes the API and the workers, and runs the tools pod. The stores and the Service stay.
stopped: false

# Replaces the prefix of every resource's name.
fullnameOverride: ""

image:
  repository: fairtable
  # The chart's appVersion when empty.
  tag: ""
  # As in sha256:…; wins over the tag.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

signingKey:
  # A Secret that holds the output of `fairtable keygen`. Generated when empty.
  existingSecret: ""
  key: signing-key.pem

postgres:
  # A Secret that holds a postgresql:// URL. When empty, the chart runs the trial Postgres.
  existingSecret: ""
  key: uri
  trial:
    image: postgres:18-alpine
    # The image's own user.
    user: 70
    storage: 2Gi
    storageClass: ""
    resources:
      requests: {cpu: 100m, memory: 256Mi}
      limits: {memory: 1Gi}

redis:
  # A Secret that holds a redis:// or rediss:// URL. When empty, the chart runs the trial Redis.
  existingSecret: ""
  key: uri
  trial:
    image: redis:8-alpine
    user: 999
    # Keep this under the memory limit.
    maxmemory: 192mb
    resources:
      requests: {cpu: 50m, memory: 64Mi}
      limits: {memory: 320Mi}

settings:
  # Whether anyone may take a guest token: true or false. Unset: only without an identity provider.
  # `helm test` plays its match as guests.
  guests: null
  # Whether players may rename themselves.
  renaming: true
  # Which matches players may start themselves: any, quick (only by seeking) or none.
  playerMatches: any
  # Where players may write words: friends, everywhere or nowhere.
  words: friends
  # Which new matches may be rated: any, public or arranged.
  ratedMatches: any
  # Whether the web page is served.
  web: true
  # Origins whose pages may call the API, as in https://play.example.org.
  corsOrigins: []
  # Addresses or networks of the proxies whose X-Forwarded-For is believed. An Ingress or an
  # HTTPRoute needs them.
  trustedProxies: []
  # An identity provider needs issuer and audience. The rest have defaults.
  oidc:
    issuer: ""
    audience: ""
    jwksUrl: ""
    # The claims with roles, and with the name that others see. Empty: none is taken.
    rolesClaim: ""
    nameClaim: ""
    # The value in the roles claim that makes a caller a service. Empty: none does.
    serviceRole: ""
    # The claim that lists a referee's groups. Empty: she referees all.
    groupsClaim: ""
    # The page's public client at the issuer. Empty: the page has no OIDC sign-in.
    clientId: ""
    scope: ""
    # The token endpoint, if it is not on the issuer's origin.
    tokenUrl: ""
  logFormat: json
  logLevel: info
  # How long a stopping pod has to finish what it has begun.
  drainSeconds: 20
  # A ConfigMap of edition files.
  editionsConfigMap: ""

webhooks:
  # Each has a name, a url and perhaps kinds, as in
  #   - {name: push, url: "https://example.com/push", kinds: [TURN_BEGAN]}
  endpoints: []
  # A Secret that holds NAME=whsec_… for each endpoint, as FAIRTABLE_WEBHOOK_SECRETS does.
  existingSecret: ""
  key: secrets

# Added to the API and the workers, as in a pod spec: OTEL_* variables, other FAIRTABLE_* settings.
# One with the name of a variable that the chart sets replaces it.
extraEnv: []
# Added to the API, the workers and the migration: a store's CA certificate, say.
extraVolumes: []
extraVolumeMounts: []

api:
  # Ignored while autoscaling is on.
  replicas: 2
  resources:
    # A pod is one Python process, so it uses about one core at most. Scale by pods.
    requests: {cpu: 250m, memory: 256Mi}
    # A pod takes as many connections as fit in this: about 23,000 in 2Gi, and 9,800 in 1Gi.
    limits: {memory: 2Gi}
  autoscaling:
    enabled: false
    minReplicas: 2
    maxReplicas: 10
    # A percentage of the CPU request.
    targetCPUUtilization: 70

worker:
  replicas: 1
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 1Gi}

migration:
  # How long to wait for Postgres to answer. Keep it well under Helm's --timeout.
  waitSeconds: 120
  # The chart's other Jobs get these too.
  resources:
    requests: {cpu: 100m, memory: 128Mi}
    limits: {memory: 512Mi}

# An idle pod with the service's settings, `fairtable` and Postgres's clients, for backups.
tools:
  enabled: false
  # Its pg_dump must be no older than the server. The trial's image when empty.
  postgresImage: ""

podDisruptionBudget:
  enabled: true
  maxUnavailable: 1

# The API's and the workers' pods are spread over each of these node labels. A node that lacks
# one of them is left out of the spreading altogether.
topologySpread:
  keys: [kubernetes.io/hostname]
  whenUnsatisfiable: ScheduleAnyway

# For OpenShift: leaves the user and group ids out of every pod, the trial stores' too.
platformAssignsUserIds: false
podSecurityContext:
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
# An existing ServiceAccount. Its token is never mounted. The Jobs that call Kubernetes have their own.
serviceAccountName: ""
priorityClassName: ""
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}

service:
  type: ClusterIP
  port: 80
  annotations: {}
  # When empty: kubernetes.io/ws with an HTTPRoute, else http.
  appProtocol: ""

ingress:
  enabled: false
  className: ""
  hosts: []
  # The Secret with the hosts' certificate. Production needs it, or tlsElsewhere.
  tlsSecret: ""
  # Whether the controller or a load balancer has the certificate, and ends TLS itself.
  tlsElsewhere: false
  # Subscriptions are long and may be silent. These are for ingress-nginx, which is retired, and
  # stay for those who still run it. Other controllers ignore them, and need their own.
  annotations:
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-buffering: "off"

httpRoute:
  enabled: false
  parentRefs: []
  hostnames: []
  # Zero means no limit, since a subscription lasts as long as its match. Empty leaves `timeouts`
  # out, for a gateway that rejects it, as GKE's does.
  requestTimeout: 0s
  annotations: {}

networkPolicy:
  enabled: true
  # Peers that may call the API. Anyone, when empty.
  clients: []
  # Peers that may read the metrics. By default, any pod of the cluster.
  scrapers:
    - namespaceSelector: {}
  # When not empty, the API and the workers reach only DNS, the trial stores and these rules' peers.
  egress: []

monitoring:
  # The first two need the Prometheus Operator.
  serviceMonitor:
    enabled: false
    interval: 30s
    labels: {}
  alerts:
    enabled: false
    labels: {}
    # Names of alerts to leave out.
    disabled: []
    # Where your copy of docs/alerts.md is served, for each alert's runbook_url.
    runbookUrl: ""
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard:
    enabled: false
    labels:
      grafana_dashboard: "1"
