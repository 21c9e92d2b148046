{{- /* Created only if they do not exist, and kept on uninstall: deleting a namespace or an OperatorGroup would remove its operators. */}}
{{- $documents := splitList "\n---" (include "jolm.manifest" (list . "defaults")) }}
{{- if and .Values.defaultCatalog .Release.IsInstall }}
{{- $documents = append $documents (include "jolm.manifest" (list . "catalog")) }}
{{- end }}
{{- range $documents }}
{{- $object := fromYaml . }}
{{- $namespace := default "" $object.metadata.namespace }}
{{- $exists := false }}
{{- if eq $object.kind "Namespace" }}
{{- $exists = or (eq $object.metadata.name $.Release.Namespace) (lookup "v1" "Namespace" "" $object.metadata.name) }}
{{- else if not ($.Capabilities.APIVersions.Has "operators.coreos.com/v1") }}
{{- else if eq $object.kind "OperatorGroup" }}
{{- /* Any existing OperatorGroup counts, because a second one would stop every operator in its namespace. */}}
{{- $exists = (lookup $object.apiVersion $object.kind $namespace "").items }}
{{- else }}
{{- $exists = lookup $object.apiVersion $object.kind $namespace $object.metadata.name }}
{{- end }}
{{- if and $.Values.hostNetwork (eq $object.kind "Namespace") (eq $object.metadata.name $.Values.namespace) }}
{{- $label := "pod-security.kubernetes.io/enforce" }}
{{- $level := dig "metadata" "labels" $label "privileged" (lookup "v1" "Namespace" "" $.Values.namespace) }}
{{- if ne $level "privileged" }}
{{- fail (printf "namespace %s enforces the Pod Security level %s, which forbids hostNetwork; allow it with: kubectl label --overwrite namespace %[1]s %[3]s=privileged" $.Values.namespace $level $label) }}
{{- end }}
{{- $_ := set $object.metadata.labels $label "privileged" }}
{{- end }}
{{- if not $exists }}
{{- $_ := set $object.metadata "annotations" (dict "helm.sh/resource-policy" "keep") }}
---
{{ toYaml $object }}
{{- end }}
{{- end }}
