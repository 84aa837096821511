apiVersion: kiln.example.io/v1
kind: Firing
metadata: {name: porcelain, namespace: studio}
spec: {celsius: 1380, cooling: natural}
---
apiVersion: kiln.example.io/v1
kind: Firing
metadata: {name: raku, namespace: studio}
spec: {celsius: 850, fuel: wood, cooling: quench}
---
apiVersion: kiln.example.io/v1
kind: Firing
metadata: {name: glaze, namespace: studio}
spec: {celsius: 1220, cone: "6", cooling: natural}
---
apiVersion: kiln.example.io/v1
kind: Firing
metadata: {name: bisque, namespace: studio}
spec: {celsius: 950, shelves: 3}
---
apiVersion: kiln.example.io/v1beta1
kind: Firing
metadata: {name: test-tiles, namespace: studio}
spec: {celsius: 1000, cone: "06"}
---
apiVersion: kiln.example.io/v1
kind: Firing
metadata: {name: typo, namespace: studio}
spec: {celsius: hot}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: schedule, namespace: studio}
