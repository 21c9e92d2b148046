---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: catalogsources.operators.coreos.com
spec:
  group: operators.coreos.com
  scope: Namespaced
  names:
    kind: CatalogSource
    listKind: CatalogSourceList
    plural: catalogsources
    singular: catalogsource
    shortNames:
    - catsrc
    categories:
    - olm
  versions:
  - name: v1alpha1
    served: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Display
      type: string
      jsonPath: .spec.displayName
    - name: Type
      type: string
      jsonPath: .spec.sourceType
    - name: Publisher
      type: string
      jsonPath: .spec.publisher
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required:
            - sourceType
            properties:
              sourceType:
                type: string
                description: grpc, with an image or an address; or configmap (also spelt internal).
              image:
                type: string
                description: The catalog image.
              address:
                type: string
                description: host:port of a running catalog server. It takes precedence over image.
              configMap:
                type: string
                description: The ConfigMap in this namespace that holds the catalog.
              priority:
                type: integer
                format: int64
                description: Among catalogs that offer a dependency, the higher priority wins.
              secrets:
                type: array
                items:
                  type: string
                description: Pull secrets in this namespace, for the catalog image and its bundle images.
              updateStrategy:
                type: object
                properties:
                  registryPoll:
                    type: object
                    properties:
                      interval:
                        type: string
                        description: Time between checks of the image's digest, such as 10m or 1h.
                description: How new content of the image is found.
              grpcPodConfig:
                type: object
                properties:
                  nodeSelector:
                    type: object
                    additionalProperties:
                      type: string
                  tolerations:
                    type: array
                    items:
                      type: object
                      properties:
                        key:
                          type: string
                        operator:
                          type: string
                        value:
                          type: string
                        effect:
                          type: string
                        tolerationSeconds:
                          type: integer
                          format: int64
                  affinity:
                    type: object
                    properties:
                      nodeAffinity:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      podAffinity:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      podAntiAffinity:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                  priorityClassName:
                    type: string
                  securityContextConfig:
                    type: string
                    description: legacy or restricted.
                    enum:
                    - legacy
                    - restricted
                  memoryTarget:
                    x-kubernetes-int-or-string: true
                    pattern: ^[+-]?(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[\d.]+)?$
                  extractContent:
                    type: object
                    required:
                    - catalogDir
                    properties:
                      catalogDir:
                        type: string
                      cacheDir:
                        type: string
                    description: Where in the image the catalog lies, if no label says so.
                description: Settings for a catalog image, most of which concern a pod that serves it.
              displayName:
                type: string
                description: Name to show to people.
              description:
                type: string
                description: Description to show to people.
              publisher:
                type: string
                description: Who publishes the catalog.
              icon:
                type: object
                required:
                - base64data
                - mediatype
                properties:
                  base64data:
                    type: string
                  mediatype:
                    type: string
          status:
            type: object
            properties:
              reason:
                type: string
                description: Why the catalog cannot be read; empty when it can.
              message:
                type: string
                description: The cause and its remedy.
              connectionState:
                type: object
                required:
                - lastObservedState
                properties:
                  address:
                    type: string
                  lastConnect:
                    type: string
                    format: date-time
                  lastObservedState:
                    type: string
                    description: READY once the catalog has been read; else CONNECTING or TRANSIENT_FAILURE.
              registryService:
                type: object
                properties:
                  protocol:
                    type: string
                  serviceName:
                    type: string
                  serviceNamespace:
                    type: string
                  port:
                    type: string
                  createdAt:
                    type: string
                    format: date-time
              configMapReference:
                type: object
                required:
                - name
                - namespace
                properties:
                  name:
                    type: string
                  namespace:
                    type: string
                  uid:
                    type: string
                  resourceVersion:
                    type: string
                  lastUpdateTime:
                    type: string
                    format: date-time
              latestImageRegistryPoll:
                type: string
                format: date-time
                description: When the image's digest was last checked.
              conditions:
                type: array
                items:
                  type: object
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                  properties:
                    type:
                      type: string
                      maxLength: 316
                      pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?$
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                    reason:
                      type: string
                      maxLength: 1024
                      pattern: ^[A-Za-z]([\w,:]*\w)?$
                    message:
                      type: string
                      maxLength: 32768
                    lastTransitionTime:
                      type: string
                      format: date-time
                    observedGeneration:
                      type: integer
                      format: int64
                      minimum: 0
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
        description: A catalog of operators that Subscriptions can install from.
        required:
        - spec
    storage: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterserviceversions.operators.coreos.com
