apiVersion: v2
name: widgets
version: 1.0.0
description: Runs widgets.
kubeVersion: ">= 1.25.0-0"
keywords: [widgets]
maintainers:
  - {name: Example, email: widgets@example.com}
annotations:
  artifacthub.io/crdsExamples: |
    - {apiVersion: example.com/v1, kind: Gadget, metadata: {name: small}, spec: {size: 1}}
icon: https://example.com/widgets.png
