conversions:
  carts.shop.example.com:
    strategy: Webhook
    webhook:
      clientConfig:
        caBundle: dGhlIENB
        service:
          name: shop-main-service
          namespace: team
          path: /convert
          port: 443
      conversionReviewVersions:
      - v1
fingerprint: 579f3536c54f3fe916ebf3ab52679f3046870d22
steps:
- resolving: shop.v1.1.0
  resource:
    group: apiextensions.k8s.io
    kind: CustomResourceDefinition
    manifest: '{"kind":"Bundle","digest":"sha256:1"}'
    name: carts.shop.example.com
    sourceName: hub
    sourceNamespace: olm
    version: v1
  status: Unknown
- resolving: shop.v1.1.0
  resource:
    group: operators.coreos.com
    kind: ClusterServiceVersion
    manifest: '{"kind":"Bundle","release":{"bundle":{"catalog":"olm/hub","package":"shop","name":"shop.v1.1.0","image":"example.invalid/bundle","digest":"sha256:1"},"channel":"stable","replaces":"shop.v1.0.0","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"shop\"}}]}","dependency":false}}'
    name: shop.v1.1.0
    sourceName: hub
    sourceNamespace: olm
    version: v1alpha1
  status: Unknown
- resolving: shop.v1.1.0
  resource:
    group: ""
    kind: ServiceAccount
    manifest: '{"kind":"Bundle","digest":"sha256:1"}'
    name: shop
    sourceName: hub
    sourceNamespace: olm
    version: v1
  status: Unknown
- resolving: shop.v1.1.0
  resource:
    group: ""
    kind: ServiceAccount
    manifest: '{"kind":"Bundle","digest":"sha256:1"}'
    name: shop-worker
    sourceName: hub
    sourceNamespace: olm
    version: v1
  status: Unknown
- resolving: shop.v1.1.0
  resource:
    group: ""
    kind: BundleSecret
    manifest: '{"kind":"Bundle","digest":"sha256:1"}'
    name: shop
    sourceName: hub
    sourceNamespace: olm
    version: v1
  status: Unknown
- resolving: shop.v1.1.0
  resource:
    group: ""
    kind: ConfigMap
    manifest: '{"kind":"Bundle","digest":"sha256:1"}'
    name: shop
    sourceName: hub
    sourceNamespace: olm
    version: v1
  status: Unknown
- resolving: shop.v1.1.0
  resource:
    group: ""
    kind: Service
    manifest: '{"kind":"Bundle","digest":"sha256:1"}'
    name: shop-main-service
    sourceName: hub
    sourceNamespace: olm
    version: v1
  status: Unknown
- resolving: shop.v1.1.0
  resource:
    group: rbac.authorization.k8s.io
    kind: ClusterRole
    manifest: '{"kind":"Bundle","digest":"sha256:1"}'
    name: shop-readers
    sourceName: hub
    sourceNamespace: olm
    version: v1
  status: Unknown
- resolving: shop.v1.1.0
  resource:
    group: scheduling.k8s.io
    kind: PriorityClass
    manifest: '{"kind":"Bundle","digest":"sha256:1"}'
    name: shop
    sourceName: hub
    sourceNamespace: olm
    version: v1
  status: Unknown
- resolving: shop.v1.1.0
  resource:
    group: rbac.authorization.k8s.io
    kind: Role
    manifest: '{"kind":"Bundle","digest":"sha256:1"}'
    name: shop.v1.1.0-shop-7sjQQkKY275q18Se4D5ifhL5zbtn0Po6XpkA0L
    sourceName: hub
    sourceNamespace: olm
    version: v1
  status: Unknown
- resolving: shop.v1.1.0
  resource:
    group: rbac.authorization.k8s.io
    kind: ClusterRole
    manifest: '{"kind":"Bundle","digest":"sha256:1"}'
    name: shop.v1.1.0-aWUDOcH1pH6xejgbSlmI8l1dtJ1yB2zcIhmH8R
    sourceName: hub
    sourceNamespace: olm
    version: v1
  status: Unknown
- resolving: shop.v1.1.0
  resource:
    group: rbac.authorization.k8s.io
    kind: ClusterRole
    manifest: '{"kind":"Bundle","digest":"sha256:1"}'
    name: shop.v1.1.0-5DWtDBOWO38jUnMbI5Pkqm5QZzqXeMTrAlbcBr
    sourceName: hub
    sourceNamespace: olm
    version: v1
  status: Unknown
