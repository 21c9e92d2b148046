apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop.main
  namespace: team
  labels:
    tier: control
    olm.deployment-spec-hash: bqxG2LixQTYyihFYmBD08lebFKclpEVA0L2RUa
    olm.managed: "true"
    olm.owner: shop.v1.0.0
    olm.owner.namespace: team
    olm.owner.kind: ClusterServiceVersion
  annotations:
    shared: from the Subscription
    owner: platform
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    kind: ClusterServiceVersion
    name: shop.v1.0.0
    uid: csv-uid
    controller: false
    blockOwnerDeletion: false
spec:
  revisionHistoryLimit: 1
  selector:
    matchLabels:
      app: shop
    matchExpressions:
    - key: role
      operator: In
      values:
      - main
      - spare
  template:
    metadata:
      labels:
        app: shop
        role: main
        version: "1"
      annotations:
        shared: from the CSV
        scrape: "true"
        olm.targetNamespaces: prod
        olmcahash: hash
        owner: platform
    spec:
      volumes:
      - name: apiservice-cert
        secret:
          secretName: shop-main-service-cert
          items:
          - key: tls.crt
            path: apiserver.crt
          - key: tls.key
            path: apiserver.key
      - name: webhook-cert
        secret:
          secretName: shop-main-service-cert
          items:
          - key: tls.crt
            path: tls.crt
          - key: tls.key
            path: tls.key
      initContainers:
      - name: prepare
        image: shop
      containers:
      - name: manager
        image: shop
        env:
        - name: PORT
          value: "80"
        - name: LEVEL
          value: debug
        - name: OPERATOR_CONDITION_NAME
          value: shop.v1.0.0
        volumeMounts:
        - name: webhook-cert
          mountPath: /tmp/k8s-webhook-server/serving-certs
        - name: apiservice-cert
          mountPath: /apiserver.local.config/certificates
      - name: sidecar
        image: shop
        volumeMounts:
        - name: apiservice-cert
          mountPath: /own/path
        - name: webhook-cert
          mountPath: /tmp/k8s-webhook-server/serving-certs
        env:
        - name: LEVEL
          value: debug
        - name: OPERATOR_CONDITION_NAME
          value: shop.v1.0.0
      serviceAccountName: default
      serviceAccount: default
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
---
apiVersion: v1
kind: Service
metadata:
  name: shop-main-service
  namespace: team
  annotations:
    jolm.dev/serves: shop.main
  labels:
    olm.managed: "true"
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    kind: ClusterServiceVersion
    name: shop.v1.0.0
    uid: csv-uid
    controller: false
    blockOwnerDeletion: false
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
  - name: "444"
    port: 444
    protocol: TCP
    targetPort: inject
  selector:
    app: shop
    role: main
---
apiVersion: v1
kind: Secret
metadata:
  name: shop-main-service-cert
  namespace: team
  annotations:
    jolm.dev/serves: shop.main
    olmcahash: hash
  labels:
    olm.managed: "true"
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    kind: ClusterServiceVersion
    name: shop.v1.0.0
    uid: csv-uid
    controller: false
    blockOwnerDeletion: false
type: kubernetes.io/tls
data:
  tls.crt: Y2VydA==
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: shop-main-service-cert
  namespace: team
  annotations:
    jolm.dev/serves: shop.main
  labels:
    olm.managed: "true"
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    kind: ClusterServiceVersion
    name: shop.v1.0.0
    uid: csv-uid
    controller: false
    blockOwnerDeletion: false
rules:
- verbs:
  - get
  apiGroups:
  - ""
  resources:
  - secrets
  resourceNames:
  - shop-main-service-cert
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: shop-main-service-cert
  namespace: team
  annotations:
    jolm.dev/serves: shop.main
  labels:
    olm.managed: "true"
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    kind: ClusterServiceVersion
    name: shop.v1.0.0
    uid: csv-uid
    controller: false
    blockOwnerDeletion: false
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: shop-main-service-cert
subjects:
- kind: ServiceAccount
  name: default
  namespace: team
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: shop-main-service-system:auth-delegator
  annotations:
    jolm.dev/serves: shop.main
  labels:
    olm.managed: "true"
    olm.owner: shop.v1.0.0
    olm.owner.namespace: team
    olm.owner.kind: ClusterServiceVersion
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:auth-delegator
subjects:
- kind: ServiceAccount
  name: default
  namespace: team
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: shop-main-service-auth-reader
  namespace: kube-system
  annotations:
    jolm.dev/serves: shop.main
  labels:
    olm.managed: "true"
    olm.owner: shop.v1.0.0
    olm.owner.namespace: team
    olm.owner.kind: ClusterServiceVersion
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: extension-apiserver-authentication-reader
subjects:
- kind: ServiceAccount
  name: default
  namespace: team
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: vcart.example.com-f3453b30
  labels:
    olm.managed: "true"
    olm.owner: shop.v1.0.0
    olm.owner.namespace: team
    olm.owner.kind: ClusterServiceVersion
    olm.webhook-description-generate-name: vcart.example.com
    olm.webhook-description-hash: cqFbj26hZzSDKRTzJ1w4O9jCPf3KBchfg5wCQy
webhooks:
- name: vcart.example.com
  clientConfig:
    service:
      namespace: team
      name: shop-main-service
      port: 443
      path: /validate
    caBundle: Q0E=
  admissionReviewVersions:
  - v1
  sideEffects: None
  rules:
  - apiGroups:
    - shop.example.com
    apiVersions:
    - v1
    operations:
    - CREATE
    resources:
    - carts
  objectSelector: {}
  namespaceSelector:
    matchLabels:
      olm.operatorgroup.uid/group-uid: ""
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: mpod.example.com-f3453b30
  labels:
    olm.managed: "true"
    olm.owner: shop.v1.0.0
    olm.owner.namespace: team
    olm.owner.kind: ClusterServiceVersion
    olm.webhook-description-generate-name: mpod.example.com
    olm.webhook-description-hash: 7OEgPnV00ghgJ17P7RKXFrrnndZ12G05HJQBsh
webhooks:
- name: mpod.example.com
  clientConfig:
    service:
      namespace: team
      name: shop-main-service
      port: 444
    caBundle: Q0E=
  admissionReviewVersions:
  - v1
  sideEffects: None
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    operations:
    - CREATE
    resources:
    - pods
    - nodes
  failurePolicy: Ignore
  reinvocationPolicy: IfNeeded
  objectSelector: {}
  namespaceSelector:
    matchLabels:
      olm.operatorgroup.uid/group-uid: ""
  matchConditions:
  - name: jolm.dev/within-targets
    expression: (has(request.namespace) && request.namespace != '') || request.resource.resource == 'namespaces' || request.resource.group in ["api.example.com","shop.example.com"]
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: v1.api.example.com
  labels:
    olm.managed: "true"
    olm.owner: shop.v1.0.0
    olm.owner.namespace: team
    olm.owner.kind: ClusterServiceVersion
  annotations:
    shared: from the Subscription
    owner: platform
spec:
  group: api.example.com
  version: v1
  groupPriorityMinimum: 2000
  versionPriority: 15
  service:
    namespace: team
    name: shop-main-service
    port: 5443
  caBundle: Q0E=
---
carts.shop.example.com:
  strategy: Webhook
  webhook:
    clientConfig:
      service:
        namespace: team
        name: shop-main-service
        port: 443
        path: /
      caBundle: Q0E=
    conversionReviewVersions:
    - v1
