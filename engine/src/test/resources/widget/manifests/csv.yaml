apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: widget.v1.1.0
  annotations:
    capabilities: Basic Install
    alm-examples: '[{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "one"}, "spec": {"size": 1}}]'
spec:
  displayName: Widget
  version: 1.1.0
  replaces: widget.v1.0.0
  minKubeVersion: 1.20.0
  provider: {name: Example}
  icon: [{base64data: AAAA, mediatype: image/png}]
  installModes:
    - {type: AllNamespaces, supported: true}
  customresourcedefinitions:
    owned:
      - name: widgets.example.com
        version: v1
        kind: Widget
        description: A widget.
  install:
    strategy: deployment
    spec:
      permissions:
        - serviceAccountName: widget
          rules:
            - {apiGroups: [example.com], resources: [widgets], verbs: [get, list, watch]}
      deployments:
        - name: widget
          spec:
            selector:
              matchLabels: {app: widget}
            template:
              metadata:
                labels: {app: widget}
              spec:
                serviceAccountName: widget
                containers:
                  - name: operator
                    image: registry.example.com/widget:1
                    resources: {requests: {cpu: 10m}}