- resolving: shop.v1.1.0
  resource:
    group: rbac.authorization.k8s.io
    kind: RoleBinding
    manifest: '{"kind":"Bundle","digest":"sha256:1"}'
    name: shop.v1.1.0-shop-7sjQQkKY275q18Se4D5ifhL5zbtn0Po6XpkA0L
    sourceName: hub
    sourceNamespace: olm
    version: v1
  status: Unknown
- resolving: shop.v1.1.0
  resource:
    group: rbac.authorization.k8s.io
    kind: ClusterRoleBinding
    manifest: '{"kind":"Bundle","digest":"sha256:1"}'
    name: shop.v1.1.0-aWUDOcH1pH6xejgbSlmI8l1dtJ1yB2zcIhmH8R
    sourceName: hub
    sourceNamespace: olm
    version: v1
  status: Unknown
- resolving: shop.v1.1.0
  resource:
    group: rbac.authorization.k8s.io
    kind: ClusterRoleBinding
    manifest: '{"kind":"Bundle","digest":"sha256:1"}'
    name: shop.v1.1.0-5DWtDBOWO38jUnMbI5Pkqm5QZzqXeMTrAlbcBr
    sourceName: hub
    sourceNamespace: olm
    version: v1
  status: Unknown
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  annotations:
    owner: platform
    shared: from the Subscription
  labels:
    olm.managed: "true"
    olm.owner: shop.v1.1.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
  name: v1.api.example.com
spec:
  caBundle: dGhlIENB
  group: api.example.com
  groupPriorityMinimum: 2000
  service:
    name: shop-main-service
    namespace: team
    port: 5443
  version: v1
  versionPriority: 15
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    olm.managed: "true"
    olm.opgroup.permissions/aggregate-to-ffce147f753f3424-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
  name: carts.shop.example.com-v2-admin
  ownerReferences:
  - apiVersion: apiextensions.k8s.io/v1
    blockOwnerDeletion: false
    controller: false
    kind: CustomResourceDefinition
    name: carts.shop.example.com
    uid: uid-of-CustomResourceDefinition
rules:
- apiGroups:
  - shop.example.com
  resources:
  - carts
  verbs:
  - '*'
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    olm.managed: "true"
    olm.opgroup.permissions/aggregate-to-ffce147f753f3424-view: "true"
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: carts.shop.example.com-v2-crdview
  ownerReferences:
  - apiVersion: apiextensions.k8s.io/v1
    blockOwnerDeletion: false
    controller: false
    kind: CustomResourceDefinition
    name: carts.shop.example.com
    uid: uid-of-CustomResourceDefinition
rules:
- apiGroups:
  - apiextensions.k8s.io
  resourceNames:
  - carts.shop.example.com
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
    olm.opgroup.permissions/aggregate-to-ffce147f753f3424-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
  name: carts.shop.example.com-v2-edit
  ownerReferences:
  - apiVersion: apiextensions.k8s.io/v1
    blockOwnerDeletion: false
    controller: false
    kind: CustomResourceDefinition
    name: carts.shop.example.com
    uid: uid-of-CustomResourceDefinition
rules:
- apiGroups:
  - shop.example.com
  resources:
  - carts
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
    olm.opgroup.permissions/aggregate-to-ffce147f753f3424-view: "true"
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: carts.shop.example.com-v2-view
  ownerReferences:
  - apiVersion: apiextensions.k8s.io/v1
    blockOwnerDeletion: false
    controller: false
    kind: CustomResourceDefinition
    name: carts.shop.example.com
    uid: uid-of-CustomResourceDefinition
rules:
- apiGroups:
  - shop.example.com
  resources:
  - carts
  verbs:
  - get
  - list
  - watch
