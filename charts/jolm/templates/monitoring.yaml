{{- $metrics := default dict .Values.metrics }}
{{- $labels := merge (dict "app.kubernetes.io/name" "jolm") (default dict $metrics.labels) }}
{{- $metadata := dict "name" "jolm" "namespace" .Values.namespace "labels" $labels }}
{{- if $metrics.podMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {{ toJson $metadata }}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: jolm, app.kubernetes.io/component: manager}
  podMetricsEndpoints:
    # Otherwise the pod's namespace would replace that of the object in each series.
    - honorLabels: true
      {{- if $metrics.secure }}
      port: packages
      scheme: https
      tlsConfig:
        serverName: jolm-packages.{{ .Values.namespace }}.svc
        ca: {secret: {name: jolm-packages-tls, key: ca.crt}}
      authorization:
        credentials: {name: jolm-metrics-reader, key: token}
      {{- else }}
      port: metrics
      {{- end }}
{{- if $metrics.secure }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: jolm-metrics-reader
  {{- include "jolm.metadata" . | nindent 2 }}
automountServiceAccountToken: false
---
# A PodMonitor can take its token only from a Secret.
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
metadata:
  name: jolm-metrics-reader
  {{- include "jolm.metadata" . | nindent 2 }}
  annotations: {kubernetes.io/service-account.name: jolm-metrics-reader}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: jolm-metrics-reader
  labels: {app.kubernetes.io/name: jolm}
rules: [{nonResourceURLs: [/metrics], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: jolm-metrics-reader
  labels: {app.kubernetes.io/name: jolm}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: jolm-metrics-reader}
subjects: [{kind: ServiceAccount, name: jolm-metrics-reader, namespace: {{ quote .Values.namespace }}}]
{{- end }}
{{- end }}
{{- if $metrics.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{ toJson $metadata }}
spec:
  {{- .Files.Get "monitoring/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if $metrics.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{ merge (dict "name" "jolm-dashboard" "labels" (dict "grafana_dashboard" "1")) $metadata | toJson }}
data:
  jolm.json: {{ .Files.Get "monitoring/dashboard.json" | toJson }}
{{- end }}
