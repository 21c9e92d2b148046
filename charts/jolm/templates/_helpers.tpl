{{/* Renders a file from manifests/, which "jolm setup" also installs. Takes a list of the root context and the file's name. */}}
{{- define "jolm.manifest" -}}
{{- $root := first . }}
{{- $root.Files.Get (printf "manifests/%s.yaml" (last .)) | replace "${namespace}" $root.Values.namespace }}
{{- end }}

{{- define "jolm.metadata" -}}
namespace: {{ quote .Values.namespace }}
labels: {app.kubernetes.io/name: jolm}
{{- end }}

{{/* The manager's Deployment with the values applied. ManagerDeployment.java does the same for "jolm setup". */}}
{{- define "jolm.deployment" -}}
{{- $deployment := include "jolm.manifest" (list . "deployment") | fromYaml }}
{{- $pod := $deployment.spec.template.spec }}
{{- $container := first $pod.containers }}
{{- $image := required "set image: none is published. See docs/guides/install.md to build one" .Values.image }}
{{- $_ := set $deployment.spec "replicas" .Values.replicas }}
{{- $_ = set $container "image" $image }}
{{- $_ = set $container.resources "limits" (dict "memory" .Values.memory) }}
{{- $_ = set $container "args" (concat $container.args (default list .Values.flags)) }}
{{- $_ = set $container "env" (list (dict "name" "JOLM_IMAGE" "value" $image)) }}
{{- range $name, $value := .Values.env }}
{{- $_ = set $container "env" (append $container.env (dict "name" $name "value" (ternary "" (toString $value) (kindIs "invalid" $value)))) }}
{{- end }}
{{- $_ = merge $pod.nodeSelector (default dict .Values.nodeSelector) }}
{{- range .Values.imagePullSecrets }}
{{- $_ = set $pod "imagePullSecrets" (append (default list $pod.imagePullSecrets) (dict "name" .)) }}
{{- end }}
{{- with .Values.tolerations }}
{{- $_ = set $pod "tolerations" . }}
{{- end }}
{{- with .Values.priorityClassName }}
{{- $_ = set $pod "priorityClassName" . }}
{{- end }}
{{- with .Values.registryCa }}
{{- $_ = set $deployment.spec.template.metadata "annotations" (dict "jolm.dev/registry-ca" (sha256sum .)) }}
{{- $_ = set $container "args" (append $container.args "--registry-ca=/registry-ca/ca.crt") }}
{{- $_ = set $container "volumeMounts" (append $container.volumeMounts (dict "name" "jolm-registry-ca" "mountPath" "/registry-ca")) }}
{{- $_ = set $pod "volumes" (append $pod.volumes (dict "name" "jolm-registry-ca" "configMap" (dict "name" "jolm-registry-ca"))) }}
{{- end }}
{{- toYaml $deployment }}
{{- end }}