spec:
  group: operators.coreos.com
  scope: Namespaced
  names:
    kind: ClusterServiceVersion
    listKind: ClusterServiceVersionList
    plural: clusterserviceversions
    singular: clusterserviceversion
    shortNames:
    - csv
    - csvs
    categories:
    - olm
  versions:
  - name: v1alpha1
    served: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Display
      type: string
      jsonPath: .spec.displayName
    - name: Version
      type: string
      jsonPath: .spec.version
    - name: Release
      type: string
      jsonPath: .spec.release
    - name: Replaces
      type: string
      jsonPath: .spec.replaces
    - name: Phase
      type: string
      jsonPath: .status.phase
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required:
            - displayName
            - install
            properties:
              displayName:
                type: string
                description: Name to show to people.
              description:
                type: string
                description: Description, in Markdown.
              version:
                type: string
                description: Semantic version of the release.
              release:
                type: string
                description: Tells builds of one version apart.
                maxLength: 20
                pattern: ^((0|[1-9]\d*|\d*[A-Za-z-][\dA-Za-z-]*)(\.(0|[1-9]\d*|\d*[A-Za-z-][\dA-Za-z-]*))*)?$
              replaces:
                type: string
                description: The ClusterServiceVersion in this namespace that this one takes over from.
              skips:
                type: array
                items:
                  type: string
                description: Releases that an upgrade to this one passes over.
              minKubeVersion:
                type: string
                description: The oldest Kubernetes that the operator runs on.
              install:
                type: object
                required:
                - strategy
                properties:
                  strategy:
                    type: string
                    description: Always deployment.
                  spec:
                    type: object
                    required:
                    - deployments
                    properties:
                      deployments:
                        type: array
                        items:
                          type: object
                          required:
                          - name
                          - spec
                          properties:
                            name:
                              type: string
                            label:
                              type: object
                              additionalProperties:
                                type: string
                              description: Labels of the Deployment.
                            spec:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              description: The spec of an apps/v1 Deployment.
                              required:
                              - selector
                              - template
                              properties:
                                selector:
                                  type: object
                                  x-kubernetes-map-type: atomic
                                  properties:
                                    matchLabels:
                                      type: object
                                      additionalProperties:
                                        type: string
                                    matchExpressions:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - key
                                        - operator
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            type: array
                                            items:
                                              type: string
                                template:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                      permissions:
                        type: array
                        items:
                          type: object
                          required:
                          - serviceAccountName
                          - rules
                          properties:
                            serviceAccountName:
                              type: string
                            rules:
                              type: array
                              items:
                                type: object
                                required:
                                - verbs
                                properties:
                                  verbs:
                                    type: array
                                    items:
                                      type: string
                                  apiGroups:
                                    type: array
                                    items:
                                      type: string
                                  resources:
                                    type: array
                                    items:
                                      type: string
                                  resourceNames:
                                    type: array
                                    items:
                                      type: string
                                  nonResourceURLs:
                                    type: array
                                    items:
                                      type: string
                        description: Rights in each target namespace.
                      clusterPermissions:
                        type: array
                        items:
                          type: object
                          required:
                          - serviceAccountName
                          - rules
                          properties:
                            serviceAccountName:
                              type: string
                            rules:
                              type: array
                              items:
                                type: object
                                required:
                                - verbs
                                properties:
                                  verbs:
                                    type: array
                                    items:
                                      type: string
                                  apiGroups:
                                    type: array
                                    items:
                                      type: string
                                  resources:
                                    type: array
                                    items:
                                      type: string
                                  resourceNames:
                                    type: array
                                    items:
                                      type: string
                                  nonResourceURLs:
                                    type: array
                                    items:
                                      type: string
                        description: Rights in the whole cluster.
                description: The operator's Deployments and permissions.
              installModes:
                type: array
                items:
                  type: object
                  required:
                  - type
                  - supported
                  properties:
                    type:
                      type: string
                      description: OwnNamespace, SingleNamespace, MultiNamespace or AllNamespaces.
                    supported:
                      type: boolean
                description: The kinds of OperatorGroup that the operator supports.
              customresourcedefinitions:
                type: object
                properties:
                  owned:
                    type: array
                    items:
                      type: object
                      required:
                      - name
                      - version
                      - kind
                      properties:
                        name:
                          type: string
                          description: 'The CRD''s name: plural.group.'
                        version:
                          type: string
                        kind:
                          type: string
                        displayName:
                          type: string
                        description:
                          type: string
                        resources:
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                              version:
                                type: string
                              kind:
                                type: string
                        specDescriptors:
                          type: array
                          items:
                            type: object
                            required:
                            - path
                            properties:
                              path:
                                type: string
                              displayName:
                                type: string
                              description:
                                type: string
                              x-descriptors:
                                type: array
                                items:
                                  type: string
                              value:
                                x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                description: Any JSON value.
                        statusDescriptors:
                          type: array
                          items:
                            type: object
                            required:
                            - path
                            properties:
                              path:
                                type: string
                              displayName:
                                type: string
                              description:
                                type: string
                              x-descriptors:
                                type: array
                                items:
                                  type: string
                              value:
                                x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                description: Any JSON value.
                        actionDescriptors:
                          type: array
                          items:
                            type: object
                            required:
                            - path
                            properties:
                              path:
                                type: string
                              displayName:
                                type: string
                              description:
                                type: string
                              x-descriptors:
                                type: array
                                items:
                                  type: string
                              value:
                                x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                description: Any JSON value.
                  required:
                    type: array
                    items:
                      type: object
                      required:
                      - name
                      - version
                      - kind
                      properties:
                        name:
                          type: string
                          description: 'The CRD''s name: plural.group.'
                        version:
                          type: string
                        kind:
                          type: string
                        displayName:
                          type: string
                        description:
                          type: string
                        resources:
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                              version:
                                type: string
                              kind:
                                type: string
                        specDescriptors:
                          type: array
                          items:
                            type: object
                            required:
                            - path
                            properties:
                              path:
                                type: string
                              displayName:
                                type: string
                              description:
                                type: string
                              x-descriptors:
                                type: array
                                items:
                                  type: string
                              value:
                                x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                description: Any JSON value.
                        statusDescriptors:
                          type: array
                          items:
                            type: object
                            required:
                            - path
                            properties:
                              path:
                                type: string
                              displayName:
                                type: string
                              description:
                                type: string
                              x-descriptors:
                                type: array
                                items:
                                  type: string
                              value:
                                x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                description: Any JSON value.
                        actionDescriptors:
                          type: array
                          items:
                            type: object
                            required:
                            - path
                            properties:
                              path:
                                type: string
                              displayName:
                                type: string
                              description:
                                type: string
                              x-descriptors:
                                type: array
                                items:
                                  type: string
                              value:
                                x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                description: Any JSON value.
                description: CRDs that the operator provides or needs.
              apiservicedefinitions:
                type: object
                properties:
                  owned:
                    type: array
                    items:
                      type: object
                      required:
                      - name
                      - group
                      - version
                      - kind
                      properties:
                        name:
                          type: string
                          description: The resource's plural name.
                        group:
                          type: string
                        version:
                          type: string
                        kind:
                          type: string
                        deploymentName:
                          type: string
                          description: The Deployment that serves the API.
                        containerPort:
                          type: integer
                          format: int32
                          minimum: -2147483648
                          maximum: 2147483647
                          description: The port that it listens on; 443 if absent.
                        displayName:
                          type: string
                        description:
                          type: string
                        resources:
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                              version:
                                type: string
                              kind:
                                type: string
                        specDescriptors:
                          type: array
                          items:
                            type: object
                            required:
                            - path
                            properties:
                              path:
                                type: string
                              displayName:
                                type: string
                              description:
                                type: string
                              x-descriptors:
                                type: array
                                items:
                                  type: string
                              value:
                                x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                description: Any JSON value.
                        statusDescriptors:
                          type: array
                          items:
                            type: object
                            required:
                            - path
                            properties:
                              path:
                                type: string
                              displayName:
                                type: string
                              description:
                                type: string
                              x-descriptors:
                                type: array
                                items:
                                  type: string
                              value:
                                x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                description: Any JSON value.
                        actionDescriptors:
                          type: array
                          items:
                            type: object
                            required:
                            - path
                            properties:
                              path:
                                type: string
                              displayName:
                                type: string
                              description:
                                type: string
                              x-descriptors:
                                type: array
                                items:
                                  type: string
                              value:
                                x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                description: Any JSON value.
                  required:
                    type: array
                    items:
                      type: object
                      required:
                      - name
                      - group
                      - version
                      - kind
                      properties:
                        name:
                          type: string
                          description: The resource's plural name.
                        group:
                          type: string
                        version:
                          type: string
                        kind:
                          type: string
                        deploymentName:
                          type: string
                          description: The Deployment that serves the API.
                        containerPort:
                          type: integer
                          format: int32
                          minimum: -2147483648
                          maximum: 2147483647
                          description: The port that it listens on; 443 if absent.
                        displayName:
                          type: string
                        description:
                          type: string
                        resources:
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                              version:
                                type: string
                              kind:
                                type: string
                        specDescriptors:
                          type: array
                          items:
                            type: object
                            required:
                            - path
                            properties:
                              path:
                                type: string
                              displayName:
                                type: string
                              description:
                                type: string
                              x-descriptors:
                                type: array
                                items:
                                  type: string
                              value:
                                x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                description: Any JSON value.
                        statusDescriptors:
                          type: array
                          items:
                            type: object
                            required:
                            - path
                            properties:
                              path:
                                type: string
                              displayName:
                                type: string
                              description:
                                type: string
                              x-descriptors:
                                type: array
                                items:
                                  type: string
                              value:
                                x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                description: Any JSON value.
                        actionDescriptors:
                          type: array
                          items:
                            type: object
                            required:
                            - path
                            properties:
                              path:
                                type: string
                              displayName:
                                type: string
                              description:
                                type: string
                              x-descriptors:
                                type: array
                                items:
                                  type: string
                              value:
                                x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                description: Any JSON value.
                description: Aggregated APIs that the operator provides or needs.
              webhookdefinitions:
                type: array
                items:
                  type: object
                  required:
                  - type
                  - generateName
                  - admissionReviewVersions
                  - sideEffects
                  properties:
                    type:
                      type: string
                      description: ValidatingAdmissionWebhook, MutatingAdmissionWebhook or ConversionWebhook.
                      enum:
                      - ValidatingAdmissionWebhook
                      - MutatingAdmissionWebhook
                      - ConversionWebhook
                    generateName:
                      type: string
                      description: The webhook's name, and the start of its configuration's name.
                    deploymentName:
                      type: string
                      description: The Deployment that serves the webhook.
                    containerPort:
                      type: integer
                      format: int32
                      minimum: 1
                      maximum: 65535
                      description: The port of the Service; 443 if absent.
                      default: 443
                    targetPort:
                      description: Number or name of the port that pods listen on; containerPort if absent.
                      x-kubernetes-int-or-string: true
                    webhookPath:
                      type: string
                    admissionReviewVersions:
                      type: array
                      items:
                        type: string
                    sideEffects:
                      type: string
                    rules:
                      type: array
                      items:
                        type: object
                        properties:
                          apiGroups:
                            type: array
                            items:
                              type: string
                          apiVersions:
                            type: array
                            items:
                              type: string
                          operations:
                            type: array
                            items:
                              type: string
                          resources:
                            type: array
                            items:
                              type: string
                          scope:
                            type: string
                    failurePolicy:
                      type: string
                    matchPolicy:
                      type: string
                    reinvocationPolicy:
                      type: string
                    objectSelector:
                      type: object
                      x-kubernetes-map-type: atomic
                      properties:
                        matchLabels:
                          type: object
                          additionalProperties:
                            type: string
                        matchExpressions:
                          type: array
                          items:
                            type: object
                            required:
                            - key
                            - operator
                            properties:
                              key:
                                type: string
                              operator:
                                type: string
                              values:
                                type: array
                                items:
                                  type: string
                    timeoutSeconds:
                      type: integer
                      format: int32
                      minimum: -2147483648
                      maximum: 2147483647
                    conversionCRDs:
                      type: array
                      items:
                        type: string
                      description: The owned CRDs that a conversion webhook converts.
                description: Admission and conversion webhooks that the operator serves.
              nativeAPIs:
                type: array
                items:
                  type: object
                  required:
                  - group
                  - version
                  - kind
                  properties:
                    group:
                      type: string
                      description: API group.
                    version:
                      type: string
                      description: API version.
                    kind:
                      type: string
                      description: Kind of the API's objects.
                description: Other APIs that the cluster must serve.
              relatedImages:
                type: array
                items:
                  type: object
                  required:
                  - image
                  properties:
                    name:
                      type: string
                    image:
                      type: string
                description: Images that the operator may run.
              icon:
                type: array
                items:
                  type: object
                  required:
                  - base64data
                  - mediatype
                  properties:
                    base64data:
                      type: string
                    mediatype:
                      type: string
              keywords:
                type: array
                items:
                  type: string
              links:
                type: array
                items:
                  type: object
                  properties:
                    name:
                      type: string
                    url:
                      type: string
              maintainers:
                type: array
                items:
                  type: object
                  properties:
                    name:
                      type: string
                    email:
                      type: string
              maturity:
                type: string
              provider:
                type: object
                properties:
                  name:
                    type: string
                  url:
                    type: string
              labels:
                type: object
                additionalProperties:
                  type: string
              annotations:
                type: object
                additionalProperties:
                  type: string
              selector:
                type: object
                description: Has no effect.
                x-kubernetes-map-type: atomic
                properties:
                  matchLabels:
                    type: object
                    additionalProperties:
                      type: string
                  matchExpressions:
                    type: array
                    items:
                      type: object
                      required:
                      - key
                      - operator
                      properties:
                        key:
                          type: string
                        operator:
                          type: string
                        values:
                          type: array
                          items:
                            type: string
              cleanup:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                description: Has no effect.
          status:
            type: object
            properties:
              phase:
                type: string
                description: Pending, InstallReady, Installing, Succeeded, Failed, Replacing or Deleting.
              reason:
                type: string
                description: Why it is in that phase, in one word.
              message:
                type: string
                description: The cause and its remedy.
              lastUpdateTime:
                type: string
                format: date-time
              lastTransitionTime:
                type: string
                format: date-time
              conditions:
                type: array
                items:
                  type: object
                  properties:
                    phase:
                      type: string
                    reason:
                      type: string
                    message:
                      type: string
                    lastUpdateTime:
                      type: string
                      format: date-time
                    lastTransitionTime:
                      type: string
                      format: date-time
                description: The latest phases, oldest first.
              requirementStatus:
                type: array
                items:
                  type: object
                  required:
                  - group
                  - version
                  - kind
                  - name
                  - status
                  - message
                  properties:
                    group:
                      type: string
                    version:
                      type: string
                    kind:
                      type: string
                    name:
                      type: string
                    status:
                      type: string
                    message:
                      type: string
                    uuid:
                      type: string
                    dependents:
                      type: array
                      items:
                        type: object
                        required:
                        - group
                        - version
                        - kind
                        - status
                        properties:
                          group:
                            type: string
                          version:
                            type: string
                          kind:
                            type: string
                          status:
                            type: string
                          message:
                            type: string
                          uuid:
                            type: string
                description: What the operator needs, and whether the cluster has it.
              certsLastUpdated:
                type: string
                format: date-time
                description: When a serving certificate was last issued.
              certsRotateAt:
                type: string
                format: date-time
                description: When that certificate will be renewed.
              cleanup:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                description: Never set.
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
        description: One release of an operator, with what it needs and what it provides.
        required:
        - spec
    storage: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: installplans.operators.coreos.com
