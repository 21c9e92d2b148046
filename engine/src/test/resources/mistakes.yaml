# Each case edits release 1.1.0 of a sound package, and names all that must then be found.
#   in: the file (default manifests/csv.yaml). change/to: text to replace; with no "change", "to" is appended, as "append" is.
#   at: text on the line of the first finding. says: part of its cause or fix. kube: --kube-version.
- {finds: [unusable], change: "displayName: Widget", to: "displayName: a: b", at: "a: b", says: not valid YAML}
- {finds: [unusable], in: manifests/second.yaml, to: "{apiVersion: v1alpha1, kind: ClusterServiceVersion}", says: 2 ClusterServiceVersions}
- {finds: [bundle-identity], change: "version: 1.1.0", to: "version: 1.0.0", says: make it unique}
- {finds: [csv-schema], change: "provider: {name: Example}", to: "provider: Example", at: "provider:", says: "spec.provider: string found, object expected"}
- {finds: [csv-schema, naming], change: "name: widget.v1.1.0", to: "name: Widget_1", at: Widget_1, says: lower-case}
- {finds: [install-strategy], change: "strategy: deployment", to: "strategy: helm", at: helm, says: set it to deployment}
- {finds: [install-strategy], change: "watch]}", to: "watch]}\n            - {nonResourceURLs: [/metrics], verbs: [get]}", at: /metrics, says: clusterPermissions}
- {finds: [install-modes], change: "supported: true", to: "supported: false", at: installModes, says: enables no mode}
- {finds: [min-kube-version-invalid], change: 1.20.0, to: latest, at: latest, says: '"latest" is not a version'}
- {finds: [min-kube-version-too-high], kube: v1.30.2-gke.100, change: 1.20.0, to: 1.31.0, at: 1.31.0, says: "is 1.31.0, and the target is 1.30.2"}
- {finds: [], kube: v1.30.2-gke.100, change: 1.20.0, to: 1.30.2}
- {finds: [owned-crd-missing, example-foreign], change: "version: v1\n", to: "version: v2\n", at: "- name: widgets", says: no manifest defines}
- {finds: [owned-crd-missing, crd-schema-narrowed], in: manifests/crd.yaml, change: "served: true", to: "served: false", says: not served}
- {finds: [crd-invalid], in: manifests/crd.yaml, change: "storage: true", to: "storage: false", at: "versions:", says: 0 storage versions}
- {finds: [crd-invalid], in: manifests/crd.yaml, to: "                tags: {type: array}", at: tags, says: add items}
- {finds: [crd-invalid], in: manifests/crd.yaml, to: "                note: {description: x}", at: note, says: no valid type}
- {finds: [crd-invalid], in: manifests/crd.yaml, to: "                id: {type: string, pattern: '(?!a)'}", at: pattern, says: RE2}
- {finds: [crd-invalid], in: manifests/crd.yaml, change: "plural: widgets", to: "plural: gadgets", at: widgets.example, says: gadgets.example.com}
- {finds: [object-invalid], change: "cpu: 10m", to: "cpu: lots", at: lots, says: a quantity}
- {finds: [object-invalid], change: "labels: {app: widget}", to: "labels: {app: other}", at: "selector:", says: does not match}
- {finds: [object-invalid], to: "                    volumeMounts: [{name: data, mountPath: /data}]", at: /data, says: which its pod does not define}
- {finds: [object-invalid], to: "                    ports: [{containerPort: '80'}]", at: ports, says: an integer}
- {finds: [object-invalid], in: manifests/x.yaml, to: "{apiVersion: v1, kind: Service, metadata: {name: web}}", says: has no ports}
- {finds: [object-invalid], in: manifests/x.yaml, to: "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {port: 80}}", says: put it in quotes}
- {finds: [object-invalid], in: manifests/x.yaml, to: "{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {key: 'plain text'}}", says: not base64}
- {finds: [unsupported-kind], in: manifests/x.yaml, to: "{apiVersion: other.example.com/v1, kind: Service, metadata: {name: web}}", says: Service.v1.other.example.com}
- {finds: [image-invalid], change: "widget:1", to: "Widget:1", at: "image:", says: not an image reference}
- finds: [webhook-invalid]
  to: "  webhookdefinitions:\n    - {type: ValidatingAdmissionWebhook, generateName: v.example.com, deploymentName: gone, sideEffects: None, admissionReviewVersions: [v1]}"
  at: gone
  says: use one of the CSV's Deployments
