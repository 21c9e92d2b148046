# jolm's image. Required: none is published. See docs/guides/install.md to build one.
image: ""
# Names of pull Secrets in jolm's namespace.
imagePullSecrets: []

# The namespace where jolm runs. Catalogs there are global. The Helm release can be in any namespace.
namespace: olm
# Add the OperatorHub.io catalog on install.
defaultCatalog: true

replicas: 2
# Each replica's memory limit, at least 512Mi.
memory: 1Gi
# Flags of "jolm run", each as --name=value.
flags: []
# Environment variables for the manager, such as HTTPS_PROXY.
env: {}
# Additional CAs to trust for registries, as PEM: --set-file registryCa=FILE.
registryCa: ""

nodeSelector: {}
tolerations: []
priorityClassName: ""