spec:
  group: operators.coreos.com
  scope: Namespaced
  names:
    kind: InstallPlan
    listKind: InstallPlanList
    plural: installplans
    singular: installplan
    shortNames:
    - ip
    categories:
    - olm
  versions:
  - name: v1alpha1
    served: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: CSV
      type: string
      jsonPath: .spec.clusterServiceVersionNames[0]
    - name: Approval
      type: string
      jsonPath: .spec.approval
    - name: Approved
      type: boolean
      jsonPath: .spec.approved
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required:
            - clusterServiceVersionNames
            - approval
            - approved
            properties:
              clusterServiceVersionNames:
                type: array
                items:
                  type: string
                description: The releases that the plan installs.
              approval:
                type: string
                description: Automatic or Manual.
              approved:
                type: boolean
                description: Set to true to let a Manual plan run.
              generation:
                type: integer
                format: int64
                description: Counts the plans of a namespace.
              source:
                type: string
              sourceNamespace:
                type: string
          status:
            type: object
            required:
            - phase
            - catalogSources
            properties:
              phase:
                type: string
                description: RequiresApproval, Installing, Complete or Failed.
              message:
                type: string
                description: What holds the plan up, and the remedy.
              catalogSources:
                type: array
                items:
                  type: string
              plan:
                type: array
                items:
                  type: object
                  required:
                  - resolving
                  - resource
                  - status
                  properties:
                    resolving:
                      type: string
                      description: The release that the object belongs to.
                    resource:
                      type: object
                      required:
                      - group
                      - version
                      - kind
                      - name
                      - sourceName
                      - sourceNamespace
                      properties:
                        group:
                          type: string
                        version:
                          type: string
                        kind:
                          type: string
                        name:
                          type: string
                        sourceName:
                          type: string
                        sourceNamespace:
                          type: string
                        manifest:
                          type: string
                          description: Where the object's content is found.
                    status:
                      type: string
                      description: Unknown until it has run; then Created, Present or WaitingForApi.
                    optional:
                      type: boolean
                description: One step for each object.
              bundleLookups:
                type: array
                items:
                  type: object
                  required:
                  - path
                  - identifier
                  - replaces
                  - catalogSourceRef
                  properties:
                    path:
                      type: string
                      description: The bundle image.
                    identifier:
                      type: string
                      description: The release's name.
                    replaces:
                      type: string
                    catalogSourceRef:
                      type: object
                      properties:
                        apiVersion:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                        uid:
                          type: string
                        resourceVersion:
                          type: string
                        fieldPath:
                          type: string
                    properties:
                      type: string
                    conditions:
                      type: array
                      items:
                        type: object
                        required:
                        - type
                        - status
                        properties:
                          type:
                            type: string
                          status:
                            type: string
                          reason:
                            type: string
                          message:
                            type: string
                          lastTransitionTime:
                            type: string
                            format: date-time
                          observedGeneration:
                            type: integer
                            format: int64
                          lastUpdateTime:
                            type: string
                            format: date-time
                description: The bundles that come from images.
              conditions:
                type: array
                items:
                  type: object
                  properties:
                    type:
                      type: string
                    status:
                      type: string
                    reason:
                      type: string
                    message:
                      type: string
                    lastTransitionTime:
                      type: string
                      format: date-time
                    observedGeneration:
                      type: integer
                      format: int64
                    lastUpdateTime:
                      type: string
                      format: date-time
              attenuatedServiceAccountRef:
                type: object
                properties:
                  apiVersion:
                    type: string
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: string
                  resourceVersion:
                    type: string
                  fieldPath:
                    type: string
                description: The account whose rights the steps run with.
              startTime:
                type: string
                format: date-time
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
        description: The objects that an install or upgrade writes, and how far it has come.
        required:
        - spec
    storage: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: olmconfigs.operators.coreos.com
