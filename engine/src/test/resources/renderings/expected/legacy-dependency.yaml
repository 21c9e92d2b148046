fingerprint: 41582e798bb2e1a686f91431327f35cc63a35ad6
steps:
- resolving: a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
  resource:
    group: apiextensions.k8s.io
    kind: CustomResourceDefinition
    manifest: '{"kind":"Bundle","digest":"sha256:1"}'
    name: ledgers.legacy.example.com
    sourceName: hub
    sourceNamespace: olm
    version: v1
  status: Unknown
- resolving: a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
  resource:
    group: operators.coreos.com
    kind: Subscription
    name: legacy-stable-hub-olm
    sourceName: hub
    sourceNamespace: olm
    version: v1alpha1
  status: Unknown
- resolving: a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
  resource:
    group: operators.coreos.com
    kind: ClusterServiceVersion
    manifest: '{"kind":"Bundle","release":{"bundle":{"catalog":"olm/hub","package":"legacy","name":"a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0","image":"example.invalid/bundle","digest":"sha256:1","convert":true},"channel":"stable","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"legacy\"}}]}","dependency":true}}'
    name: a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
    sourceName: hub
    sourceNamespace: olm
    version: v1alpha1
  status: Unknown
- resolving: a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
  resource:
    group: rbac.authorization.k8s.io
    kind: RoleBinding
    manifest: '{"kind":"Bundle","digest":"sha256:1"}'
    name: legacy-view
    sourceName: hub
    sourceNamespace: olm
    version: v1
  status: Unknown
- resolving: a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
  resource:
    group: policy
    kind: PodDisruptionBudget
    manifest: '{"kind":"Bundle","digest":"sha256:1"}'
    name: legacy
    sourceName: hub
    sourceNamespace: olm
    version: v1
  status: Unknown
- resolving: a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
  resource:
    group: rbac.authorization.k8s.io
    kind: Role
    manifest: '{"kind":"Bundle","digest":"sha256:1"}'
    name: a-legacy-operator-with-a-8aR59Igjf6po2ImrPWKXTmH6nyhCcmr3lAmrGk
    sourceName: hub
    sourceNamespace: olm
    version: v1
  status: Unknown
- resolving: a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
  resource:
    group: rbac.authorization.k8s.io
    kind: RoleBinding
    manifest: '{"kind":"Bundle","digest":"sha256:1"}'
    name: a-legacy-operator-with-a-8aR59Igjf6po2ImrPWKXTmH6nyhCcmr3lAmrGk
    sourceName: hub
    sourceNamespace: olm
    version: v1
  status: Unknown
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    olm.managed: "true"
    olm.opgroup.permissions/aggregate-to-3a32cdbf4348f042-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
  name: ledgers.legacy.example.com-v1alpha1-admin
  ownerReferences:
  - apiVersion: apiextensions.k8s.io/v1
    blockOwnerDeletion: false
    controller: false
    kind: CustomResourceDefinition
    name: ledgers.legacy.example.com
    uid: uid-of-CustomResourceDefinition
rules:
- apiGroups:
  - legacy.example.com
  resources:
  - ledgers
  verbs:
  - '*'
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    olm.managed: "true"
    olm.opgroup.permissions/aggregate-to-3a32cdbf4348f042-view: "true"
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: ledgers.legacy.example.com-v1alpha1-crdview
  ownerReferences:
  - apiVersion: apiextensions.k8s.io/v1
    blockOwnerDeletion: false
    controller: false
    kind: CustomResourceDefinition
    name: ledgers.legacy.example.com
    uid: uid-of-CustomResourceDefinition
rules:
- apiGroups:
  - apiextensions.k8s.io
  resourceNames:
  - ledgers.legacy.example.com
  resources:
  - customresourcedefinitions
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    olm.managed: "true"
    olm.opgroup.permissions/aggregate-to-3a32cdbf4348f042-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
  name: ledgers.legacy.example.com-v1alpha1-edit
  ownerReferences:
  - apiVersion: apiextensions.k8s.io/v1
    blockOwnerDeletion: false
    controller: false
    kind: CustomResourceDefinition
    name: ledgers.legacy.example.com
    uid: uid-of-CustomResourceDefinition
