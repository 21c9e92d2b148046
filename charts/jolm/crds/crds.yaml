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
                description: 'grpc, with an image or an address; or configmap (alias: internal).'
              image:
                type: string
                description: The catalog image.
              address:
                type: string
                description: host:port of a running catalog server. It takes precedence over image.
              configMap:
                type: string
                description: The ConfigMap in this namespace that contains the catalog.
              priority:
                type: integer
                format: int64
                description: When several catalogs provide a dependency, the one with the highest priority is used.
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
                description: How the image is checked for updates.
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
                    description: Location of the catalog in the image, if no image label specifies it.
                description: Settings for a catalog image. Most apply only when a pod serves it.
              displayName:
                type: string
                description: Human-readable name.
              description:
                type: string
                description: Human-readable description.
              publisher:
                type: string
                description: Publisher of the catalog.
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
                description: The cause of the problem and how to fix it.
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
                    description: READY once the catalog has been loaded; otherwise CONNECTING or TRANSIENT_FAILURE.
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
                description: Human-readable name.
              description:
                type: string
                description: Description, in Markdown.
              version:
                type: string
                description: Semantic version of the release.
              release:
                type: string
                description: Distinguishes builds of the same version.
                maxLength: 20
                pattern: ^((0|[1-9]\d*|\d*[A-Za-z-][\dA-Za-z-]*)(\.(0|[1-9]\d*|\d*[A-Za-z-][\dA-Za-z-]*))*)?$
              replaces:
                type: string
                description: The ClusterServiceVersion in this namespace that this one replaces.
              skips:
                type: array
                items:
                  type: string
                description: Releases that an upgrade to this one skips.
              minKubeVersion:
                type: string
                description: The minimum Kubernetes version that the operator supports.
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
                        description: RBAC permissions in each target namespace.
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
                        description: Cluster-wide RBAC permissions.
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
                description: The install modes that the operator supports.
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
                description: CRDs that the operator owns or requires.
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
                description: Aggregated APIs that the operator owns or requires.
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
                      description: The webhook's name, and the name prefix of its configuration.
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
                description: A CamelCase reason for the current phase.
              message:
                type: string
                description: Details of the current phase, including how to fix any problem.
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
                description: The most recent phase transitions, oldest first.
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
                description: The operator's requirements, and whether the cluster meets each one.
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
        description: One release of an operator, with its requirements and the APIs that it provides.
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
                description: The ClusterServiceVersions that this InstallPlan installs.
              approval:
                type: string
                description: Automatic or Manual.
              approved:
                type: boolean
                description: Set to true to approve a Manual InstallPlan.
              generation:
                type: integer
                format: int64
                description: Sequence number of this InstallPlan in its namespace.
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
                description: What blocks the InstallPlan and how to fix it.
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
                          description: A reference to the object's manifest.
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
                description: The ServiceAccount whose permissions are used to run the steps.
              startTime:
                type: string
                format: date-time
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
        description: The objects that an install or upgrade writes, and its progress.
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
                    description: If true, the ClusterServiceVersions of operators that target all namespaces are not copied into each namespace.
                  packageServerSyncInterval:
                    type: string
                    description: 'Has no effect: the package API reflects catalog changes immediately.'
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
        description: Cluster-wide settings. Only the object named cluster is used.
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
                description: The ServiceAccounts that may write this object.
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
                description: Written by the operator. Upgradeable=False blocks its upgrade.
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
        description: Lets a running operator report whether it can be upgraded.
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
                description: The ServiceAccounts that may write this object.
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
                description: Written by the operator. Upgradeable=False blocks its upgrade.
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
        description: Lets a running operator report whether it can be upgraded.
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
                description: The target namespaces. If neither this nor a selector is set, all namespaces are targeted.
                x-kubernetes-list-type: set
              selector:
                type: object
                description: Selects the target namespaces by label. Ignored if targetNamespaces is set.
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
                description: The ServiceAccount whose permissions are used for installs in this namespace.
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
                description: The target namespaces. A single empty string means all namespaces.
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
        description: Selects the target namespaces of the operators in its own namespace.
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
                description: The target namespaces. If neither this nor a selector is set, all namespaces are targeted.
              selector:
                type: object
                description: Selects the target namespaces by label. Ignored if targetNamespaces is set.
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
                description: The ServiceAccount whose permissions are used for installs in this namespace.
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
                description: The target namespaces. A single empty string means all namespaces.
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
        description: Selects the target namespaces of the operators in its own namespace.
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
    - name: Installed
      type: string
      priority: 1
      jsonPath: .status.installedCSV
    - name: Ready
      type: string
      priority: 1
      jsonPath: .status.conditions[?(@.type=="Ready")].status
    - name: Reason
      type: string
      priority: 1
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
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
                description: The channel to follow. If unset, the package's default channel is preferred.
              startingCSV:
                type: string
                description: The release to install first, instead of the newest in the channel.
              installPlanApproval:
                type: string
                description: Manual, even if misspelled, makes every InstallPlan wait for approval. Any other value means Automatic.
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
                    description: Environment variables for every container; they replace those of the same name.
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
                    description: Each field that is set replaces the same field of the pod's affinity; an empty field removes it.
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
                    description: Added to Deployments and pods; existing keys take precedence.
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
                description: The most recently resolved ClusterServiceVersion.
              installedCSV:
                type: string
                description: The installed ClusterServiceVersion.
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
                description: The legacy form of installPlanRef.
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
                description: The health of every CatalogSource that is visible from this namespace.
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
                description: Ready reports whether the operator is installed and running. Other conditions are present while they apply.
              lastUpdated:
                type: string
                format: date-time
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
        description: A request to install a package in a namespace and keep it up to date.
        required:
        - spec
    storage: true
