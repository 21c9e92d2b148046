package dev.jolm.sandbox;

import static dev.jolm.sandbox.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.sandbox.junit.SandboxExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SandboxExtension.class)
class ClusterIT {
    private final Sandbox sandbox = SandboxExtension.sandbox();
    private final KubeClient kube = sandbox.kube();
    private final String namespace = Fixtures.namespace(kube);

    @Test
    void enforcesRbac() {
        assertThatThrownBy(() -> kube.as(new ObjectKey(namespace, "default"))
                        .list(BuiltInTypes.SECRET, ListOptions.in(namespace)))
                .hasMessageContaining("forbidden");
    }

    @Test
    void aKubeconfigThatImpersonatesHasOnlyThoseRights(@TempDir Path folder) throws IOException {
        ObjectNode config = Yaml.object(Files.readString(sandbox.kubeconfig()));
        config.withObject("/users/0/user").put("as", "visitor");
        try (KubeClient visitor = KubeClient.connect(Files.writeString(folder.resolve("visitor"), config.toString()))) {
            assertThatThrownBy(() -> visitor.list(BuiltInTypes.SECRET, ListOptions.in(namespace)))
                    .hasMessageContaining("User \"visitor\" cannot list");
        }
        config.withArray("/users/0/user/as-groups").add("system:masters");
        try (KubeClient master = KubeClient.connect(Files.writeString(folder.resolve("master"), config.toString()))) {
            assertThat(master.get(BuiltInTypes.NAMESPACE, ObjectKey.cluster(namespace)))
                    .isPresent();
        }
    }

    @Test
    void collectsWhatADeletedCsvOwned() {
        KubeObject csv = kube.create(ClusterServiceVersion.TYPE, Fixtures.csv(namespace, ""));
        ObjectNode owned = BuiltInTypes.CONFIG_MAP.newObject(namespace, "owned");
        owned.withObjectProperty("metadata")
                .putArray("ownerReferences")
                .addObject()
                .put("apiVersion", csv.gvk().apiVersion())
                .put("kind", csv.kind())
                .put("name", csv.name())
                .put("uid", csv.uid());
        ObjectKey key = kube.create(BuiltInTypes.CONFIG_MAP, owned).key();

        kube.delete(ClusterServiceVersion.TYPE, csv);

        eventually().until(() -> kube.get(BuiltInTypes.CONFIG_MAP, key).isEmpty());
    }

    @Test
    void givesANamespaceItsAccountAndFinishesItsDeletion() {
        eventually()
                .until(() -> kube.get(BuiltInTypes.SERVICE_ACCOUNT, new ObjectKey(namespace, "default"))
                        .isPresent());

        kube.delete(BuiltInTypes.NAMESPACE, ObjectKey.cluster(namespace));

        eventually()
                .until(() -> kube.get(BuiltInTypes.NAMESPACE, ObjectKey.cluster(namespace))
                        .isEmpty());
    }

    @Test
    void aggregatesRoles() {
        eventually()
                .untilAsserted(() -> assertThat(kube.get(BuiltInTypes.CLUSTER_ROLE, ObjectKey.cluster("view"))
                                .orElseThrow()
                                .json()
                                .path("rules"))
                        .isNotEmpty());
    }

    @Test
    void recordsTheManagersWritesAndNobodyElses() {
        try (KubeClient manager = KubeClient.connect(sandbox.managerKubeconfig())) {
            manager.apply(BuiltInTypes.CONFIG_MAP, BuiltInTypes.CONFIG_MAP.newObject(namespace, "earlier"));
            ManagerAuditLog audit = sandbox.audit();

            kube.apply(BuiltInTypes.CONFIG_MAP, BuiltInTypes.CONFIG_MAP.newObject(namespace, "by-admin"));
            manager.dryRun().apply(BuiltInTypes.CONFIG_MAP, BuiltInTypes.CONFIG_MAP.newObject(namespace, "dry"));
            manager.dryRun().delete(BuiltInTypes.CONFIG_MAP, new ObjectKey(namespace, "earlier"));
            manager.list(BuiltInTypes.CONFIG_MAP, ListOptions.in(namespace));
            assertThat(audit.writesIn(namespace)).isEmpty();
            assertThat(audit.requests()).anyMatch(request -> request.verb().equals("list"));

            manager.apply(BuiltInTypes.CONFIG_MAP, BuiltInTypes.CONFIG_MAP.newObject(namespace, "real"));
            manager.delete(BuiltInTypes.CONFIG_MAP, new ObjectKey(namespace, "real"));
            assertThat(audit.writesIn(namespace))
                    .extracting(
                            ManagerAuditLog.Request::verb,
                            ManagerAuditLog.Request::resource,
                            ManagerAuditLog.Request::name)
                    .containsExactly(tuple("patch", "configmaps", "real"), tuple("delete", "configmaps", "real"));
        }
    }
}
