bundle: legacy
convert: true
dependency: true
group: {spec: {targetNamespaces: [team]}, status: {namespaces: [team]}}
