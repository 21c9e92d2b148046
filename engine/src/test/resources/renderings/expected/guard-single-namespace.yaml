conversions: {}
fingerprint: 62187dbe8a3df9ac9ae04f54fd3dca69ca667433
steps:
- resolving: guard.v2.0.0
  resource:
    group: operators.coreos.com
    kind: ClusterServiceVersion
    manifest: '{"kind":"Bundle","release":{"bundle":{"catalog":"olm/hub","package":"guard","name":"guard.v2.0.0","image":"example.invalid/bundle","digest":"sha256:1"},"channel":"stable","properties":"{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"guard\"}}]}","dependency":false}}'
    name: guard.v2.0.0
    sourceName: hub
    sourceNamespace: olm
    version: v1alpha1
  status: Unknown
- resolving: guard.v2.0.0
  resource:
    group: ""
    kind: ServiceAccount
    manifest: '{"kind":"Bundle","digest":"sha256:1"}'
    name: guard
    sourceName: hub
    sourceNamespace: olm
    version: v1
  status: Unknown
- resolving: guard.v2.0.0
  resource:
    group: rbac.authorization.k8s.io
    kind: Role
    manifest: '{"kind":"Bundle","digest":"sha256:1"}'
    name: guard.v2.0.0-guard-9MbvlDbB2ukxLlhk2vk2nogKLH32iXwNVnxl3B
    sourceName: hub
    sourceNamespace: olm
    version: v1
  status: Unknown
- resolving: guard.v2.0.0
  resource:
    group: rbac.authorization.k8s.io
    kind: RoleBinding
    manifest: '{"kind":"Bundle","digest":"sha256:1"}'
    name: guard.v2.0.0-guard-9MbvlDbB2ukxLlhk2vk2nogKLH32iXwNVnxl3B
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
    olm.owner: group
    olm.owner.kind: OperatorGroup
    olm.owner.namespace: team
  name: olm.og.group.admin-3e2nlEobTAr3o7qZgCkKbdxklkCDlBs0grbvwd
---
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
kind: ClusterRoleBinding
metadata:
  annotations:
    jolm.dev/serves: guard
  labels:
    olm.managed: "true"
    olm.owner: guard.v2.0.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
  name: guard-service-system:auth-delegator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:auth-delegator
subjects:
- kind: ServiceAccount
  name: guard
  namespace: team
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  annotations:
    jolm.dev/copied-metadata: 615c7f9865c1bd86
    olm.operatorGroup: group
    olm.operatorNamespace: team
    operatorframework.io/properties: '{"properties":[{"type":"olm.package","value":{"packageName":"guard"}}]}'
  labels:
    olm.copiedFrom: team
  name: guard.v2.0.0
  namespace: prod
spec:
  displayName: ""
  install:
    spec:
      deployments: []
    strategy: deployment
  installModes:
  - supported: true
    type: OwnNamespace
  - supported: true
    type: SingleNamespace
  - supported: true
    type: MultiNamespace
  - supported: true
    type: AllNamespaces
  version: 2.0.0
  webhookdefinitions:
  - admissionReviewVersions:
    - v1
    containerPort: 8443
    deploymentName: guard
    failurePolicy: Ignore
    generateName: mpod.example.com
    reinvocationPolicy: IfNeeded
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
    sideEffects: None
    targetPort: inject
    timeoutSeconds: 5
    type: MutatingAdmissionWebhook
status:
  reason: Copied
  specHash: 4cc5c5c4e9a5f6d1
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  annotations:
    jolm.dev/bundle: '{"catalog":"olm/hub","package":"guard","name":"guard.v2.0.0","image":"example.invalid/bundle","digest":"sha256:1"}'
    olm.operatorGroup: group
    olm.operatorNamespace: team
    olm.targetNamespaces: prod
    operatorframework.io/properties: '{"properties":[{"type":"olm.package","value":{"packageName":"guard"}}]}'
  finalizers:
  - operators.coreos.com/csv-cleanup
  labels:
    operators.coreos.com/guard.team: ""
  name: guard.v2.0.0
  namespace: team
  uid: uid-of-ClusterServiceVersion
