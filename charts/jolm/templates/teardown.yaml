# The hook must reach the API server in a default-deny namespace, such as the one that upstream OLM leaves behind.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: jolm-teardown
  {{- include "jolm.metadata" . | nindent 2 }}
  annotations:
    helm.sh/hook: pre-delete
    helm.sh/hook-weight: "-1"
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: jolm, app.kubernetes.io/component: teardown}
  policyTypes: [Egress]
  egress: [{}]
---
# Without this hook, deleting an operator's namespace would hang on a finalizer that only the manager removes.
apiVersion: batch/v1
kind: Job
metadata:
  name: jolm-teardown
  {{- include "jolm.metadata" . | nindent 2 }}
  annotations:
    helm.sh/hook: pre-delete
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  activeDeadlineSeconds: 600
  ttlSecondsAfterFinished: 3600
  template:
    metadata:
      labels: {app.kubernetes.io/name: jolm, app.kubernetes.io/component: teardown}
    spec:
      {{- $pod := (include "jolm.deployment" . | fromYaml).spec.template.spec }}
      {{- $_ := unset (first $pod.containers).resources.requests "ephemeral-storage" }}
      {{- $_ = unset (first $pod.containers).resources.limits "ephemeral-storage" }}
      {{- omit $pod "containers" "volumes" "topologySpreadConstraints" "affinity" | toYaml | nindent 6 }}
      {{- /* Anti-affinity to the manager's pods, which are still running, could leave no node for this one. */}}
      {{- with dig "affinity" "nodeAffinity" nil $pod }}
      affinity: {nodeAffinity: {{ toJson . }}}
      {{- end }}
      restartPolicy: Never
      containers:
        - name: teardown
          {{- pick (first $pod.containers) "image" "resources" "securityContext" "terminationMessagePolicy" | toYaml | nindent 10 }}
          args: [teardown, --helm-hook]