rules:
- apiGroups:
  - legacy.example.com
  resources:
  - ledgers
  verbs:
  - create
  - update
  - patch
  - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    olm.managed: "true"
    olm.opgroup.permissions/aggregate-to-3a32cdbf4348f042-view: "true"
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: ledgers.legacy.example.com-v1alpha1-view
  ownerReferences:
  - apiVersion: apiextensions.k8s.io/v1
    blockOwnerDeletion: false
    controller: false
    kind: CustomResourceDefinition
    name: ledgers.legacy.example.com
    uid: uid-of-CustomResourceDefinition
rules:
- apiGroups:
  - legacy.example.com
  resources:
  - ledgers
  verbs:
  - get
  - list
  - watch
---
aggregationRule:
  clusterRoleSelectors:
  - matchLabels:
      olm.opgroup.permissions/aggregate-to-3a32cdbf4348f042-admin: "true"
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    olm.managed: "true"
    olm.owner: group
    olm.owner.kind: OperatorGroup
    olm.owner.namespace: team
  name: olm.og.group.admin-3e2nlEobTAr3o7qZgCkKbdxklkCDlBs0grbvwd
---
aggregationRule:
  clusterRoleSelectors:
  - matchLabels:
      olm.opgroup.permissions/aggregate-to-3a32cdbf4348f042-edit: "true"
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    olm.managed: "true"
    olm.owner: group
    olm.owner.kind: OperatorGroup
    olm.owner.namespace: team
  name: olm.og.group.edit-7hEyNwualggMOjwqi1LXmgchkQT7Pd7fjOVGoT
---
aggregationRule:
  clusterRoleSelectors:
  - matchLabels:
      olm.opgroup.permissions/aggregate-to-3a32cdbf4348f042-view: "true"
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    olm.managed: "true"
    olm.owner: group
    olm.owner.kind: OperatorGroup
    olm.owner.namespace: team
  name: olm.og.group.view-3YASyIdFbfXD6DBYqcP2TNA32rtBoKhItVfgT
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  annotations:
    jolm.dev/bundle: '{"catalog":"olm/hub","package":"legacy","name":"a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0","image":"example.invalid/bundle","digest":"sha256:1","convert":true}'
    olm.operatorGroup: group
    olm.operatorNamespace: team
    olm.targetNamespaces: team
    operatorframework.io/properties: '{"properties":[{"type":"olm.package","value":{"packageName":"legacy"}}]}'
  finalizers:
  - operators.coreos.com/csv-cleanup
  labels:
    operators.coreos.com/legacy.team: ""
  name: a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
  namespace: team
  uid: uid-of-ClusterServiceVersion
spec:
  customresourcedefinitions:
    owned:
    - kind: Ledger
      name: ledgers.legacy.example.com
      version: v1alpha1
  displayName: ""
  install:
    spec:
      deployments:
      - name: legacy
        spec:
          selector:
            matchLabels:
              app: legacy
          template:
            metadata:
              labels:
                app: legacy
            spec:
              containers:
              - image: example.invalid/legacy
                name: manager
      permissions:
      - rules:
        - apiGroups:
          - extensions
          resources:
          - deployments
          verbs:
          - get
        serviceAccountName: default
    strategy: deployment
  installModes:
  - supported: true
    type: OwnNamespace
  version: 0.3.0
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    jolm.dev/package: legacy
    jolm.dev/package-version: 0.3.0
    jolm.dev/written-for: team/a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
    operatorframework.io/installed-alongside-4f94195530e476c: team/a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
  labels:
    olm.managed: "true"
  name: ledgers.legacy.example.com
spec:
  group: legacy.example.com
  names:
    kind: Ledger
    plural: ledgers
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.size
      name: Size
      type: integer
    name: v1alpha1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            nullable: true
            properties:
              size:
                type: integer
            x-kubernetes-preserve-unknown-fields: true
        type: object
        x-kubernetes-preserve-unknown-fields: true
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    olm.deployment-spec-hash: bTh5YNIAgzQqBKNYGYtNgnbzjHeBmeQfFZ7Xjy
    olm.managed: "true"
    olm.owner: a-legacy-operator-with-a-name-that-does-not-fit-a-labe-ab315dbe
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
  name: legacy
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
    uid: uid-of-ClusterServiceVersion
