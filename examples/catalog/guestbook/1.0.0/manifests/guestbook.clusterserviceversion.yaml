apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: guestbook.v1.0.0
  annotations:
    capabilities: Basic Install
    description: Runs guestbooks, and keeps their messages in Notebooks.
    alm-examples: |
      [{"apiVersion": "example.com/v1", "kind": "Guestbook", "metadata": {"name": "lobby"}, "spec": {"title": "Welcome"}}]
spec:
  displayName: Guestbook
  description: Runs guestbooks, and keeps their messages in Notebooks. This is an example, and its image is a placeholder.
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
      - name: guestbooks.example.com
        version: v1
        kind: Guestbook
        displayName: Guestbook
        description: A web page that visitors can sign.
    required:
      - name: notebooks.example.com
        version: v1
        kind: Notebook
        displayName: Notebook
        description: Holds the messages of a Guestbook.
  install:
    strategy: deployment
    spec:
      # Granted in each namespace that the OperatorGroup targets.
      permissions:
        - serviceAccountName: guestbook
          rules:
            - apiGroups: [example.com]
              resources: [guestbooks]
              verbs: [get, list, watch]
            - apiGroups: [example.com]
              resources: [guestbooks/status]
              verbs: [patch, update]
            - apiGroups: [example.com]
              resources: [notebooks]
              verbs: [get, list, watch, create, patch, delete]
            - apiGroups: [apps]
              resources: [deployments]
              verbs: [get, list, watch, create, patch, delete]
      deployments:
        - name: guestbook
          spec:
            replicas: 1
            selector:
              matchLabels:
                app.kubernetes.io/name: guestbook
            template:
              metadata:
                labels:
                  app.kubernetes.io/name: guestbook
              spec:
                serviceAccountName: guestbook
                securityContext:
                  runAsNonRoot: true
                  seccompProfile:
                    type: RuntimeDefault
                containers:
                  - name: operator
                    # A placeholder: put your operator's image here, best by digest.
                    image: registry.example.com/guestbook:1.0.0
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
