apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: guestbooks.example.com
spec:
  group: example.com
  scope: Namespaced
  names:
    kind: Guestbook
    listKind: GuestbookList
    plural: guestbooks
    singular: guestbook
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: A web page that visitors can sign.
          type: object
          properties:
            spec:
              type: object
              required: [title]
              properties:
                title:
                  description: The heading of the page.
                  type: string
            status:
              type: object
              properties:
                ready:
                  description: Whether it is in service.
                  type: boolean
