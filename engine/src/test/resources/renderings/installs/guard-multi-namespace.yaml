bundle: guard
replaces: guard.v3.0.0
rollback: true
group: {spec: {selector: {matchLabels: {guarded: "true"}}}, status: {namespaces: [prod, staging]}}
