apiVersion: v1
kind: ServiceAccount
metadata: {name: greeter}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: greeter}
rules:
  - {apiGroups: [e2e.jolm.dev], resources: [greetings], verbs: [list, watch]}
  - {apiGroups: [e2e.jolm.dev], resources: [greetings/status], verbs: [patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: greeter}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: greeter}
subjects: [{kind: ServiceAccount, name: greeter, namespace: "{{ .Release.Namespace }}"}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: greeter}
spec:
  selector:
    matchLabels: {app: greeter}
  template:
    metadata:
      labels: {app: greeter}
    spec:
      serviceAccountName: greeter
      terminationGracePeriodSeconds: 2
      volumes:
        - {name: tls, secret: {secretName: greeter-tls}}
      containers:
        - name: operator
          image: "{{ .Values.image }}"
          command: [/opt/jolm/jre/bin/java, "@/opt/jolm/jvm.options", -cp, "/greeter:/app/classpath/*:/app/libs/*"]
          args: [dev.jolm.cli.setup.GreeterOperator, "{{ .Values.release }}", /certs]
          volumeMounts: [{name: tls, mountPath: /certs}]
          readinessProbe:
            tcpSocket: {port: 9443}
            periodSeconds: 1
