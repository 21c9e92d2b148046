{{- range (lookup "apps/v1" "Deployment" "" "").items }}
{{- if and (eq (dig "metadata" "labels" "app" "" .) "olm-operator") .spec.replicas }}
{{- fail (printf "another OLM runs in namespace %s; replace it with 'jolm setup --take-over'" .metadata.namespace) }}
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
