{{/* Renders a file from manifests/, which "jolm setup" also installs. Takes a list of the root context and the file's name. */}}
{{- define "jolm.manifest" -}}
{{- $root := first . }}
{{- $root.Files.Get (printf "manifests/%s.yaml" (last .)) | replace "${namespace}" $root.Values.namespace }}
{{- end }}

{{- define "jolm.metadata" -}}
namespace: {{ quote .Values.namespace }}
labels: {app.kubernetes.io/name: jolm}
{{- end }}

{{/* The ephemeral storage for a --cache-size, with 2Gi more for unpacking images and for loaded catalogs. */}}
{{- define "jolm.storage" -}}
{{- $size := lower (trim .) }}
{{- if not (regexMatch "^[0-9]{1,15}([.][0-9]+)? ?([kmgt]i?)?b?$" $size) }}
{{- fail (printf "flags: --cache-size=%s is not a valid size; use the form 500Mi or 4Gi" .) }}
{{- end }}
{{- $bytes := float64 (regexFind "[0-9.]+" $size) }}
{{- range until (get (dict "" 0 "k" 1 "m" 2 "g" 3 "t" 4) (regexFind "[kmgt]" $size)) }}
{{- $bytes = mulf $bytes (ternary 1024 1000 (contains "i" $size)) }}
{{- end }}
{{- divf $bytes 1073741824 | ceil | add 2 }}Gi
{{- end }}

{{/* The manager's Deployment with the values applied. ManagerDeploymentConverter.java does the same for "jolm setup". */}}
{{- define "jolm.deployment" -}}
{{- $deployment := include "jolm.manifest" (list . "deployment") | fromYaml }}
{{- $pod := $deployment.spec.template.spec }}
{{- $container := first $pod.containers }}
{{- $image := required "set image: none is published. See docs/guides/install.md to build one" .Values.image }}
{{- $_ := set $deployment.spec "replicas" .Values.replicas }}
{{- $_ = set $container "image" $image }}
{{- $_ = set $container.resources "limits" (dict "memory" .Values.memory) }}
{{- /* "helm upgrade --reuse-values" leaves out the defaults of values that an older chart lacked. */}}
{{- $healthPort := int (default 8080 .Values.healthPort) }}
{{- $packageApiPort := int (default 5443 .Values.packageApiPort) }}
{{- if eq $healthPort $packageApiPort }}
{{- fail (printf "packageApiPort and healthPort are both %d; change one of them" $healthPort) }}
{{- end }}
{{- range $container.ports }}
{{- $_ = set . "containerPort" (get (dict "metrics" $healthPort "packages" $packageApiPort) .name) }}
{{- end }}
{{- $args := list (printf "--health-port=%d" $healthPort) (printf "--package-api-port=%d" $packageApiPort) }}
{{- if .Values.hostNetwork }}
{{- if has 10250 (list $healthPort $packageApiPort) }}
{{- fail "hostNetwork: the kubelet has port 10250 on the node; choose another packageApiPort or healthPort" }}
{{- end }}
{{- $_ = merge $pod (dict "hostNetwork" true "dnsPolicy" "ClusterFirstWithHostNet") }}
{{- $_ = set $deployment.spec.strategy "rollingUpdate" (dict "maxSurge" 0 "maxUnavailable" 1) }}
{{- end }}
{{- $cacheSize := "" }}
{{- range .Values.flags }}
{{- if regexMatch "^--(namespace|leader-elect|cache-dir|health-port|package-api-port)(=|$)" . }}
{{- fail (printf "flags: the chart sets %s itself; remove it, and use the value namespace, healthPort or packageApiPort" (first (splitList "=" .))) }}
{{- end }}
{{- if hasPrefix "--cache-size=" . }}
{{- $cacheSize = trimPrefix "--cache-size=" . }}
{{- end }}
{{- end }}
{{- if not $cacheSize }}
{{- $cacheSize = "2Gi" }}
{{- $args = append $args (print "--cache-size=" $cacheSize) }}
{{- end }}
{{- $_ = set $container.resources.requests "ephemeral-storage" (include "jolm.storage" $cacheSize) }}
{{- $_ = mergeOverwrite $container.resources (deepCopy (default dict .Values.resources)) }}
{{- $_ = set $container "args" (concat $container.args $args (default list .Values.flags)) }}
{{- if (default dict .Values.metrics).secure }}
{{- $_ = set $container "args" (append $container.args "--secure-metrics") }}
{{- end }}
{{- with .Values.signaturePolicy }}
{{- $_ = set $container "args" (append $container.args (print "--signature-policy=" (toJson .))) }}
{{- end }}
{{- $_ = set $container "env" (list (dict "name" "JOLM_IMAGE" "value" $image)) }}
{{- range $name, $value := .Values.env }}
{{- $source := ternary $value (dict "value" (ternary "" (toString $value) (kindIs "invalid" $value))) (kindIs "map" $value) }}
{{- $_ = set $container "env" (append $container.env (merge (dict "name" $name) $source)) }}
{{- end }}
{{- with .Values.envFrom }}
{{- $_ = set $container "envFrom" . }}
{{- end }}
{{- $_ = merge $pod.nodeSelector (default dict .Values.nodeSelector) }}
{{- range .Values.imagePullSecrets }}
{{- $_ = set $pod "imagePullSecrets" (append (default list $pod.imagePullSecrets) (dict "name" .)) }}
{{- end }}
{{- range $field := list "affinity" "tolerations" "topologySpreadConstraints" "priorityClassName" }}
{{- with get $.Values $field }}
{{- $_ = set $pod $field . }}
{{- end }}
{{- end }}
{{- with .Values.podAnnotations }}
{{- $_ = set $deployment.spec.template.metadata "annotations" (deepCopy .) }}
{{- end }}
{{- with .Values.registryCa }}
{{- $_ = mergeOverwrite $deployment.spec.template.metadata (dict "annotations" (dict "jolm.dev/registry-ca" (sha256sum .))) }}
{{- $_ = set $container "args" (append $container.args "--registry-ca=/registry-ca/ca.crt") }}
{{- $_ = set $container "volumeMounts" (append $container.volumeMounts (dict "name" "jolm-registry-ca" "mountPath" "/registry-ca")) }}
{{- $_ = set $pod "volumes" (append $pod.volumes (dict "name" "jolm-registry-ca" "configMap" (dict "name" "jolm-registry-ca"))) }}
{{- end }}
{{- toYaml $deployment }}
{{- end }}