- finds: [webhook-invalid]
  to: "  webhookdefinitions:\n    - {type: MutatingAdmissionWebhook, generateName: short, deploymentName: widget, sideEffects: None, admissionReviewVersions: [v1]}"
  says: three or more parts
- finds: [webhook-invalid]
  to: "  apiservicedefinitions: {owned: [{name: widgets, group: example.com, version: v1, kind: Widget, deploymentName: gone}]}"
  says: APIService
- {finds: [dependency-invalid], in: metadata/dependencies.yaml, to: "dependencies:\n  - {type: olm.package, value: {packageName: db, version: '^1'}}", at: olm.package, says: not a version range}
- {finds: [dependency-invalid], in: metadata/dependencies.yaml, to: "dependencies:\n  - {type: olm.constraint, value: {cel: {rule: 'properties.('}}}", at: cel}
- {finds: [], in: metadata/dependencies.yaml, to: "dependencies:\n  - {type: olm.constraint, value: {any: {constraints: [{package: {packageName: db, versionRange: '>=1.0.0'}}]}}}"}
- {finds: [crd-upgrade-refused], in: manifests/crd.yaml, change: Namespaced, to: Cluster, says: from Namespaced to Cluster}

- {finds: [deprecated-api], kube: "1.24", in: manifests/x.yaml, to: "{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: a}}", says: "1.25"}
- {finds: [removed-api], kube: "1.25", in: manifests/x.yaml, to: "{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: a}}", says: policy/v1}
- {finds: [removed-api], kube: "1.25", to: "  nativeAPIs: [{group: batch, version: v1beta1, kind: CronJob}]", at: nativeAPIs}
- {finds: [account-missing], change: "                serviceAccountName: widget", to: "                serviceAccountName: widgte", at: widgte, says: use widget}
- {finds: [crd-not-watchable], change: "list, watch", to: list, at: "- name: widgets", says: "resources: [widgets]"}
- {finds: [], change: "resources: [widgets]", to: "resources: ['*']"}
- {finds: [crd-upgrade-refused], in: manifests/crd.yaml, change: "red, green", to: red, says: spec.colour no longer allows green}
- {finds: [crd-upgrade-refused], in: manifests/crd.yaml, change: "maximum: 9", to: "maximum: 5", says: spec.size tightens its maximum to 5}
- {finds: [crd-schema-narrowed], in: manifests/crd.yaml, change: "colour:", to: "color:", says: spec.colour is removed}
- {finds: [crd-schema-narrowed], in: manifests/crd.yaml, to: "              required: [size]", says: spec.size becomes required}
- {finds: [crd-upgrade-refused, example-invalid], in: manifests/crd.yaml, to: "              required: [colour]", says: spec.colour becomes required}
- {finds: [], in: manifests/crd.yaml, change: "type: integer, maximum: 9", to: "type: number, maximum: 99"}
- {finds: [conversion-unwired, crd-invalid], in: manifests/crd.yaml, to: "  conversion: {strategy: Webhook}", at: conversion}
- {finds: [unknown-field], to: "  keyword: [a]", at: keyword, says: use keywords}
- {finds: [unknown-field], to: "                    imagePullPolcy: Always", at: Polcy, says: use imagePullPolicy}
- {finds: [example-invalid], change: '"size": 1', to: '"size": 10', at: alm-examples, says: spec.size}
- {finds: [example-invalid], change: '"size": 1', to: '"sise": 1', says: "does not define: spec.sise"}
- {finds: [example-invalid], change: '"size": 1', to: '"size": ', says: not valid JSON}
- finds: [duplicate-object, upstream-layout]
  in: manifests/x.yaml
  to: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {b: c}"
