apiVersion: v2
name: shop
version: 1.0.0
description: Runs shops.
kubeVersion: ">= 1.30.0-0"
annotations:
  artifacthub.io/crdsExamples: |
    - {apiVersion: example.com/v1, kind: Shop, metadata: {name: corner}, spec: {tills: 2}}
