# Removed APIs, and a name that is too long for a label value.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata: {name: a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0}
spec:
  version: 0.3.0
  installModes: [{type: OwnNamespace, supported: true}]
  customresourcedefinitions:
    owned: [{name: ledgers.legacy.example.com, version: v1alpha1, kind: Ledger}]
  install:
    strategy: deployment
    spec:
      permissions:
      - serviceAccountName: default
        rules: [{apiGroups: [extensions], resources: [deployments], verbs: [get]}]
      deployments:
      - name: legacy
        spec:
          selector: {matchLabels: {app: legacy}}
          template:
            metadata: {labels: {app: legacy}}
            spec:
              containers: [{name: manager, image: example.invalid/legacy}]
---
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: ledgers.legacy.example.com}
spec:
  group: legacy.example.com
  version: v1alpha1
  names: {kind: Ledger, plural: ledgers}
  scope: Namespaced
  subresources: {status: {}}
  additionalPrinterColumns: [{name: Size, type: integer, JSONPath: .spec.size}]
  validation: {openAPIV3Schema: {properties: {spec: {properties: {size: {type: integer}}}}}}
---
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata: {name: legacy}
spec: {minAvailable: 1, selector: {}}
---
apiVersion: rbac.authorization.k8s.io/v1beta1
kind: RoleBinding
metadata: {name: legacy-view}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: default}]
