{{- range (lookup "apps/v1" "Deployment" "" "").items }}
{{- if and (eq (dig "metadata" "labels" "app" "" .) "olm-operator") .spec.replicas }}
{{- /* Any tenant can create such a Deployment, but cannot bind upstream's ClusterRole to its ServiceAccount. */}}
{{- $account := printf "%s/%s" .metadata.namespace (dig "spec" "template" "spec" "serviceAccountName" "default" .) }}
{{- $isUpstream := eq .metadata.namespace $.Values.namespace }}
{{- range (lookup "rbac.authorization.k8s.io/v1" "ClusterRoleBinding" "" "").items }}
{{- range ternary .subjects list (has .roleRef.name (list "system:controller:operator-lifecycle-manager" "cluster-admin")) }}
{{- $isUpstream = or $isUpstream (eq $account (printf "%s/%s" (default "" .namespace) .name)) }}
{{- end }}
{{- end }}
{{- if $isUpstream }}
{{- fail (printf "another OLM runs in namespace %s; replace it with 'jolm setup --take-over'" .metadata.namespace) }}
{{- end }}
{{- end }}
{{- end }}
{{- with .Values.registryCa }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: jolm-registry-ca
  {{- include "jolm.metadata" $ | nindent 2 }}
data:
  ca.crt: {{ toJson . }}
---
{{- end }}
{{ include "jolm.deployment" . }}
