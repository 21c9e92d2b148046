# Conversion and admission webhooks, APIServices, two Deployments and shipped objects of many kinds.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: shop.v1.1.0
  namespace: placeholder
  labels: {operatorframework.io/arch.amd64: supported}
  annotations: {alm-examples: '[]', certified: false, shared: from the CSV, jolm.dev/bundle: forged}
spec:
  version: 1.1.0
  displayName: Shop
  description: Sells things.
  icon: [{base64data: aWNvbg==, mediatype: image/png}]
  replaces: shop.v0.9.0
  installModes: [{type: AllNamespaces, supported: true}]
  customresourcedefinitions:
    owned: [{name: carts.shop.example.com, version: v2, kind: Cart}]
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
    admissionReviewVersions: [v1]
    rules: [{apiGroups: [shop.example.com], apiVersions: [v2], operations: [CREATE], resources: [carts]}]
  - type: ConversionWebhook
    generateName: ccart.example.com
    deploymentName: shop.main
    targetPort: 9443
    webhookPath: /convert
    sideEffects: None
    admissionReviewVersions: [v1]
    conversionCRDs: [carts.shop.example.com]
  install:
    strategy: deployment
    spec:
      permissions:
      - serviceAccountName: shop
        rules: [{apiGroups: [""], resources: [configmaps], verbs: [get, list, watch]}]
      clusterPermissions:
      - serviceAccountName: shop
        rules: [{apiGroups: [shop.example.com], resources: [carts], verbs: ["*"]}]
      - serviceAccountName: shop-worker
        rules: [{nonResourceURLs: [/metrics], verbs: [get]}]
      deployments:
      - name: shop.main
        label: {tier: control}
        spec:
          selector: {matchLabels: {app: shop}}
          template:
            metadata:
              creationTimestamp: null
              labels: {app: shop, version: 1}
              annotations: {shared: from the template}
            spec:
              serviceAccountName: shop
              volumes: [{name: cert, secret: {secretName: from-cert-manager}}]
              initContainers: [{name: prepare, image: example.invalid/shop}]
              containers:
              - name: manager
                image: example.invalid/shop
                env: [{name: LEVEL, value: info}, {name: PORT, value: 80}, {name: LEVEL, value: warn}]
                resources: {limits: {cpu: 0.5, memory: 1024Mi}}
                volumeMounts: [{name: cert, mountPath: /tmp/k8s-webhook-server/serving-certs, readOnly: true}]
      - name: shop-worker
        spec:
          replicas: 2
          strategy: {type: Recreate}
          selector: {matchLabels: {app: worker}}
          template:
            metadata: {labels: {app: worker}}
            spec:
              serviceAccountName: shop-worker
              containers: [{name: worker, image: example.invalid/shop, args: [], fieldOfALaterKubernetes: true}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: carts.shop.example.com, creationTimestamp: null}
spec:
  group: shop.example.com
  names: {kind: Cart, plural: carts}
  scope: Namespaced
  conversion: {strategy: Webhook, webhook: {clientConfig: {service: {name: placeholder, namespace: system}}}}
  versions:
  - {name: v1, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
  - {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
status: {storedVersions: []}
---
apiVersion: v1
kind: Service
metadata: {name: shop-main-service}
spec: {selector: {app: other}, ports: [{port: 8080}, {name: https, port: 443}]}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: shop}, automountServiceAccountToken: false}
---
{apiVersion: v1, kind: Secret, metadata: {name: shop, namespace: elsewhere}, stringData: {a: b, c: null}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: shop, labels: {replicas: 2}}, data: {currency: €}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: shop-readers}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {shop: read}}]}
rules: []
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: shop}, value: 1000}
---
{apiVersion: shop.example.com/v2, kind: Cart, metadata: {name: sample}}