spec:
  revisionHistoryLimit: 1
  selector:
    matchLabels:
      app: legacy
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        olm.operatorGroup: group
        olm.operatorNamespace: team
        olm.targetNamespaces: team
        operatorframework.io/properties: '{"properties":[{"type":"olm.package","value":{"packageName":"legacy"}}]}'
      labels:
        app: legacy
    spec:
      containers:
      - env:
        - name: OPERATOR_CONDITION_NAME
          value: a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
        image: example.invalid/legacy
        name: manager
---
apiVersion: operators.coreos.com/v2
kind: OperatorCondition
metadata:
  labels:
    operators.coreos.com/legacy.team: ""
  name: a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: true
    kind: ClusterServiceVersion
    name: a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
    uid: uid-of-ClusterServiceVersion
  uid: uid-of-OperatorCondition
spec:
  deployments:
  - legacy
  serviceAccounts:
  - default
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  annotations:
    jolm.dev/package: legacy
    jolm.dev/package-version: 0.3.0
    jolm.dev/written-for: team/a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
    operatorframework.io/installed-alongside-4f94195530e476c: team/a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
  labels:
    olm.managed: "true"
  name: legacy
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
    uid: uid-of-ClusterServiceVersion
spec:
  minAvailable: 1
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  annotations:
    jolm.dev/package: legacy
    jolm.dev/package-version: 0.3.0
    jolm.dev/written-for: team/a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
    operatorframework.io/installed-alongside-4f94195530e476c: team/a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
  labels:
    olm.managed: "true"
    olm.owner: a-legacy-operator-with-a-name-that-does-not-fit-a-labe-ab315dbe
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
    olm.permissions.hash: 53HyKX33W0HqpZHyDpejZrKwm2CmgtwX7BbPPW
  name: a-legacy-operator-with-a-8aR59Igjf6po2ImrPWKXTmH6nyhCcmr3lAmrGk
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
    uid: uid-of-ClusterServiceVersion
rules:
- apiGroups:
  - extensions
  resources:
  - deployments
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    olm.managed: "true"
  name: a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v2
    blockOwnerDeletion: false
    controller: true
    kind: OperatorCondition
    name: a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
    uid: uid-of-OperatorCondition
rules:
- apiGroups:
  - operators.coreos.com
  resourceNames:
  - a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
  resources:
  - operatorconditions
  verbs:
  - get
  - update
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    jolm.dev/package: legacy
    jolm.dev/package-version: 0.3.0
    jolm.dev/written-for: team/a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
    operatorframework.io/installed-alongside-4f94195530e476c: team/a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
  labels:
    olm.managed: "true"
    olm.owner: a-legacy-operator-with-a-name-that-does-not-fit-a-labe-ab315dbe
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
    olm.permissions.hash: a9J5LBDReq4X1RoF9YfbnaX4GB6EuQXsAkvNNZ
  name: a-legacy-operator-with-a-8aR59Igjf6po2ImrPWKXTmH6nyhCcmr3lAmrGk
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
    uid: uid-of-ClusterServiceVersion
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: a-legacy-operator-with-a-8aR59Igjf6po2ImrPWKXTmH6nyhCcmr3lAmrGk
subjects:
- kind: ServiceAccount
  name: default
  namespace: team
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    olm.managed: "true"
  name: a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v2
    blockOwnerDeletion: false
    controller: true
    kind: OperatorCondition
    name: a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
    uid: uid-of-OperatorCondition
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
subjects:
- kind: ServiceAccount
  name: default
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    jolm.dev/package: legacy
    jolm.dev/package-version: 0.3.0
    jolm.dev/written-for: team/a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
    operatorframework.io/installed-alongside-4f94195530e476c: team/a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
  labels:
    olm.managed: "true"
  name: legacy-view
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
    uid: uid-of-ClusterServiceVersion
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: view
subjects:
- kind: ServiceAccount
  name: default
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  annotations:
    jolm.dev/convert-removed-apis: "true"
    olm.generated-by: install-1
  labels:
    olm.managed: "true"
  name: legacy-stable-hub-olm
  namespace: team
spec:
  channel: stable
  installPlanApproval: Automatic
  name: legacy
  source: hub
  sourceNamespace: olm
  startingCSV: a-legacy-operator-with-a-name-that-does-not-fit-a-label-value.v0.3.0
