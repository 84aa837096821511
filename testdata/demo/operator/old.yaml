apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: firings.kiln.example.io
spec:
  group: kiln.example.io
  scope: Namespaced
  names: {kind: Firing, plural: firings}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [celsius]
            properties:
              celsius: {type: integer, maximum: 1400}
              fuel: {type: string, enum: [electric, gas, wood]}
              cooling: {type: string, default: natural}
              cone: {type: string}
              shelves: {type: integer}
  - name: v1beta1
    served: true
    storage: false
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              celsius: {type: integer}
              cone: {type: string}
