bundle: guard
group: {spec: {targetNamespaces: [team]}, status: {namespaces: [team]}}
