package dev.jolm.manager.packages;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.net.tls.CertificateKeyPair;

/** Ways to reach the package API of the tests' manager. */
final class Served {
    private Served() {}

    static String path(Tenant tenant) {
        return DiscoveryDocuments.ROOT + "/namespaces/" + tenant.namespace() + "/packagemanifests";
    }

    static String caBundle() {
        return ManagerExtension.kube()
                .get(BuiltInTypes.API_SERVICE, PackageApiCertificateReconciler.API_SERVICE)
                .orElseThrow()
                .text("/spec/caBundle");
    }

    static Caller direct(CertificateKeyPair identity) throws Exception {
        return Caller.of(
                ManagerExtension.manager().packageApiAddress().orElseThrow().getPort(), caBundle(), identity);
    }

    /** The {@code Authorization} header of a new service account. */
    static String bearer(Tenant tenant, String account) {
        ObjectKey key = tenant.apply(BuiltInTypes.SERVICE_ACCOUNT.newObject(tenant.namespace(), account))
                .key();
        ObjectNode request = Yaml.object("{apiVersion: authentication.k8s.io/v1, kind: TokenRequest, spec: {}}");
        return "Bearer "
                + ManagerExtension.kube()
                        .post(BuiltInTypes.SERVICE_ACCOUNT, key, "token", request)
                        .at("/status/token")
                        .asText();
    }

    /** {@code subject} and {@code resources} are YAML. */
    static void grant(Tenant tenant, String subject, String resources) {
        tenant.apply("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: Role
                metadata: {name: packages}
                rules: [{apiGroups: [packages.operators.coreos.com], resources: %s, verbs: [get, list]}]
                ---
                apiVersion: rbac.authorization.k8s.io/v1
                kind: RoleBinding
                metadata: {name: packages}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: packages}
                subjects: [%s]
                """.formatted(resources, subject));
    }

    /** A direct caller who may read everything in the tenant's namespace. */
    static Caller reader(Tenant tenant) throws Exception {
        Caller caller = direct(null).with("Authorization", bearer(tenant, "reader"));
        grant(tenant, "{kind: ServiceAccount, name: reader, namespace: " + tenant.namespace() + "}", "['*']");
        await().until(() -> caller.get(path(tenant)).code() == 200);
        return caller;
    }
}
