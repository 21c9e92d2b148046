apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: notebook.v1.0.0
  annotations:
    capabilities: Basic Install
    description: Stores messages for other operators.
    alm-examples: |
      [{"apiVersion": "example.com/v1", "kind": "Notebook", "metadata": {"name": "lobby"}, "spec": {"pages": 100}}]
spec:
  displayName: Notebook
  description: Stores messages for other operators. This is an example, and its image is a placeholder.
  version: 1.0.0
  minKubeVersion: 1.25.0
  maturity: stable
  keywords: [example]
  provider:
    name: jolm
  installModes:
    - {type: OwnNamespace, supported: true}
    - {type: SingleNamespace, supported: true}
    - {type: MultiNamespace, supported: false}
    - {type: AllNamespaces, supported: true}
  customresourcedefinitions:
    owned:
      - name: notebooks.example.com
        version: v1
        kind: Notebook
        displayName: Notebook
        description: A list of messages that is kept on disk.
  install:
    strategy: deployment
    spec:
      # Granted in each namespace that the OperatorGroup targets.
      permissions:
        - serviceAccountName: notebook
          rules:
            - apiGroups: [example.com]
              resources: [notebooks]
              verbs: [get, list, watch]
            - apiGroups: [example.com]
              resources: [notebooks/status]
              verbs: [patch, update]
            - apiGroups: [""]
              resources: [persistentvolumeclaims]
              verbs: [get, list, watch, create, patch, delete]
      deployments:
        - name: notebook
          spec:
            replicas: 1
            selector:
              matchLabels:
                app.kubernetes.io/name: notebook
            template:
              metadata:
                labels:
                  app.kubernetes.io/name: notebook
              spec:
                serviceAccountName: notebook
                securityContext:
                  runAsNonRoot: true
                  seccompProfile:
                    type: RuntimeDefault
                containers:
                  - name: operator
                    # A placeholder: put your operator's image here, best by digest.
                    image: registry.example.com/notebook:1.0.0
                    env:
                      # The namespaces to watch; empty stands for all.
                      - name: WATCH_NAMESPACE
                        valueFrom:
                          fieldRef:
                            fieldPath: metadata.annotations['olm.targetNamespaces']
                    readinessProbe:
                      httpGet:
                        path: /readyz
                        port: 8081
                    resources:
                      requests: {cpu: 10m, memory: 32Mi}
                      limits: {memory: 128Mi}
                    securityContext:
                      allowPrivilegeEscalation: false
                      readOnlyRootFilesystem: true
                      capabilities:
                        drop: [ALL]