---
aggregationRule:
  clusterRoleSelectors:
  - matchLabels:
      olm.opgroup.permissions/aggregate-to-66d8a7f60c9cc740-admin: "true"
  - matchLabels:
      olm.opgroup.permissions/aggregate-to-afe06d95d6658750-admin: "true"
  - matchLabels:
      olm.opgroup.permissions/aggregate-to-ffce147f753f3424-admin: "true"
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
      olm.opgroup.permissions/aggregate-to-66d8a7f60c9cc740-edit: "true"
  - matchLabels:
      olm.opgroup.permissions/aggregate-to-afe06d95d6658750-edit: "true"
  - matchLabels:
      olm.opgroup.permissions/aggregate-to-ffce147f753f3424-edit: "true"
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
      olm.opgroup.permissions/aggregate-to-66d8a7f60c9cc740-view: "true"
  - matchLabels:
      olm.opgroup.permissions/aggregate-to-afe06d95d6658750-view: "true"
  - matchLabels:
      olm.opgroup.permissions/aggregate-to-ffce147f753f3424-view: "true"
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
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    olm.managed: "true"
    olm.opgroup.permissions/aggregate-to-66d8a7f60c9cc740-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
  name: prices-v1-admin
  ownerReferences:
  - apiVersion: apiregistration.k8s.io/v1
    blockOwnerDeletion: false
    controller: false
    kind: APIService
    name: v1.api.example.com
    uid: uid-of-APIService
rules:
- apiGroups:
  - api.example.com
  resources:
  - prices
  verbs:
  - '*'
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    olm.managed: "true"
    olm.opgroup.permissions/aggregate-to-66d8a7f60c9cc740-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
  name: prices-v1-edit
  ownerReferences:
  - apiVersion: apiregistration.k8s.io/v1
    blockOwnerDeletion: false
    controller: false
    kind: APIService
    name: v1.api.example.com
    uid: uid-of-APIService
rules:
- apiGroups:
  - api.example.com
  resources:
  - prices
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
    olm.opgroup.permissions/aggregate-to-66d8a7f60c9cc740-view: "true"
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: prices-v1-view
  ownerReferences:
  - apiVersion: apiregistration.k8s.io/v1
    blockOwnerDeletion: false
    controller: false
    kind: APIService
    name: v1.api.example.com
    uid: uid-of-APIService
rules:
- apiGroups:
  - api.example.com
  resources:
  - prices
  verbs:
  - get
  - list
  - watch
---
aggregationRule:
  clusterRoleSelectors:
  - matchLabels:
      shop: read
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    jolm.dev/package: shop
    jolm.dev/package-version: 1.1.0
    jolm.dev/written-for: team/shop.v1.1.0
    operatorframework.io/installed-alongside-f76c74569d3f0293: team/shop.v1.1.0
  labels:
    olm.managed: "true"
    olm.owner: shop.v1.1.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
  name: shop-readers
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    jolm.dev/package: shop
    jolm.dev/package-version: 1.1.0
    jolm.dev/written-for: team/shop.v1.1.0
    operatorframework.io/installed-alongside-f76c74569d3f0293: team/shop.v1.1.0
  labels:
    olm.managed: "true"
    olm.owner: shop.v1.1.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
    olm.permissions.hash: b4OVPMN7dgB3V2sWBZ9y7yUYuwSTDoSLZPigAP
  name: shop.v1.1.0-5DWtDBOWO38jUnMbI5Pkqm5QZzqXeMTrAlbcBr
rules:
- nonResourceURLs:
  - /metrics
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    jolm.dev/package: shop
    jolm.dev/package-version: 1.1.0
    jolm.dev/written-for: team/shop.v1.1.0
    operatorframework.io/installed-alongside-f76c74569d3f0293: team/shop.v1.1.0
  labels:
    olm.managed: "true"
    olm.owner: shop.v1.1.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
    olm.permissions.hash: co9Ie1Tfo8yIW0y1kUF8SZwNHJWoBVMIoxdVwC
  name: shop.v1.1.0-aWUDOcH1pH6xejgbSlmI8l1dtJ1yB2zcIhmH8R
rules:
- apiGroups:
  - shop.example.com
  resources:
  - carts
  verbs:
  - '*'
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    jolm.dev/derived-for: team/shop.v1.1.0
  labels:
    olm.managed: "true"
    olm.owner: shop.v1.1.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
    olm.permissions.hash: 7x5Kop8hfnWvGpkdkFbuIPi1q4Z0dMUlj60qdW
  name: shop.v1.1.0-shop-7sjQQkKY275q18Se4D5ifhL5zbtn0Po6XpkA0L
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    olm.managed: "true"
    olm.opgroup.permissions/aggregate-to-afe06d95d6658750-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
  name: taxes-v1-admin
  ownerReferences:
  - apiVersion: apiregistration.k8s.io/v1
    blockOwnerDeletion: false
    controller: false
    kind: APIService
    name: v1.api.example.com
    uid: uid-of-APIService
