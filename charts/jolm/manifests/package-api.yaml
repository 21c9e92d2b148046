# The manager fills in caBundle.
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: v1.packages.operators.coreos.com
  labels: {app.kubernetes.io/name: jolm}
spec:
  group: packages.operators.coreos.com
  version: v1
  groupPriorityMinimum: 2000
  versionPriority: 15
  service: {name: jolm-packages, namespace: "${namespace}", port: 443}