spec:
  displayName: ""
  install:
    spec:
      deployments:
      - name: guard
        spec:
          selector:
            matchLabels:
              app: guard
          template:
            metadata:
              labels:
                app: guard
            spec:
              containers:
              - env:
                - name: WATCH_NAMESPACE
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.annotations['olm.targetNamespaces']
                image: example.invalid/guard
                name: manager
                ports:
                - containerPort: 9443
                  name: inject
              nodeSelector:
                kubernetes.io/os: linux
              serviceAccountName: guard
              tolerations:
              - key: shipped
                operator: Exists
      permissions:
      - rules:
        - apiGroups:
          - ""
          resources:
          - pods
          verbs:
          - get
          - patch
        serviceAccountName: guard
    strategy: deployment
  installModes:
  - supported: true
    type: OwnNamespace
  - supported: true
    type: SingleNamespace
  - supported: true
    type: MultiNamespace
  - supported: true
    type: AllNamespaces
  version: 2.0.0
  webhookdefinitions:
  - admissionReviewVersions:
    - v1
    containerPort: 8443
    deploymentName: guard
    failurePolicy: Ignore
    generateName: mpod.example.com
    reinvocationPolicy: IfNeeded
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
    sideEffects: None
    targetPort: inject
    timeoutSeconds: 5
    type: MutatingAdmissionWebhook
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    olm.deployment-spec-hash: 1NeTRxwNAPG5gSLpJ3kV4fT8FwbGSnmZZbDuMv
    olm.managed: "true"
    olm.owner: guard.v2.0.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
  name: guard
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: guard.v2.0.0
    uid: uid-of-ClusterServiceVersion
spec:
  revisionHistoryLimit: 1
  selector:
    matchLabels:
      app: guard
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
        olm.targetNamespaces: prod
        olmcahash: hash-of-the-ca
        operatorframework.io/properties: '{"properties":[{"type":"olm.package","value":{"packageName":"guard"}}]}'
      labels:
        app: guard
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: zone
                operator: Exists
      containers:
      - env:
        - name: WATCH_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.annotations['olm.targetNamespaces']
        - name: HTTPS_PROXY
          value: http://own.invalid
        - name: OPERATOR_CONDITION_NAME
          value: guard.v2.0.0
        envFrom:
        - configMapRef:
            name: settings
        image: example.invalid/guard
        name: manager
        ports:
        - containerPort: 9443
          name: inject
        resources:
          requests:
            cpu: 100m
        volumeMounts:
        - mountPath: /apiserver.local.config/certificates
          name: apiservice-cert
        - mountPath: /tmp/k8s-webhook-server/serving-certs
          name: webhook-cert
        - mountPath: /etc/trust
          name: trust
      nodeSelector:
        pool: infra
      serviceAccount: guard
      serviceAccountName: guard
      tolerations:
      - key: shipped
        operator: Exists
      - effect: NoSchedule
        key: infra
      volumes:
      - name: apiservice-cert
        secret:
          items:
          - key: tls.crt
            path: apiserver.crt
          - key: tls.key
            path: apiserver.key
          secretName: guard-service-cert
      - name: webhook-cert
        secret:
          items:
          - key: tls.crt
            path: tls.crt
          - key: tls.key
            path: tls.key
          secretName: guard-service-cert
      - configMap:
          name: trust
        name: trust
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  labels:
    olm.managed: "true"
    olm.owner: guard.v2.0.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
    olm.webhook-description-generate-name: mpod.example.com
    olm.webhook-description-hash: 3ECq6alhhPninwuEzqwt65Gps2aGGIxX37viiA
  name: mpod.example.com-80641051
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle: dGhlIENB
    service:
      name: guard-service
      namespace: team
      port: 8443
  failurePolicy: Ignore
  matchConditions:
  - expression: (has(request.namespace) && request.namespace != '') || request.resource.resource == 'namespaces'
    name: jolm.dev/within-targets
  name: mpod.example.com
  namespaceSelector:
    matchLabels:
      olm.operatorgroup.uid/uid-of-OperatorGroup: ""
  objectSelector: {}
  reinvocationPolicy: IfNeeded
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
  sideEffects: None
  timeoutSeconds: 5
---
apiVersion: operators.coreos.com/v2
kind: OperatorCondition
metadata:
  labels:
    operators.coreos.com/guard.team: ""
  name: guard.v2.0.0
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: true
    kind: ClusterServiceVersion
    name: guard.v2.0.0
    uid: uid-of-ClusterServiceVersion
  uid: uid-of-OperatorCondition
spec:
  deployments:
  - guard
  serviceAccounts:
  - guard
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  annotations:
    jolm.dev/derived-for: team/guard.v2.0.0
  labels:
    olm.copiedFrom: team
    olm.managed: "true"
    olm.owner: guard.v2.0.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: prod
    olm.permissions.hash: ZgUKVh15qRncAVL9Lc4W5SRECn1Nqa2dTvd1l
  name: guard.v2.0.0-guard-9MbvlDbB2ukxLlhk2vk2nogKLH32iXwNVnxl3B
  namespace: prod
rules:
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - get
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  annotations:
    jolm.dev/serves: guard
  labels:
    olm.managed: "true"
  name: guard-service-cert
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: guard.v2.0.0
    uid: uid-of-ClusterServiceVersion
