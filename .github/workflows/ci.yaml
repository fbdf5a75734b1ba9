name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        # The stores run as local processes in one job, and in containers in the other.
        include:
          - {python: "3.11", tools: machine}
          - {python: "3.14", tools: any}
    env:
      TEST_TOOLS: ${{ matrix.tools }}
    steps:
      - uses: actions/checkout@v5
        with:
          # The upgrade tests install release 1.1.0 from the repository's history.
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: requirements/dev.txt
      - run: bash .ci/run

  compose:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    env:
      COMPOSE_FILE: deploy/compose.yaml
    steps:
      - uses: actions/checkout@v5
      - run: docker compose up --build --wait
      - run: docker compose exec -T fairtable fairtable demo --url http://127.0.0.1:8000
      - if: failure()
        run: docker compose logs

  kind:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    env:
      CHART: deploy/helm/fairtable
      GATEWAY_API: https://github.com/kubernetes-sigs/gateway-api/releases/download/v1.3.0
      PROMETHEUS_OPERATOR: https://github.com/prometheus-operator/prometheus-operator/releases/download/v0.85.0
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: azure/setup-helm@v4
      - uses: helm/kind-action@v1
        with:
          cluster_name: kind
      - name: Build the image
        run: |
          docker build -f deploy/Dockerfile -t fairtable:2.0.0 .
          kind load docker-image fairtable:2.0.0
      - name: Make a restricted namespace
        run: |
          kubectl create namespace games
          kubectl label namespace games pod-security.kubernetes.io/enforce=restricted
          kubectl config set-context --current --namespace games
      - name: Check every option against the real custom resource definitions
        run: |
          kubectl apply --server-side -f "$GATEWAY_API/standard-install.yaml" -f "$PROMETHEUS_OPERATOR/stripped-down-crds.yaml"
          kubectl wait --for condition=Established crd --all
          helm template fairtable "$CHART" -f tests/deploy/values/everything.yaml \
            | kubectl apply --dry-run=server --validate=strict --warnings-as-errors -f -
      - name: Install, and play a match
        run: |
          helm install fairtable "$CHART" --wait --timeout 8m
          helm test fairtable
      - name: Upgrade and roll back, and play again
        run: |
          helm upgrade fairtable "$CHART" --set settings.logLevel=debug --wait
          helm rollback fairtable --wait
          helm test fairtable
      - name: Reinstall on the kept database, and play again
        run: |
          helm uninstall fairtable --wait
          helm install fairtable "$CHART" --wait --timeout 8m
          helm test fairtable
      - if: failure()
        run: |
          kubectl describe pods
          kubectl logs --selector app.kubernetes.io/name=fairtable --all-containers --prefix --tail 100