- {finds: [ignored-manifest], in: manifests/x.yaml, to: "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}}", says: alm-examples}
- {finds: [risky-object], in: manifests/x.yaml, to: "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {maxUnavailable: 0%}}", says: drained}
- {finds: [], in: manifests/x.yaml, to: "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {maxUnavailable: 50%}}"}
- {finds: [risky-object], in: manifests/x.yaml, to: "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: a}, value: 1, globalDefault: true}"}
- {finds: [annotation-case], change: "capabilities: Basic Install", to: "olm.skiprange: <1.1.0", at: skiprange, says: use olm.skipRange}
- {finds: [related-image], to: "  relatedImages: [{name: a, image: 'oci://a'}]", at: oci}
- {finds: [version-range], change: "capabilities: Basic Install", to: "olm.skipRange: 1.x.x", at: skipRange, says: 1.0.x}
- {finds: [replaces-absent], change: "replaces: widget.v1.0.0", to: "replaces: widget.v1.0.1", says: missing}
- {finds: [upgrade-edge], change: "replaces: widget.v1.0.0", to: "replaces: widget.v1.1.0", says: cycle}
- {finds: [bundle-unreachable], change: "replaces: widget.v1.0.0", to: "skips: [widget.v0.9.0]", says: widget.v1.0.0}
- {finds: [channels], in: metadata/annotations.yaml, to: "  operators.operatorframework.io.bundle.channel.default.v1: fast", says: default channel fast}
- {finds: [catalog-quirk], in: ../ci.yaml, to: "updateGraph: sideways", at: sideways}
- {finds: [unknown-id], change: "capabilities: Basic Install", to: "jolm.dev/check-ignore: listnig", at: listnig, says: use listing}

- {finds: [upstream-min-kube-version], change: 1.20.0, to: "1.20", at: minKubeVersion, says: use 1.20.0}
- {finds: [upstream-descriptor-value], change: "description: A widget.", to: "description: A widget.\n        specDescriptors: [{path: size, value: 1}]", at: "value: 1"}
- {finds: [upstream-field], change: "capabilities: Basic Install", to: "certified: false", at: certified, says: put it in quotes}
- {finds: [upstream-field], to: "                    env: [{name: PORT, value: 80}]", at: PORT}
- {finds: [upstream-field], change: "installModes:", to: "installModes:\n    - {type: AllNamespaces, supported: false}", at: "supported: true", says: twice}
- {finds: [upstream-kind], in: manifests/x.yaml, to: "{apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: a}}"}
- {finds: [upstream-layout], in: manifests/more/x.yaml, to: "a: b", says: directory}
- {finds: [upstream-layout], in: metadata/annotations.yaml, change: "v1: manifests/", to: "v1: bundle/manifests/", at: bundle/manifests}

- {finds: [upstream-validation], in: manifests/x.yaml, to: "{apiVersion: v1, kind: ServiceAccount, metadata: {name: widget}}", says: ServiceAccount widget}
- {finds: [upstream-validation], in: manifests/x.yaml, to: "{kind: ClusterRole, metadata: {name: reader}}", says: no apiVersion}
- {finds: [add-on], in: manifests/x.yaml, to: "{apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: a}}"}
- {finds: [example-missing], change: "alm-examples:", to: "other:", says: Widget}
- {finds: [min-kube-version-absent], change: "minKubeVersion: 1.20.0", to: ""}
- {finds: [listing], change: Basic Install, to: Everything, at: Everything, says: Auto Pilot}
- {finds: [broad-permission], change: "watch]}", to: "watch]}\n            - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: ['*']}", at: policy}
- {finds: [resource-requests], change: "requests:", to: "limits:", at: "name: operator"}
- finds: [platforms]
  change: "  annotations:"
  to: "  labels: {operatorframework.io/arch.arm64: supported}\n  annotations:"
  append: "                affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [amd64]}]}]}}}"
  says: "claim [arm64]"
- {finds: [good-practice], change: "description: A widget.", to: "", says: no description}

