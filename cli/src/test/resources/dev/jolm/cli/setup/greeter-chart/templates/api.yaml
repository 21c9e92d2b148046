apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: greeter}
spec: {selfSigned: {}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: greeter}
spec:
  secretName: greeter-tls
  dnsNames: ["greeter-webhook.{{ .Release.Namespace }}.svc"]
  issuerRef: {name: greeter}
---
apiVersion: v1
kind: Service
metadata: {name: greeter-webhook}
spec:
  selector: {app: greeter}
  ports: [{port: 443, targetPort: 9443}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: greetings.e2e.jolm.dev
  annotations:
    cert-manager.io/inject-ca-from: "{{ .Release.Namespace }}/greeter"
spec:
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig:
        service: {name: greeter-webhook, namespace: "{{ .Release.Namespace }}", path: /convert}
  group: e2e.jolm.dev
  scope: Namespaced
  names: {kind: Greeting, plural: greetings}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: object, properties: {name: {type: string}}}
            status: {type: object, properties: {message: {type: string}}}
    - name: v2
      served: true
      storage: false
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: object, properties: {recipient: {type: string}}}
            status: {type: object, properties: {message: {type: string}}}
