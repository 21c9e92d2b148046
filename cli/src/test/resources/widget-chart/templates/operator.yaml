apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
spec:
  selector:
    matchLabels: {app: widgets}
  template:
    metadata:
      labels: {app: widgets}
      annotations:
        checksum/webhook: {{ include (print $.Template.BasePath "/webhook.yaml") . | sha256sum }}
    spec:
      serviceAccountName: widgets
      containers:
        - name: manager
          image: registry.example.com/widgets:{{ .Values.tag }}
          args:
            - --lease={{ .Release.Namespace }}/widgets
            - --cert=/certs/server.pem
            - --key=/certs/server-key.pem
            - --worker-image=registry.example.com/worker:{{ .Values.tag }}
          ports:
            - {name: https, containerPort: 9443}
          volumeMounts:
            - {name: tls, mountPath: /certs}
      volumes:
        - name: tls
          secret: {secretName: widgets-tls}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: widgets
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: widgets
rules:
  - {apiGroups: [example.com], resources: [gadgets], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: widgets
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: widgets}
subjects:
  - {kind: ServiceAccount, name: widgets, namespace: {{ .Release.Namespace }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: widgets-credentials
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: widgets-credentials
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: widgets-credentials}
subjects:
  - {kind: ServiceAccount, name: widgets, namespace: {{ .Release.Namespace }}}