rules:
- apiGroups:
  - api.example.com
  resources:
  - taxes
  verbs:
  - '*'
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    olm.managed: "true"
    olm.opgroup.permissions/aggregate-to-afe06d95d6658750-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
  name: taxes-v1-edit
  ownerReferences:
  - apiVersion: apiregistration.k8s.io/v1
    blockOwnerDeletion: false
    controller: false
    kind: APIService
    name: v1.api.example.com
    uid: uid-of-APIService
rules:
- apiGroups:
  - api.example.com
  resources:
  - taxes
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
    olm.opgroup.permissions/aggregate-to-afe06d95d6658750-view: "true"
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: taxes-v1-view
  ownerReferences:
  - apiVersion: apiregistration.k8s.io/v1
    blockOwnerDeletion: false
    controller: false
    kind: APIService
    name: v1.api.example.com
    uid: uid-of-APIService
rules:
- apiGroups:
  - api.example.com
  resources:
  - taxes
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  annotations:
    jolm.dev/serves: shop.main
  labels:
    olm.managed: "true"
    olm.owner: shop.v1.1.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
  name: shop-main-service-system:auth-delegator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:auth-delegator
subjects:
- kind: ServiceAccount
  name: shop
  namespace: team
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  annotations:
    jolm.dev/package: shop
    jolm.dev/package-version: 1.1.0
    jolm.dev/written-for: team/shop.v1.1.0
    operatorframework.io/installed-alongside-f76c74569d3f0293: team/shop.v1.1.0
  labels:
    olm.managed: "true"
    olm.owner: shop.v1.1.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
    olm.permissions.hash: 4ZfqnEche0Z7LMZuKEXQtBEmhtYollaIOnOrp3
  name: shop.v1.1.0-5DWtDBOWO38jUnMbI5Pkqm5QZzqXeMTrAlbcBr
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: shop.v1.1.0-5DWtDBOWO38jUnMbI5Pkqm5QZzqXeMTrAlbcBr
subjects:
- kind: ServiceAccount
  name: shop-worker
  namespace: team
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  annotations:
    jolm.dev/package: shop
    jolm.dev/package-version: 1.1.0
    jolm.dev/written-for: team/shop.v1.1.0
    operatorframework.io/installed-alongside-f76c74569d3f0293: team/shop.v1.1.0
  labels:
    olm.managed: "true"
    olm.owner: shop.v1.1.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
    olm.permissions.hash: 2wyTfXMgPhEzCJqu2wpWnKptBmfb2VQbXDr1OQ
  name: shop.v1.1.0-aWUDOcH1pH6xejgbSlmI8l1dtJ1yB2zcIhmH8R
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: shop.v1.1.0-aWUDOcH1pH6xejgbSlmI8l1dtJ1yB2zcIhmH8R
subjects:
- kind: ServiceAccount
  name: shop
  namespace: team
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  annotations:
    jolm.dev/derived-for: team/shop.v1.1.0
  labels:
    olm.managed: "true"
    olm.owner: shop.v1.1.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
    olm.permissions.hash: cRlBAUGbRbTZ2654Vn1PejHX3FciAZz9giPFWj
  name: shop.v1.1.0-shop-7sjQQkKY275q18Se4D5ifhL5zbtn0Po6XpkA0L
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: shop.v1.1.0-shop-7sjQQkKY275q18Se4D5ifhL5zbtn0Po6XpkA0L
subjects:
- kind: ServiceAccount
  name: shop
  namespace: team
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  annotations:
    certified: "false"
    jolm.dev/copied-metadata: 461db7189f5a1979
    olm.operatorGroup: group
    olm.operatorNamespace: team
    operatorframework.io/properties: '{"properties":[{"type":"olm.package","value":{"packageName":"shop"}}]}'
    shared: from the CSV
  labels:
    olm.copiedFrom: team
    operatorframework.io/arch.amd64: supported
  name: shop.v1.1.0
  namespace: any
