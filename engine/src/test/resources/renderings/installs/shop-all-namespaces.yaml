bundle: shop
replaces: shop.v1.0.0
group: {spec: {}, status: {namespaces: [""]}}
config:
  env: [{name: LEVEL, value: debug}]
  annotations: {shared: from the Subscription, owner: platform}
proxy: {httpProxy: "http://proxy.invalid:3128", noProxy: .svc}