- {finds: [crd-upgrade-refused, example-invalid], in: manifests/crd.yaml, change: "type: integer, maximum: 9", to: "type: string", says: spec.size changes from integer to string}
- {finds: [crd-upgrade-refused], in: manifests/crd.yaml, change: "type: string, enum: [red, green]", to: "type: boolean", says: spec.colour changes from string to boolean}
- {finds: [crd-schema-narrowed], in: manifests/crd.yaml, change: "maximum: 9", to: "maximum: 9, minimum: 1", says: spec.size has a new minimum}
- {finds: [crd-upgrade-refused, crd-schema-narrowed, example-invalid], in: manifests/crd.yaml, change: "maximum: 9", to: "maximum: 9, minimum: 2", says: "rejects existing objects: Widget one (spec.size"}
- {finds: [conversion-unwired], in: manifests/crd.yaml, to: "  conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: b}}}}", at: conversion}
- {finds: [crd-invalid, conversion-unwired], in: manifests/crd.yaml, to: "  conversion: {strategy: Webhook, webhook: {clientConfig: {service: {name: a, namespace: b}}}}", says: conversionReviewVersions}
- finds: [crd-invalid, removed-api, upstream-validation]
  in: manifests/old.yaml
  to: "{apiVersion: apiextensions.k8s.io/v1beta1, kind: CustomResourceDefinition, metadata: {name: ants.example.com}, spec: {group: example.com, names: {kind: Ant, plural: ants}, versions: [{name: v1, storage: true}, {name: v1}]}}"
  says: lists the version v1 twice

- {finds: [max-kube-version-exceeded], kube: "1.31", change: "capabilities: Basic Install", to: "operatorhub.io/ui-metadata-max-k8s-version: '1.30'", at: max-k8s, says: only up to 1.30}
- {finds: [], kube: 1.30.9, change: "capabilities: Basic Install", to: "operatorhub.io/ui-metadata-max-k8s-version: '1.30'"}
- {finds: [max-kube-version-exceeded], kube: "1.31", in: metadata/properties.yaml, to: "properties:\n  - {type: olm.maxOpenShiftVersion, value: '4.17'}", at: maxOpenShift, says: only up to 1.30}
- {finds: [], in: metadata/properties.yaml, to: "properties:\n  - {type: olm.maxOpenShiftVersion, value: 4.17}"}
- {finds: [max-kube-version-exceeded, good-practice], kube: "1.31", change: "capabilities: Basic Install", to: "olm.properties: '[{\"type\": \"olm.maxOpenShiftVersion\", \"value\": \"4.8\"}]'", at: olm.properties}
- {finds: [version-range], change: "capabilities: Basic Install", to: "operatorhub.io/ui-metadata-max-k8s-version: soon", at: soon, says: sets no maximum}
- {finds: [dependency-invalid, good-practice], change: "capabilities: Basic Install", to: "olm.properties: '[{\"type\": \"olm.constraint\", \"value\": {\"cel\": {\"rule\": \"(\"}}}]'", at: olm.properties, says: CEL}

- {finds: [unquoted-version], in: metadata/properties.yaml, to: "properties:\n  - {type: olm.maxOpenShiftVersion, value: 4.10}", at: "4.10", says: "4.10, which other tools read as 4.1;"}
- {finds: [unquoted-version], change: "capabilities: Basic Install", to: "operatorhub.io/ui-metadata-max-k8s-version: 1.30", at: "1.30", says: 'write it as "1.30"'}
- {finds: [unquoted-version], in: metadata/annotations.yaml, to: "  example.com/platform: 4.20", at: "4.20"}

- {finds: [misplaced-edge], change: "capabilities: Basic Install", to: "olm.skipRelease: <1.1.0", at: skipRelease, says: metadata.annotations.olm.skipRange}
- {finds: [misplaced-edge], change: "capabilities: Basic Install", to: "olm.skips: widget.v0.9.0", at: olm.skips, says: spec.skips}
- {finds: [misplaced-edge], to: "  skipRange: <1.1.0", at: skipRange, says: metadata.annotations.olm.skipRange}
- {finds: [misplaced-edge], to: "  skip: [widget.v0.9.0]", at: "skip:", says: spec.skips}
- {finds: [misplaced-edge], in: metadata/annotations.yaml, to: "  olm.skipRange: <1.1.0", at: skipRange, says: in the CSV}
- {finds: [], change: "capabilities: Basic Install", to: "example.com/skip: 'true'"}