spec:
  apiservicedefinitions:
    owned:
    - containerPort: 5443
      deploymentName: shop.main
      group: api.example.com
      kind: Price
      name: prices
      version: v1
    - containerPort: 5443
      deploymentName: shop.main
      group: api.example.com
      kind: Tax
      name: taxes
      version: v1
  customresourcedefinitions:
    owned:
    - kind: Cart
      name: carts.shop.example.com
      version: v2
  displayName: Shop
  install:
    spec:
      deployments: []
    strategy: deployment
  installModes:
  - supported: true
    type: AllNamespaces
  replaces: shop.v1.0.0
  version: 1.1.0
  webhookdefinitions:
  - admissionReviewVersions:
    - v1
    deploymentName: shop.main
    generateName: vcart.example.com
    rules:
    - apiGroups:
      - shop.example.com
      apiVersions:
      - v2
      operations:
      - CREATE
      resources:
      - carts
    sideEffects: None
    targetPort: 9443
    type: ValidatingAdmissionWebhook
    webhookPath: /validate
  - admissionReviewVersions:
    - v1
    conversionCRDs:
    - carts.shop.example.com
    deploymentName: shop.main
    generateName: ccart.example.com
    sideEffects: None
    targetPort: 9443
    type: ConversionWebhook
    webhookPath: /convert
status:
  reason: Copied
  specHash: d55d596f89815052
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  annotations:
    alm-examples: '[]'
    certified: "false"
    jolm.dev/bundle: '{"catalog":"olm/hub","package":"shop","name":"shop.v1.1.0","image":"example.invalid/bundle","digest":"sha256:1"}'
    olm.operatorGroup: group
    olm.operatorNamespace: team
    olm.targetNamespaces: ""
    operatorframework.io/properties: '{"properties":[{"type":"olm.package","value":{"packageName":"shop"}}]}'
    shared: from the CSV
  finalizers:
  - operators.coreos.com/csv-cleanup
  labels:
    operatorframework.io/arch.amd64: supported
    operators.coreos.com/shop.team: ""
  name: shop.v1.1.0
  namespace: team
  uid: uid-of-ClusterServiceVersion
spec:
  apiservicedefinitions:
    owned:
    - containerPort: 5443
      deploymentName: shop.main
      group: api.example.com
      kind: Price
      name: prices
      version: v1
    - containerPort: 5443
      deploymentName: shop.main
      group: api.example.com
      kind: Tax
      name: taxes
      version: v1
  customresourcedefinitions:
    owned:
    - kind: Cart
      name: carts.shop.example.com
      version: v2
  description: Sells things.
  displayName: Shop
  icon:
  - base64data: aWNvbg==
    mediatype: image/png
  install:
    spec:
      clusterPermissions:
      - rules:
        - apiGroups:
          - shop.example.com
          resources:
          - carts
          verbs:
          - '*'
        serviceAccountName: shop
      - rules:
        - nonResourceURLs:
          - /metrics
          verbs:
          - get
        serviceAccountName: shop-worker
      deployments:
      - label:
          tier: control
        name: shop.main
        spec:
          selector:
            matchLabels:
              app: shop
          template:
            metadata:
              annotations:
                shared: from the template
              creationTimestamp: null
              labels:
                app: shop
                version: "1"
            spec:
              containers:
              - env:
                - name: LEVEL
                  value: info
                - name: PORT
                  value: "80"
                - name: LEVEL
                  value: warn
                image: example.invalid/shop
                name: manager
                resources:
                  limits:
                    cpu: 0.5
                    memory: 1024Mi
                volumeMounts:
                - mountPath: /tmp/k8s-webhook-server/serving-certs
                  name: cert
                  readOnly: true
              initContainers:
              - image: example.invalid/shop
                name: prepare
              serviceAccountName: shop
              volumes:
              - name: cert
                secret:
                  secretName: from-cert-manager
      - name: shop-worker
        spec:
          replicas: 2
          selector:
            matchLabels:
              app: worker
          strategy:
            type: Recreate
          template:
            metadata:
              labels:
                app: worker
            spec:
              containers:
              - args: []
                fieldOfALaterKubernetes: true
                image: example.invalid/shop
                name: worker
              serviceAccountName: shop-worker
      permissions:
      - rules:
        - apiGroups:
          - ""
          resources:
          - configmaps
          verbs:
          - get
          - list
          - watch
        serviceAccountName: shop
    strategy: deployment
  installModes:
  - supported: true
    type: AllNamespaces
  replaces: shop.v1.0.0
  version: 1.1.0
  webhookdefinitions:
  - admissionReviewVersions:
    - v1
    deploymentName: shop.main
    generateName: vcart.example.com
    rules:
    - apiGroups:
      - shop.example.com
      apiVersions:
      - v2
      operations:
      - CREATE
      resources:
      - carts
    sideEffects: None
    targetPort: 9443
    type: ValidatingAdmissionWebhook
    webhookPath: /validate
  - admissionReviewVersions:
    - v1
    conversionCRDs:
    - carts.shop.example.com
    deploymentName: shop.main
    generateName: ccart.example.com
    sideEffects: None
    targetPort: 9443
    type: ConversionWebhook
    webhookPath: /convert
