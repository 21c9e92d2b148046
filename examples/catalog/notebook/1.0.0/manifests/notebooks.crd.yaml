apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: notebooks.example.com
spec:
  group: example.com
  scope: Namespaced
  names:
    kind: Notebook
    listKind: NotebookList
    plural: notebooks
    singular: notebook
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: A list of messages that is kept on disk.
          type: object
          properties:
            spec:
              type: object
              required: [pages]
              properties:
                pages:
                  description: How many messages to keep.
                  type: integer
                  minimum: 1
            status:
              type: object
              properties:
                ready:
                  description: Whether it is in service.
                  type: boolean
