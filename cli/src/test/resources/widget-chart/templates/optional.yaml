{{- if .Values.password }}
apiVersion: v1
kind: Secret
metadata:
  name: widgets-admin
stringData:
  password: {{ randAlphaNum 20 | quote }}
{{- end }}
---
{{- if .Values.migrate }}
apiVersion: batch/v1
kind: Job
metadata:
  name: widgets-migrate
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: migrate, image: "registry.example.com/migrate:1"}
{{- end }}