---
apiVersion: v1
data:
  currency: €
kind: ConfigMap
metadata:
  annotations:
    jolm.dev/package: shop
    jolm.dev/package-version: 1.1.0
    jolm.dev/written-for: team/shop.v1.1.0
    operatorframework.io/installed-alongside-f76c74569d3f0293: team/shop.v1.1.0
  labels:
    olm.managed: "true"
    replicas: "2"
  name: shop
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: shop.v1.1.0
    uid: uid-of-ClusterServiceVersion
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    jolm.dev/package: shop
    jolm.dev/package-version: 1.1.0
    jolm.dev/written-for: team/shop.v1.1.0
    operatorframework.io/installed-alongside-f76c74569d3f0293: team/shop.v1.1.0
  labels:
    olm.managed: "true"
  name: carts.shop.example.com
spec:
  group: shop.example.com
  names:
    kind: Cart
    plural: carts
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        type: object
    served: true
    storage: false
  - name: v2
    schema:
      openAPIV3Schema:
        type: object
    served: true
    storage: true
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    owner: platform
    shared: from the Subscription
  labels:
    olm.deployment-spec-hash: 8TMyZSBFSRtbnkwOI9J4nOm4ViJ8GGePVANTtW
    olm.managed: "true"
    olm.owner: shop.v1.1.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
  name: shop-worker
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: shop.v1.1.0
    uid: uid-of-ClusterServiceVersion
spec:
  replicas: 2
  revisionHistoryLimit: 1
  selector:
    matchLabels:
      app: worker
  strategy:
    type: Recreate
  template:
    metadata:
      annotations:
        alm-examples: '[]'
        certified: "false"
        olm.operatorGroup: group
        olm.operatorNamespace: team
        olm.targetNamespaces: ""
        operatorframework.io/properties: '{"properties":[{"type":"olm.package","value":{"packageName":"shop"}}]}'
        owner: platform
        shared: from the CSV
      labels:
        app: worker
    spec:
      containers:
      - args: []
        env:
        - name: LEVEL
          value: debug
        - name: HTTP_PROXY
          value: http://proxy.invalid:3128
        - name: NO_PROXY
          value: .svc
        - name: OPERATOR_CONDITION_NAME
          value: shop.v1.1.0
        fieldOfALaterKubernetes: true
        image: example.invalid/shop
        name: worker
      serviceAccount: shop-worker
      serviceAccountName: shop-worker
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    owner: platform
    shared: from the Subscription
  labels:
    olm.deployment-spec-hash: ahOiYpiUHRyvG3qJuQzlvHoriXxrzVXVxgn62e
    olm.managed: "true"
    olm.owner: shop.v1.1.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
    tier: control
  name: shop.main
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: shop.v1.1.0
    uid: uid-of-ClusterServiceVersion