spec:
  group: operators.coreos.com
  scope: Cluster
  names:
    kind: OLMConfig
    listKind: OLMConfigList
    plural: olmconfigs
    singular: olmconfig
    categories:
    - olm
  versions:
  - name: v1
    served: true
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              features:
                type: object
                properties:
                  disableCopiedCSVs:
                    type: boolean
                    description: If true, operators that serve all namespaces are not copied into each.
                  packageServerSyncInterval:
                    type: string
                    description: 'Has no effect: the package API follows each catalog at once.'
                    pattern: ^(\d+(\.\d+)?[smh])+$
          status:
            type: object
            properties:
              conditions:
                type: array
                items:
                  type: object
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                  properties:
                    type:
                      type: string
                      maxLength: 316
                      pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?$
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                    reason:
                      type: string
                      maxLength: 1024
                      pattern: ^[A-Za-z]([\w,:]*\w)?$
                    message:
                      type: string
                      maxLength: 32768
                    lastTransitionTime:
                      type: string
                      format: date-time
                    observedGeneration:
                      type: integer
                      format: int64
                      minimum: 0
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
        description: Cluster-wide settings. Only the object named cluster counts.
    storage: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: operators.operators.coreos.com
spec:
  group: operators.coreos.com
  scope: Cluster
  names:
    kind: Operator
    listKind: OperatorList
    plural: operators
    singular: operator
    categories:
    - olm
  versions:
  - name: v1
    served: true
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
          status:
            type: object
            properties:
              components:
                type: object
                required:
                - labelSelector
                properties:
                  labelSelector:
                    type: object
                    description: Selects the components.
                    x-kubernetes-map-type: atomic
                    properties:
                      matchLabels:
                        type: object
                        additionalProperties:
                          type: string
                      matchExpressions:
                        type: array
                        items:
                          type: object
                          required:
                          - key
                          - operator
                          properties:
                            key:
                              type: string
                            operator:
                              type: string
                            values:
                              type: array
                              items:
                                type: string
                  refs:
                    type: array
                    items:
                      type: object
                      properties:
                        apiVersion:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                        conditions:
                          type: array
                          items:
                            type: object
                            required:
                            - type
                            - status
                            properties:
                              type:
                                type: string
                              status:
                                type: string
                              reason:
                                type: string
                              message:
                                type: string
                              lastUpdateTime:
                                type: string
                                format: date-time
                              lastTransitionTime:
                                type: string
                                format: date-time
                        fieldPath:
                          type: string
                        resourceVersion:
                          type: string
                        uid:
                          type: string
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
        description: Lists the objects that make up an installed operator.
    storage: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: operatorconditions.operators.coreos.com
