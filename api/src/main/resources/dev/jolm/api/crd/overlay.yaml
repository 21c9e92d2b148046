# What the records of dev.jolm.api.v0 do not say about their CRDs.
# Every schema here is a JSON merge patch over the generated one, so null takes a keyword away.

kinds:
  CatalogSource:
    description: A catalog of operators that Subscriptions can install from.
    required: [spec]
    shortNames: [catsrc]
    columns:
      - {name: Display, type: string, jsonPath: .spec.displayName}
      - {name: Type, type: string, jsonPath: .spec.sourceType}
      - {name: Publisher, type: string, jsonPath: .spec.publisher}
      - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
  ClusterServiceVersion:
    description: One release of an operator, with its requirements and the APIs that it provides.
    required: [spec]
    shortNames: [csv, csvs]
    columns:
      - {name: Display, type: string, jsonPath: .spec.displayName}
      - {name: Version, type: string, jsonPath: .spec.version}
      - {name: Release, type: string, jsonPath: .spec.release}
      - {name: Replaces, type: string, jsonPath: .spec.replaces}
      - {name: Phase, type: string, jsonPath: .status.phase}
  InstallPlan:
    description: The objects that an install or upgrade writes, and its progress.
    required: [spec]
    shortNames: [ip]
    columns:
      - {name: CSV, type: string, jsonPath: ".spec.clusterServiceVersionNames[0]"}
      - {name: Approval, type: string, jsonPath: .spec.approval}
      - {name: Approved, type: boolean, jsonPath: .spec.approved}
  OLMConfig:
    description: Cluster-wide settings. Only the object named cluster is used.
  Operator:
    description: Lists the objects that make up an installed operator.
  OperatorCondition:
    description: Lets a running operator report whether it can be upgraded.
    shortNames: [condition]
    olderVersions:
      v1: {}
  OperatorGroup:
    description: Selects the target namespaces of the operators in its own namespace.
    shortNames: [og]
    olderVersions:
      v1alpha2:
        properties:
          spec:
            default: null
            properties:
              targetNamespaces: {x-kubernetes-list-type: null}
              upgradeStrategy: {default: null}
          status:
            properties:
              namespaces: {x-kubernetes-list-type: null}
  Subscription:
    description: A request to install a package in a namespace and keep it up to date.
    required: [spec]
    shortNames: [sub, subs]
    columns:
      - {name: Package, type: string, jsonPath: .spec.name}
      - {name: Source, type: string, jsonPath: .spec.source}
      - {name: Channel, type: string, jsonPath: .spec.channel}
      - {name: Installed, type: string, priority: 1, jsonPath: .status.installedCSV}
      - {name: Ready, type: string, priority: 1, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
      - {name: Reason, type: string, priority: 1, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}

# Text fields with these names hold RFC 3339 times, in whichever record.
timestamps:
  - certsLastUpdated
  - certsRotateAt
  - createdAt
  - lastConnect
  - lastTransitionTime
  - lastUpdateTime
  - lastUpdated
  - latestImageRegistryPoll
  - startTime

# Used below, through their anchors.
shapes:
  - &text {type: string}
  - &texts {type: array, items: *text}
  - &time {type: string, format: date-time}
  - &open {type: object, x-kubernetes-preserve-unknown-fields: true}
  - &quantity
    x-kubernetes-preserve-unknown-fields: null
    nullable: null
    x-kubernetes-int-or-string: true
    pattern: '^[+-]?(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[\d.]+)?$'
  # Closed, since a selector whose one field is misspelt would select everything.
  - &selector
    type: object
    x-kubernetes-preserve-unknown-fields: null
    x-kubernetes-map-type: atomic
    properties:
      matchLabels: {type: object, additionalProperties: *text}
      matchExpressions:
        type: array
        items:
          type: object
          required: [key, operator]
          properties: {key: *text, operator: *text, values: *texts}
  - &tolerations
    items:
      x-kubernetes-preserve-unknown-fields: null
      properties:
        key: *text
        operator: *text
        value: *text
        effect: *text
        tolerationSeconds: {type: integer, format: int64}
  - &affinity
    x-kubernetes-preserve-unknown-fields: null
    properties: {nodeAffinity: *open, podAffinity: *open, podAntiAffinity: *open}
  # The rules of Kubernetes' own conditions, which typed clients count on.
  - &conditionFields
    type: {maxLength: 316, pattern: '^([a-z0-9.-]+/)?[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?$'}
    status: {enum: ["True", "False", Unknown]}
    reason: {maxLength: 1024, pattern: '^[A-Za-z]([\w,:]*\w)?$'}
    message: {maxLength: 32768}
    observedGeneration: {minimum: 0}
  - &conditions
    items:
      required: [type, status, reason, message, lastTransitionTime]
      properties: *conditionFields

# By record, then by field. A field that the record lacks is added.
fields:
  CatalogSource.PodConfig:
    affinity: *affinity
    memoryTarget: *quantity
    securityContextConfig: {enum: [legacy, restricted]}
    tolerations: *tolerations
  CatalogSource.Status:
    conditions: {<<: *conditions, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [type]}
  CsvSpec:
    release:
      maxLength: 20
      pattern: '^((0|[1-9]\d*|\d*[A-Za-z-][\dA-Za-z-]*)(\.(0|[1-9]\d*|\d*[A-Za-z-][\dA-Za-z-]*))*)?$'
    selector: *selector
  CsvSpec.Deployment:
    spec:
      required: [selector, template]
      properties: {selector: *selector, template: *open}
  CsvSpec.Webhook:
    containerPort: {default: 443, minimum: 1, maximum: 65535}
    objectSelector: *selector
    rules:
      items:
        x-kubernetes-preserve-unknown-fields: null
        properties: {apiGroups: *texts, apiVersions: *texts, operations: *texts, resources: *texts, scope: *text}
    targetPort: {<<: *quantity, pattern: null}
    type: {enum: [ValidatingAdmissionWebhook, MutatingAdmissionWebhook, ConversionWebhook]}
  InstallPlan.BundleLookup:
    conditions: {items: {properties: {lastUpdateTime: *time}}}
  InstallPlan.Status:
    conditions: {items: {required: null, properties: {lastUpdateTime: *time}}}
  OlmConfig.Features:
    packageServerSyncInterval: {pattern: '^(\d+(\.\d+)?[smh])+$'}
  OlmConfig.Status:
    conditions: *conditions
  Operator.Component:
    fieldPath: *text
    resourceVersion: *text
    uid: *text
  Operator.Components:
    labelSelector: *selector
  OperatorCondition.Spec:
    conditions: *conditions
    overrides: {items: {required: [type, status, reason, message], properties: *conditionFields}}
  OperatorCondition.Status:
    conditions: *conditions
  OperatorGroup:
    spec: {default: {upgradeStrategy: Default}}
  OperatorGroup.Spec:
    selector: *selector
    targetNamespaces: {x-kubernetes-list-type: set}
    upgradeStrategy: {default: Default, enum: [Default, TechPreviewUnsafeFailForward]}
  OperatorGroup.Status:
    conditions: *conditions
    namespaces: {x-kubernetes-list-type: set}
  Subscription.Config:
    affinity: *affinity
    env:
      items:
        x-kubernetes-preserve-unknown-fields: null
        required: [name]
        properties: {name: *text, value: *text, valueFrom: *open}
    envFrom:
      items:
        x-kubernetes-preserve-unknown-fields: null
        properties: {prefix: *text, configMapRef: *open, secretRef: *open}
    resources:
      x-kubernetes-preserve-unknown-fields: null
      properties:
        limits: {type: object, additionalProperties: *quantity}
        requests: {type: object, additionalProperties: *quantity}
        claims: {type: array, items: *open}
    selector: *selector
    tolerations: *tolerations
    volumeMounts:
      items:
        required: [name, mountPath]
        properties: {name: *text, mountPath: *text, readOnly: {type: boolean}}
    volumes:
      items:
        required: [name]
        properties: {name: *text}
  Subscription.Status:
    conditions: {items: {properties: {lastHeartbeatTime: *time}}}