spec:
  revisionHistoryLimit: 1
  selector:
    matchLabels:
      app: shop
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        alm-examples: '[]'
        certified: "false"
        olm.operatorGroup: group
        olm.operatorNamespace: team
        olm.targetNamespaces: ""
        olmcahash: hash-of-the-ca
        operatorframework.io/properties: '{"properties":[{"type":"olm.package","value":{"packageName":"shop"}}]}'
        owner: platform
        shared: from the CSV
      labels:
        app: shop
        version: "1"
    spec:
      containers:
      - env:
        - name: PORT
          value: "80"
        - name: LEVEL
          value: debug
        - name: HTTP_PROXY
          value: http://proxy.invalid:3128
        - name: NO_PROXY
          value: .svc
        - name: OPERATOR_CONDITION_NAME
          value: shop.v1.1.0
        image: example.invalid/shop
        name: manager
        resources:
          limits:
            cpu: 0.5
            memory: 1024Mi
        volumeMounts:
        - mountPath: /tmp/k8s-webhook-server/serving-certs
          name: webhook-cert
        - mountPath: /apiserver.local.config/certificates
          name: apiservice-cert
      initContainers:
      - image: example.invalid/shop
        name: prepare
      serviceAccount: shop
      serviceAccountName: shop
      volumes:
      - name: apiservice-cert
        secret:
          items:
          - key: tls.crt
            path: apiserver.crt
          - key: tls.key
            path: apiserver.key
          secretName: shop-main-service-cert
      - name: webhook-cert
        secret:
          items:
          - key: tls.crt
            path: tls.crt
          - key: tls.key
            path: tls.key
          secretName: shop-main-service-cert
---
apiVersion: operators.coreos.com/v2
kind: OperatorCondition
metadata:
  labels:
    operators.coreos.com/shop.team: ""
  name: shop.v1.1.0
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: true
    kind: ClusterServiceVersion
    name: shop.v1.1.0
    uid: uid-of-ClusterServiceVersion
  uid: uid-of-OperatorCondition
spec:
  deployments:
  - shop.main
  - shop-worker
  serviceAccounts:
  - shop
  - shop-worker
  - shop
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  annotations:
    jolm.dev/package: shop
    jolm.dev/package-version: 1.1.0
    jolm.dev/written-for: team/shop.v1.1.0
    operatorframework.io/installed-alongside-f76c74569d3f0293: team/shop.v1.1.0
  labels:
    olm.managed: "true"
    olm.owner: shop.v1.1.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
  name: shop
value: 1000
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  annotations:
    jolm.dev/serves: shop.main
  labels:
    olm.managed: "true"
  name: shop-main-service-cert
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: shop.v1.1.0
    uid: uid-of-ClusterServiceVersion
rules:
- apiGroups:
  - ""
  resourceNames:
  - shop-main-service-cert
  resources:
  - secrets
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    olm.managed: "true"
  name: shop.v1.1.0
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v2
    blockOwnerDeletion: false
    controller: true
    kind: OperatorCondition
    name: shop.v1.1.0
    uid: uid-of-OperatorCondition
rules:
- apiGroups:
  - operators.coreos.com
  resourceNames:
  - shop.v1.1.0
  resources:
  - operatorconditions
  verbs:
  - get
  - update
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  annotations:
    jolm.dev/package: shop
    jolm.dev/package-version: 1.1.0
    jolm.dev/written-for: team/shop.v1.1.0
    operatorframework.io/installed-alongside-f76c74569d3f0293: team/shop.v1.1.0
  labels:
    olm.managed: "true"
    olm.owner: shop.v1.1.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
    olm.permissions.hash: 7x5Kop8hfnWvGpkdkFbuIPi1q4Z0dMUlj60qdW
  name: shop.v1.1.0-shop-7sjQQkKY275q18Se4D5ifhL5zbtn0Po6XpkA0L
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: shop.v1.1.0
    uid: uid-of-ClusterServiceVersion
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    jolm.dev/serves: shop.main
  labels:
    olm.managed: "true"
    olm.owner: shop.v1.1.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
  name: shop-main-service-auth-reader
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: extension-apiserver-authentication-reader
subjects:
- kind: ServiceAccount
  name: shop
  namespace: team
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    jolm.dev/serves: shop.main
  labels:
    olm.managed: "true"
  name: shop-main-service-cert
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: shop.v1.1.0
    uid: uid-of-ClusterServiceVersion
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: shop-main-service-cert
subjects:
- kind: ServiceAccount
  name: shop
  namespace: team
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    olm.managed: "true"
  name: shop.v1.1.0
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v2
    blockOwnerDeletion: false
    controller: true
    kind: OperatorCondition
    name: shop.v1.1.0
    uid: uid-of-OperatorCondition
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: shop.v1.1.0
subjects:
- kind: ServiceAccount
  name: shop