spec:
  group: operators.coreos.com
  scope: Namespaced
  names:
    kind: OperatorCondition
    listKind: OperatorConditionList
    plural: operatorconditions
    singular: operatorcondition
    shortNames:
    - condition
    categories:
    - olm
  versions:
  - name: v2
    served: true
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              deployments:
                type: array
                items:
                  type: string
                description: The operator's Deployments.
              serviceAccounts:
                type: array
                items:
                  type: string
                description: The accounts that may write this object.
              conditions:
                type: array
                items:
                  type: object
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                  properties:
                    type:
                      type: string
                      maxLength: 316
                      pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?$
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                    reason:
                      type: string
                      maxLength: 1024
                      pattern: ^[A-Za-z]([\w,:]*\w)?$
                    message:
                      type: string
                      maxLength: 32768
                    lastTransitionTime:
                      type: string
                      format: date-time
                    observedGeneration:
                      type: integer
                      format: int64
                      minimum: 0
                description: Written by the operator. Upgradeable=False holds its upgrade.
              overrides:
                type: array
                items:
                  type: object
                  required:
                  - type
                  - status
                  - reason
                  - message
                  properties:
                    type:
                      type: string
                      maxLength: 316
                      pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?$
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                    reason:
                      type: string
                      maxLength: 1024
                      pattern: ^[A-Za-z]([\w,:]*\w)?$
                    message:
                      type: string
                      maxLength: 32768
                    lastTransitionTime:
                      type: string
                      format: date-time
                    observedGeneration:
                      type: integer
                      format: int64
                      minimum: 0
                description: Written by an administrator; they take precedence over the operator's.
          status:
            type: object
            properties:
              conditions:
                type: array
                items:
                  type: object
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                  properties:
                    type:
                      type: string
                      maxLength: 316
                      pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?$
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                    reason:
                      type: string
                      maxLength: 1024
                      pattern: ^[A-Za-z]([\w,:]*\w)?$
                    message:
                      type: string
                      maxLength: 32768
                    lastTransitionTime:
                      type: string
                      format: date-time
                    observedGeneration:
                      type: integer
                      format: int64
                      minimum: 0
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
        description: Through which a running operator says whether it may be upgraded.
    storage: true
  - name: v1
    served: true
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              deployments:
                type: array
                items:
                  type: string
                description: The operator's Deployments.
              serviceAccounts:
                type: array
                items:
                  type: string
                description: The accounts that may write this object.
              conditions:
                type: array
                items:
                  type: object
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                  properties:
                    type:
                      type: string
                      maxLength: 316
                      pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?$
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                    reason:
                      type: string
                      maxLength: 1024
                      pattern: ^[A-Za-z]([\w,:]*\w)?$
                    message:
                      type: string
                      maxLength: 32768
                    lastTransitionTime:
                      type: string
                      format: date-time
                    observedGeneration:
                      type: integer
                      format: int64
                      minimum: 0
                description: Written by the operator. Upgradeable=False holds its upgrade.
              overrides:
                type: array
                items:
                  type: object
                  required:
                  - type
                  - status
                  - reason
                  - message
                  properties:
                    type:
                      type: string
                      maxLength: 316
                      pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?$
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                    reason:
                      type: string
                      maxLength: 1024
                      pattern: ^[A-Za-z]([\w,:]*\w)?$
                    message:
                      type: string
                      maxLength: 32768
                    lastTransitionTime:
                      type: string
                      format: date-time
                    observedGeneration:
                      type: integer
                      format: int64
                      minimum: 0
                description: Written by an administrator; they take precedence over the operator's.
          status:
            type: object
            properties:
              conditions:
                type: array
                items:
                  type: object
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                  properties:
                    type:
                      type: string
                      maxLength: 316
                      pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?$
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                    reason:
                      type: string
                      maxLength: 1024
                      pattern: ^[A-Za-z]([\w,:]*\w)?$
                    message:
                      type: string
                      maxLength: 32768
                    lastTransitionTime:
                      type: string
                      format: date-time
                    observedGeneration:
                      type: integer
                      format: int64
                      minimum: 0
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
        description: Through which a running operator says whether it may be upgraded.
    storage: false
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: operatorgroups.operators.coreos.com
spec:
  group: operators.coreos.com
  scope: Namespaced
  names:
    kind: OperatorGroup
    listKind: OperatorGroupList
    plural: operatorgroups
    singular: operatorgroup
    shortNames:
    - og
    categories:
    - olm
  versions:
  - name: v1
    served: true
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              targetNamespaces:
                type: array
                items:
                  type: string
                description: The namespaces to serve. With neither this nor a selector, all are served.
                x-kubernetes-list-type: set
              selector:
                type: object
                description: Selects the namespaces to serve by label. Ignored beside targetNamespaces.
                x-kubernetes-map-type: atomic
                properties:
                  matchLabels:
                    type: object
                    additionalProperties:
                      type: string
                  matchExpressions:
                    type: array
                    items:
                      type: object
                      required:
                      - key
                      - operator
                      properties:
                        key:
                          type: string
                        operator:
                          type: string
                        values:
                          type: array
                          items:
                            type: string
              serviceAccountName:
                type: string
                description: Installs in this namespace are made with the rights of this account.
              staticProvidedAPIs:
                type: boolean
                description: If true, the annotation olm.providedAPIs is never changed.
              upgradeStrategy:
                type: string
                description: Default, or TechPreviewUnsafeFailForward to upgrade past a failed release.
                default: Default
                enum:
                - Default
                - TechPreviewUnsafeFailForward
            default:
              upgradeStrategy: Default
          status:
            type: object
            required:
            - lastUpdated
            properties:
              namespaces:
                type: array
                items:
                  type: string
                description: The target namespaces; one empty name stands for all.
                x-kubernetes-list-type: set
              serviceAccountRef:
                type: object
                properties:
                  apiVersion:
                    type: string
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: string
                  resourceVersion:
                    type: string
                  fieldPath:
                    type: string
              conditions:
                type: array
                items:
                  type: object
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                  properties:
                    type:
                      type: string
                      maxLength: 316
                      pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?$
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                    reason:
                      type: string
                      maxLength: 1024
                      pattern: ^[A-Za-z]([\w,:]*\w)?$
                    message:
                      type: string
                      maxLength: 32768
                    lastTransitionTime:
                      type: string
                      format: date-time
                    observedGeneration:
                      type: integer
                      format: int64
                      minimum: 0
              lastUpdated:
                type: string
                format: date-time
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
        description: Says which namespaces the operators of its own namespace serve.
    storage: true
  - name: v1alpha2
    served: true
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              targetNamespaces:
                type: array
                items:
                  type: string
                description: The namespaces to serve. With neither this nor a selector, all are served.
              selector:
                type: object
                description: Selects the namespaces to serve by label. Ignored beside targetNamespaces.
                x-kubernetes-map-type: atomic
                properties:
                  matchLabels:
                    type: object
                    additionalProperties:
                      type: string
                  matchExpressions:
                    type: array
                    items:
                      type: object
                      required:
                      - key
                      - operator
                      properties:
                        key:
                          type: string
                        operator:
                          type: string
                        values:
                          type: array
                          items:
                            type: string
              serviceAccountName:
                type: string
                description: Installs in this namespace are made with the rights of this account.
              staticProvidedAPIs:
                type: boolean
                description: If true, the annotation olm.providedAPIs is never changed.
              upgradeStrategy:
                type: string
                description: Default, or TechPreviewUnsafeFailForward to upgrade past a failed release.
                enum:
                - Default
                - TechPreviewUnsafeFailForward
          status:
            type: object
            required:
            - lastUpdated
            properties:
              namespaces:
                type: array
                items:
                  type: string
                description: The target namespaces; one empty name stands for all.
              serviceAccountRef:
                type: object
                properties:
                  apiVersion:
                    type: string
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: string
                  resourceVersion:
                    type: string
                  fieldPath:
                    type: string
              conditions:
                type: array
                items:
                  type: object
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                  properties:
                    type:
                      type: string
                      maxLength: 316
                      pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?$
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                    reason:
                      type: string
                      maxLength: 1024
                      pattern: ^[A-Za-z]([\w,:]*\w)?$
                    message:
                      type: string
                      maxLength: 32768
                    lastTransitionTime:
                      type: string
                      format: date-time
                    observedGeneration:
                      type: integer
                      format: int64
                      minimum: 0
              lastUpdated:
                type: string
                format: date-time
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
        description: Says which namespaces the operators of its own namespace serve.
    storage: false
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: subscriptions.operators.coreos.com
spec:
  group: operators.coreos.com
  scope: Namespaced
  names:
    kind: Subscription
    listKind: SubscriptionList
    plural: subscriptions
    singular: subscription
    shortNames:
    - sub
    - subs
    categories:
    - olm
  versions:
  - name: v1alpha1
    served: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Package
      type: string
      jsonPath: .spec.name
    - name: Source
      type: string
      jsonPath: .spec.source
    - name: Channel
      type: string
      jsonPath: .spec.channel
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required:
            - name
            - source
            - sourceNamespace
            properties:
              name:
                type: string
                description: The package to install.
              source:
                type: string
                description: Name of the CatalogSource that has the package.
              sourceNamespace:
                type: string
                description: Namespace of that CatalogSource.
              channel:
                type: string
                description: The channel to follow. Without one, the package's default channel comes first.
              startingCSV:
                type: string
                description: The release to install first, in place of the channel's newest.
              installPlanApproval:
                type: string
                description: Manual, even misspelt, makes every InstallPlan wait for approval. Anything else is Automatic.
              config:
                type: object
                properties:
                  env:
                    type: array
                    items:
                      type: object
                      required:
                      - name
                      properties:
                        name:
                          type: string
                        value:
                          type: string
                        valueFrom:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                    description: Variables for every container; they replace those of the same name.
                  envFrom:
                    type: array
                    items:
                      type: object
                      properties:
                        prefix:
                          type: string
                        configMapRef:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        secretRef:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                    description: Added to every container.
                  tolerations:
                    type: array
                    items:
                      type: object
                      properties:
                        key:
                          type: string
                        operator:
                          type: string
                        value:
                          type: string
                        effect:
                          type: string
                        tolerationSeconds:
                          type: integer
                          format: int64
                    description: Added to every pod.
                  volumes:
                    type: array
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      required:
                      - name
                      properties:
                        name:
                          type: string
                    description: Added to every pod; they replace those of the same name.
                  volumeMounts:
                    type: array
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      required:
                      - name
                      - mountPath
                      properties:
                        name:
                          type: string
                        mountPath:
                          type: string
                        readOnly:
                          type: boolean
                    description: Added to every container; they replace those of the same name.
                  resources:
                    type: object
                    description: Replaces the resources of every container.
                    properties:
                      limits:
                        type: object
                        additionalProperties:
                          x-kubernetes-int-or-string: true
                          pattern: ^[+-]?(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[\d.]+)?$
                      requests:
                        type: object
                        additionalProperties:
                          x-kubernetes-int-or-string: true
                          pattern: ^[+-]?(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[\d.]+)?$
                      claims:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                  nodeSelector:
                    type: object
                    additionalProperties:
                      type: string
                    description: Replaces the node selector of every pod.
                  affinity:
                    type: object
                    description: Each part given replaces the pod's; an empty part removes it.
                    properties:
                      nodeAffinity:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      podAffinity:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      podAntiAffinity:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                  annotations:
                    type: object
                    additionalProperties:
                      type: string
                    description: Added to Deployments and pods; existing keys win.
                  selector:
                    type: object
                    description: Has no effect.
                    x-kubernetes-map-type: atomic
                    properties:
                      matchLabels:
                        type: object
                        additionalProperties:
                          type: string
                      matchExpressions:
                        type: array
                        items:
                          type: object
                          required:
                          - key
                          - operator
                          properties:
                            key:
                              type: string
                            operator:
                              type: string
                            values:
                              type: array
                              items:
                                type: string
                description: Overrides for the operator's Deployments.
          status:
            type: object
            required:
            - lastUpdated
            properties:
              currentCSV:
                type: string
                description: The release last chosen.
              installedCSV:
                type: string
                description: The release whose ClusterServiceVersion exists.
              state:
                type: string
                description: UpgradePending, AtLatestKnown or UpgradeFailed.
              reason:
                type: string
              installPlanRef:
                type: object
                properties:
                  apiVersion:
                    type: string
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: string
                  resourceVersion:
                    type: string
                  fieldPath:
                    type: string
                description: The latest InstallPlan.
              installplan:
                type: object
                required:
                - apiVersion
                - kind
                - name
                - uuid
                properties:
                  apiVersion:
                    type: string
                  kind:
                    type: string
                  name:
                    type: string
                  uuid:
                    type: string
                description: The older spelling of installPlanRef.
              installPlanGeneration:
                type: integer
                format: int64
              catalogHealth:
                type: array
                items:
                  type: object
                  required:
                  - catalogSourceRef
                  - healthy
                  - lastUpdated
                  properties:
                    catalogSourceRef:
                      type: object
                      properties:
                        apiVersion:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                        uid:
                          type: string
                        resourceVersion:
                          type: string
                        fieldPath:
                          type: string
                    healthy:
                      type: boolean
                    lastUpdated:
                      type: string
                      format: date-time
                description: Every catalog that this namespace sees.
              conditions:
                type: array
                items:
                  type: object
                  required:
                  - type
                  - status
                  properties:
                    type:
                      type: string
                    status:
                      type: string
                    reason:
                      type: string
                    message:
                      type: string
                    lastTransitionTime:
                      type: string
                      format: date-time
                    observedGeneration:
                      type: integer
                      format: int64
                    lastHeartbeatTime:
                      type: string
                      format: date-time
                description: Ready covers the whole way to a running operator; the others appear while they hold.
              lastUpdated:
                type: string
                format: date-time
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
        description: The wish to have a package installed in a namespace and kept up to date.
        required:
        - spec
    storage: true
