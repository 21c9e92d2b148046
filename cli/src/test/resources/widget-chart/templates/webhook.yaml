{{- $host := printf "widgets-webhook.%s.svc" .Release.Namespace }}
{{- $certificate := genSelfSignedCertWithKey $host nil (list $host) 365 (genPrivateKey "ecdsa") }}
apiVersion: v1
kind: Secret
metadata:
  name: widgets-tls
data:
  server.pem: {{ $certificate.Cert | b64enc }}
  server-key.pem: {{ $certificate.Key | b64enc }}
---
apiVersion: v1
kind: Service
metadata:
  name: widgets-webhook
spec:
  selector: {app: widgets}
  ports:
    - {port: 443, targetPort: https}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: widgets-validation
webhooks:
  - name: vgadget.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      caBundle: {{ $certificate.Cert | b64enc }}
      service: {name: widgets-webhook, namespace: {{ .Release.Namespace }}, path: /validate}
    rules:
      - {apiGroups: [example.com], apiVersions: [v1], resources: [gadgets], operations: [DELETE]}
