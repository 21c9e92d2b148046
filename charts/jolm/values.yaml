# jolm's image. Required: none is published. See docs/guides/install.md to build one.
image: ""
# Names of pull Secrets in jolm's namespace.
imagePullSecrets: []

# The namespace where jolm runs. Catalogs there are global. The Helm release can be in any namespace.
namespace: olm
# Add the OperatorHub.io catalog on install.
defaultCatalog: true

replicas: 2
# Each replica's memory limit, at least 512Mi.
memory: 1Gi
# Merged over the container's requests and limits. By default it requests 100m of CPU, 256Mi of memory, and
# ephemeral storage of 2Gi more than the flag --cache-size, which is 2Gi here.
resources: {}
# Flags of "jolm run", each as --name=value.
flags: []
# Environment variables for the manager, such as HTTPS_PROXY. A value can also come from a Secret in jolm's namespace:
#   HTTPS_PROXY: {valueFrom: {secretKeyRef: {name: proxy, key: url}}}
env: {}
# As in a container, such as [{secretRef: {name: proxy}}].
envFrom: []
# Additional CAs to trust for registries, as PEM: --set-file registryCa=FILE.
registryCa: ""
# Accept only signed catalogs and bundles. See docs/reference/signatures.md. Keys are PEM text, not paths:
#   {registries: [{prefix: registry.example/operators, keys: ["-----BEGIN PUBLIC KEY-----..."]}]}
signaturePolicy: {}

# The API server must be able to reach this port of jolm's pods.
packageApiPort: 5443
# For probes and metrics.
healthPort: 8080
# For an API server that cannot reach pods. Each replica then needs a node of its own.
hostNetwork: false

metrics:
  # Serve /metrics only on packageApiPort, with TLS and authentication, and not on healthPort.
  secure: false
  # A PodMonitor and a PrometheusRule. They need the Prometheus Operator's CRDs.
  podMonitor: false
  alerts: false
  # A ConfigMap with the label grafana_dashboard, for Grafana's sidecar.
  dashboard: false
  # Added to those three, such as the label that your Prometheus selects by.
  labels: {}

podAnnotations: {}
nodeSelector: {}
affinity: {}
tolerations: []
# Replaces the default, which prefers a different node for each replica.
topologySpreadConstraints: []
priorityClassName: ""
