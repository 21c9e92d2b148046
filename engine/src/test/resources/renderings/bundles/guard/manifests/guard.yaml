# An admission webhook and namespaced permissions, both of which depend on the target namespaces.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata: {name: guard.v2.0.0}
spec:
  version: 2.0.0
  installModes:
  - {type: OwnNamespace, supported: true}
  - {type: SingleNamespace, supported: true}
  - {type: MultiNamespace, supported: true}
  - {type: AllNamespaces, supported: true}
  webhookdefinitions:
  - type: MutatingAdmissionWebhook
    generateName: mpod.example.com
    deploymentName: guard
    containerPort: 8443
    targetPort: inject
    sideEffects: None
    failurePolicy: Ignore
    reinvocationPolicy: IfNeeded
    timeoutSeconds: 5
    admissionReviewVersions: [v1]
    rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods, nodes]}]
  install:
    strategy: deployment
    spec:
      permissions:
      - serviceAccountName: guard
        rules: [{apiGroups: [""], resources: [pods], verbs: [get, patch]}]
      deployments:
      - name: guard
        spec:
          selector: {matchLabels: {app: guard}}
          template:
            metadata: {labels: {app: guard}}
            spec:
              serviceAccountName: guard
              nodeSelector: {kubernetes.io/os: linux}
              tolerations: [{key: shipped, operator: Exists}]
              containers:
              - name: manager
                image: example.invalid/guard
                ports: [{name: inject, containerPort: 9443}]
                env:
                - name: WATCH_NAMESPACE
                  valueFrom: {fieldRef: {fieldPath: "metadata.annotations['olm.targetNamespaces']"}}