- kind: ServiceAccount
  name: shop-worker
- kind: ServiceAccount
  name: shop
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    jolm.dev/package: shop
    jolm.dev/package-version: 1.1.0
    jolm.dev/written-for: team/shop.v1.1.0
    operatorframework.io/installed-alongside-f76c74569d3f0293: team/shop.v1.1.0
  labels:
    olm.managed: "true"
    olm.owner: shop.v1.1.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
    olm.permissions.hash: cRlBAUGbRbTZ2654Vn1PejHX3FciAZz9giPFWj
  name: shop.v1.1.0-shop-7sjQQkKY275q18Se4D5ifhL5zbtn0Po6XpkA0L
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: shop.v1.1.0
    uid: uid-of-ClusterServiceVersion
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: shop.v1.1.0-shop-7sjQQkKY275q18Se4D5ifhL5zbtn0Po6XpkA0L
subjects:
- kind: ServiceAccount
  name: shop
  namespace: team
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    jolm.dev/package: shop
    jolm.dev/package-version: 1.1.0
    jolm.dev/written-for: team/shop.v1.1.0
    operatorframework.io/installed-alongside-f76c74569d3f0293: team/shop.v1.1.0
  labels:
    olm.managed: "true"
  name: shop
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: shop.v1.1.0
    uid: uid-of-ClusterServiceVersion
stringData:
  a: b
---
apiVersion: v1
data:
  tls.crt: Y2VydA==
kind: Secret
metadata:
  annotations:
    jolm.dev/serves: shop.main
    olmcahash: hash-of-the-ca
  labels:
    olm.managed: "true"
  name: shop-main-service-cert
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: shop.v1.1.0
    uid: uid-of-ClusterServiceVersion
type: kubernetes.io/tls
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    jolm.dev/package: shop
    jolm.dev/package-version: 1.1.0
    jolm.dev/written-for: team/shop.v1.1.0
    operatorframework.io/installed-alongside-f76c74569d3f0293: team/shop.v1.1.0
  labels:
    olm.managed: "true"
  name: shop-main-service
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: shop.v1.1.0
    uid: uid-of-ClusterServiceVersion
spec:
  ports:
  - name: "8080"
    port: 8080
  - name: "5443"
    port: 5443
    protocol: TCP
    targetPort: 5443
  - name: "443"
    port: 443
    protocol: TCP
    targetPort: 9443
  selector:
    app: shop
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    jolm.dev/serves: shop.main
  labels:
    olm.managed: "true"
  name: shop-main-service
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: shop.v1.1.0
    uid: uid-of-ClusterServiceVersion
spec:
  ports:
  - name: "5443"
    port: 5443
    protocol: TCP
    targetPort: 5443
  - name: "443"
    port: 443
    protocol: TCP
    targetPort: 9443
  selector:
    app: shop
---
apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  annotations:
    jolm.dev/package: shop
    jolm.dev/package-version: 1.1.0
    jolm.dev/written-for: team/shop.v1.1.0
    operatorframework.io/installed-alongside-f76c74569d3f0293: team/shop.v1.1.0
  labels:
    olm.managed: "true"
  name: shop
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: shop.v1.1.0
    uid: uid-of-ClusterServiceVersion
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    jolm.dev/package: shop
    jolm.dev/package-version: 1.1.0
    jolm.dev/written-for: team/shop.v1.1.0
    operatorframework.io/installed-alongside-f76c74569d3f0293: team/shop.v1.1.0
  labels:
    olm.managed: "true"
  name: shop-worker
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: shop.v1.1.0
    uid: uid-of-ClusterServiceVersion
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  labels:
    olm.managed: "true"
    olm.owner: shop.v1.1.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
    olm.webhook-description-generate-name: vcart.example.com
    olm.webhook-description-hash: 6kweORuA2YuuYadkZuM8xlElDfESPE5rQwX5QV
  name: vcart.example.com-f3453b30
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle: dGhlIENB
    service:
      name: shop-main-service
      namespace: team
      path: /validate
      port: 443
  name: vcart.example.com
  objectSelector: {}
  rules:
  - apiGroups:
    - shop.example.com
    apiVersions:
    - v2
    operations:
    - CREATE
    resources:
    - carts
  sideEffects: None
