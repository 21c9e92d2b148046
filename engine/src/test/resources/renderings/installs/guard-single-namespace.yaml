bundle: guard
group: {spec: {targetNamespaces: [prod]}, status: {namespaces: [prod]}}
config:
  env: [{name: HTTPS_PROXY, value: "http://own.invalid"}]
  envFrom: [{configMapRef: {name: settings}}]
  resources: {requests: {cpu: 100m}}
  nodeSelector: {pool: infra}
  tolerations: [{key: infra, effect: NoSchedule}]
  volumes: [{name: trust, configMap: {name: trust}}]
  volumeMounts: [{name: trust, mountPath: /etc/trust}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: Exists}]}]
proxy: {httpProxy: "http://proxy.invalid:3128"}