rules:
- apiGroups:
  - ""
  resourceNames:
  - guard-service-cert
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
  name: guard.v2.0.0
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v2
    blockOwnerDeletion: false
    controller: true
    kind: OperatorCondition
    name: guard.v2.0.0
    uid: uid-of-OperatorCondition
rules:
- apiGroups:
  - operators.coreos.com
  resourceNames:
  - guard.v2.0.0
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
    jolm.dev/package: guard
    jolm.dev/package-version: 2.0.0
    jolm.dev/written-for: team/guard.v2.0.0
    operatorframework.io/installed-alongside-b7e6852916290afc: team/guard.v2.0.0
  labels:
    olm.managed: "true"
    olm.owner: guard.v2.0.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
    olm.permissions.hash: ZgUKVh15qRncAVL9Lc4W5SRECn1Nqa2dTvd1l
  name: guard.v2.0.0-guard-9MbvlDbB2ukxLlhk2vk2nogKLH32iXwNVnxl3B
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: guard.v2.0.0
    uid: uid-of-ClusterServiceVersion
rules:
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - get
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    jolm.dev/serves: guard
  labels:
    olm.managed: "true"
    olm.owner: guard.v2.0.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
  name: guard-service-auth-reader
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: extension-apiserver-authentication-reader
subjects:
- kind: ServiceAccount
  name: guard
  namespace: team
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    jolm.dev/derived-for: team/guard.v2.0.0
  labels:
    olm.copiedFrom: team
    olm.managed: "true"
    olm.owner: guard.v2.0.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: prod
    olm.permissions.hash: bxahooUy4x9g42o9X4g2gIYjCq5gSv8HbvjBZj
  name: guard.v2.0.0-guard-9MbvlDbB2ukxLlhk2vk2nogKLH32iXwNVnxl3B
  namespace: prod
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: guard.v2.0.0-guard-9MbvlDbB2ukxLlhk2vk2nogKLH32iXwNVnxl3B
subjects:
- kind: ServiceAccount
  name: guard
  namespace: team
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    jolm.dev/serves: guard
  labels:
    olm.managed: "true"
  name: guard-service-cert
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: guard.v2.0.0
    uid: uid-of-ClusterServiceVersion
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: guard-service-cert
subjects:
- kind: ServiceAccount
  name: guard
  namespace: team
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    olm.managed: "true"
  name: guard.v2.0.0
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v2
    blockOwnerDeletion: false
    controller: true
    kind: OperatorCondition
    name: guard.v2.0.0
    uid: uid-of-OperatorCondition
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: guard.v2.0.0
subjects:
- kind: ServiceAccount
  name: guard
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    jolm.dev/package: guard
    jolm.dev/package-version: 2.0.0
    jolm.dev/written-for: team/guard.v2.0.0
    operatorframework.io/installed-alongside-b7e6852916290afc: team/guard.v2.0.0
  labels:
    olm.managed: "true"
    olm.owner: guard.v2.0.0
    olm.owner.kind: ClusterServiceVersion
    olm.owner.namespace: team
    olm.permissions.hash: bxahooUy4x9g42o9X4g2gIYjCq5gSv8HbvjBZj
  name: guard.v2.0.0-guard-9MbvlDbB2ukxLlhk2vk2nogKLH32iXwNVnxl3B
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: guard.v2.0.0
    uid: uid-of-ClusterServiceVersion
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: guard.v2.0.0-guard-9MbvlDbB2ukxLlhk2vk2nogKLH32iXwNVnxl3B
subjects:
- kind: ServiceAccount
  name: guard
  namespace: team
---
apiVersion: v1
data:
  tls.crt: Y2VydA==
kind: Secret
metadata:
  annotations:
    jolm.dev/serves: guard
    olmcahash: hash-of-the-ca
  labels:
    olm.managed: "true"
  name: guard-service-cert
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: guard.v2.0.0
    uid: uid-of-ClusterServiceVersion
type: kubernetes.io/tls
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    jolm.dev/serves: guard
  labels:
    olm.managed: "true"
  name: guard-service
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: guard.v2.0.0
    uid: uid-of-ClusterServiceVersion
spec:
  ports:
  - name: "8443"
    port: 8443
    protocol: TCP
    targetPort: inject
  selector:
    app: guard
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    jolm.dev/package: guard
    jolm.dev/package-version: 2.0.0
    jolm.dev/written-for: team/guard.v2.0.0
    operatorframework.io/installed-alongside-b7e6852916290afc: team/guard.v2.0.0
  labels:
    olm.managed: "true"
  name: guard
  namespace: team
  ownerReferences:
  - apiVersion: operators.coreos.com/v1alpha1
    blockOwnerDeletion: false
    controller: false
    kind: ClusterServiceVersion
    name: guard.v2.0.0
    uid: uid-of-ClusterServiceVersion
