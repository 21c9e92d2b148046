# A CSV with one of everything, its group and its Subscription. RenderingTest compares it with operator.rendered.yaml.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: shop.v1.0.0
  namespace: team
  uid: csv-uid
  annotations: {olm.targetNamespaces: prod, shared: from the CSV, jolm.dev/bundle: not for pods}
spec:
  customresourcedefinitions:
    owned: [{name: carts.shop.example.com, version: v1, kind: Cart}]
  apiservicedefinitions:
    owned:
    - {name: prices, group: api.example.com, version: v1, kind: Price, deploymentName: shop.main, containerPort: 5443}
    - {name: taxes, group: api.example.com, version: v1, kind: Tax, deploymentName: shop.main, containerPort: 5443}
  webhookdefinitions:
  - type: ValidatingAdmissionWebhook
    generateName: vcart.example.com
    deploymentName: shop.main
    targetPort: 9443
    webhookPath: /validate
    sideEffects: None
    reinvocationPolicy: Never
    admissionReviewVersions: [v1]
    rules: [{apiGroups: [shop.example.com], apiVersions: [v1], operations: [CREATE], resources: [carts]}]
  - type: MutatingAdmissionWebhook
    generateName: mpod.example.com
    deploymentName: shop.main
    targetPort: inject
    sideEffects: None
    failurePolicy: Ignore
    reinvocationPolicy: IfNeeded
    admissionReviewVersions: [v1]
    rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods, nodes]}]
  - {type: ConversionWebhook, generateName: ccart.example.com, deploymentName: shop.main, targetPort: 9443, sideEffects: None, admissionReviewVersions: [v1], conversionCRDs: [carts.shop.example.com]}
  install:
    strategy: deployment
    spec:
      deployments:
      - name: shop.main
        label: {tier: control}
        spec:
          revisionHistoryLimit: 10
          selector:
            matchLabels: {app: shop}
            matchExpressions: [{key: role, operator: In, values: [main, spare]}]
          template:
            metadata:
              creationTimestamp: null
              labels: {app: shop, role: main, version: 1}
              annotations: {shared: from the template, scrape: true}
            spec:
              volumes: [{name: cert, secret: {secretName: from-cert-manager}}]
              initContainers: [{name: prepare, image: shop}]
              containers:
              - name: manager
                image: shop
                env: [{name: LEVEL, value: info}, {name: PORT, value: 80}, {name: LEVEL, value: warn}]
                volumeMounts: [{name: cert, mountPath: /tmp/k8s-webhook-server/serving-certs, readOnly: true}]
              - name: sidecar
                image: shop
                volumeMounts: [{name: apiservice-cert, mountPath: /own/path}]
---
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata: {name: group, namespace: team, uid: group-uid}
spec: {targetNamespaces: [prod]}
status: {namespaces: [prod]}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
spec:
  config:
    env: [{name: LEVEL, value: debug}]
    annotations: {shared: from the Subscription, owner: platform}
