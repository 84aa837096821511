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
            x-kubernetes-validations:
            - rule: "!has(self.fuel) || self.fuel != 'wood' || self.celsius >= 900"
              message: a wood firing needs at least 900 degrees
            properties:
              celsius: {type: integer, maximum: 1300}
              fuel: {type: string, enum: [electric, gas, wood]}
              cooling: {type: string, default: controlled}
              shelves: {type: integer, description: "Deprecated: shelves are counted for you."}
