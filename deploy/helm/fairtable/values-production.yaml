# A starting point for production. Pass it first, and your own values after it: they must name
# the Secrets for the signing key, Postgres and Redis.
production: true

api:
  resources:
    requests: {cpu: "1", memory: 512Mi}
    limits: {memory: 2Gi}
  autoscaling:
    enabled: true
    minReplicas: 3

worker:
  replicas: 2
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 1Gi}

topologySpread:
  keys: [topology.kubernetes.io/zone, kubernetes.io/hostname]
