package dev.jolm.api;

/** The built-in Kubernetes kinds that jolm uses. Each OLM kind is the {@code TYPE} constant of its record. */
public final class BuiltInTypes {
    private static final String RBAC = "rbac.authorization.k8s.io/v1";
    private static final String ADMISSION = "admissionregistration.k8s.io/v1";

    public static final ApiType NAMESPACE = ApiType.clusterScoped("v1", "Namespace", "namespaces");
    public static final ApiType CONFIG_MAP = ApiType.namespaced("v1", "ConfigMap", "configmaps");
    public static final ApiType EVENT = ApiType.namespaced("v1", "Event", "events");
    public static final ApiType POD = ApiType.namespaced("v1", "Pod", "pods");
    public static final ApiType SECRET = ApiType.namespaced("v1", "Secret", "secrets");
    public static final ApiType SERVICE = ApiType.namespaced("v1", "Service", "services");
    public static final ApiType SERVICE_ACCOUNT = ApiType.namespaced("v1", "ServiceAccount", "serviceaccounts");
    public static final ApiType DEPLOYMENT = ApiType.namespaced("apps/v1", "Deployment", "deployments");
    public static final ApiType REPLICA_SET = ApiType.namespaced("apps/v1", "ReplicaSet", "replicasets");
    public static final ApiType LEASE = ApiType.namespaced("coordination.k8s.io/v1", "Lease", "leases");
    public static final ApiType ROLE = ApiType.namespaced(RBAC, "Role", "roles");
    public static final ApiType ROLE_BINDING = ApiType.namespaced(RBAC, "RoleBinding", "rolebindings");
    public static final ApiType CLUSTER_ROLE = ApiType.clusterScoped(RBAC, "ClusterRole", "clusterroles");
    public static final ApiType CLUSTER_ROLE_BINDING =
            ApiType.clusterScoped(RBAC, "ClusterRoleBinding", "clusterrolebindings");
    public static final ApiType CRD =
            ApiType.clusterScoped("apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions");
    public static final ApiType API_SERVICE =
            ApiType.clusterScoped("apiregistration.k8s.io/v1", "APIService", "apiservices");
    public static final ApiType VALIDATING_WEBHOOKS =
            ApiType.clusterScoped(ADMISSION, "ValidatingWebhookConfiguration", "validatingwebhookconfigurations");
    public static final ApiType MUTATING_WEBHOOKS =
            ApiType.clusterScoped(ADMISSION, "MutatingWebhookConfiguration", "mutatingwebhookconfigurations");
    public static final ApiType ACCESS_REVIEW =
            ApiType.clusterScoped("authorization.k8s.io/v1", "SubjectAccessReview", "subjectaccessreviews");

    private BuiltInTypes() {}
}
