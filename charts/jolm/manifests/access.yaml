# The manager grants whatever a bundle asks for, and impersonates tenants' ServiceAccounts. No narrower role can do that.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: jolm
  labels: {app.kubernetes.io/name: jolm}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects:
  - {kind: ServiceAccount, name: jolm, namespace: "${namespace}"}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: jolm
  namespace: "${namespace}"
  labels: {app.kubernetes.io/name: jolm}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: aggregate-olm-edit
  labels:
    app.kubernetes.io/name: jolm
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [operators.coreos.com]
    resources: [subscriptions]
    verbs: [create, update, patch]
  - apiGroups: [packages.operators.coreos.com]
    resources: [packagemanifests/preview]
    verbs: [create]
  - apiGroups: [operators.coreos.com]
    resources: [catalogsources, clusterserviceversions, installplans, subscriptions]
    verbs: [get, list, watch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: aggregate-olm-view
  labels:
    app.kubernetes.io/name: jolm
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [operators.coreos.com]
    resources: [catalogsources, clusterserviceversions, installplans, operatorgroups, subscriptions]
    verbs: [get, list, watch]
  - apiGroups: [packages.operators.coreos.com]
    resources: [packagemanifests, packagemanifests/icon, packagemanifests/releases]
    verbs: [get, list, watch]
---
# NetworkPolicies are additive, so this lets the manager work in a default-deny namespace.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: jolm
  namespace: "${namespace}"
  labels: {app.kubernetes.io/name: jolm}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: jolm, app.kubernetes.io/component: manager}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports:
        - {protocol: TCP, port: metrics}
        - {protocol: TCP, port: packages}
  egress: [{}]
---
apiVersion: v1
kind: Service
metadata:
  name: jolm-packages
  namespace: "${namespace}"
  labels: {app.kubernetes.io/name: jolm}
spec:
  selector: {app.kubernetes.io/name: jolm, app.kubernetes.io/component: manager}
  ports:
    - {name: https, protocol: TCP, port: 443, targetPort: packages}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: jolm
  namespace: "${namespace}"
  labels: {app.kubernetes.io/name: jolm}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: jolm, app.kubernetes.io/component: manager}
