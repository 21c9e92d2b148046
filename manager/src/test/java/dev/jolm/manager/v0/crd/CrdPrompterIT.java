package dev.jolm.manager.v0.crd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class CrdPrompterIT {
    /** The API server does not establish a CRD whose CA bundle holds no certificate. */
    private static final String STUCK = """
            {strategy: Webhook, webhook: {conversionReviewVersions: [v1],
              clientConfig: {url: 'https://127.0.0.1:1', caBundle: bm9uZQ==}}}""";

    @Test
    void touchesOnlyAnInstalledCrdAndOnlyUntilItIsEstablished(Tenant tenant) {
        String foreign = apply(tenant, "foreign", "other", STUCK).name();
        String installed = apply(tenant, "installed", Labels.MANAGED, STUCK).name();

        await().until(() -> isPrompted(tenant, installed));
        assertThat(isPrompted(tenant, foreign)).isFalse();

        apply(tenant, "installed", Labels.MANAGED, "{strategy: None}");
        await().until(() -> !isPrompted(tenant, installed));
        assertThat(tenant.get(BuiltInTypes.CRD, installed).isTrue("Established"))
                .isTrue();
    }

    private static boolean isPrompted(Tenant tenant, String crd) {
        return tenant.get(BuiltInTypes.CRD, crd)
                .annotation(UnestablishedCrdReconciler.PROMPTED)
                .isPresent();
    }

    private static KubeObject apply(Tenant tenant, String singular, String label, String conversion) {
        return tenant.apply("""
                {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
                 metadata: {name: %1$ss.$NS.example.com, labels: {%2$s: 'true'}},
                 spec: {group: $NS.example.com, scope: Namespaced, names: {plural: %1$ss, kind: K%1$s}, conversion: %3$s,
                   versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
                """.formatted(singular, label, conversion));
    }
}
