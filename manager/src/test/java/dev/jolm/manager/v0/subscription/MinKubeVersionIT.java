package dev.jolm.manager.v0.subscription;

import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.Version;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class MinKubeVersionIT {
    @Test
    void everySpellingOfAVersionInstalls(Tenant tenant) {
        TestBundle[] bundles = Stream.of("v1.12", "1.12", "1.12.0")
                .map(spelling -> tenant.bundle("needs-" + spelling.replace('.', '-'), "1.0.0")
                        .set("/spec/minKubeVersion", "'" + spelling + "'"))
                .toArray(TestBundle[]::new);
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), bundles);

        Stream.of(bundles).forEach(catalog::subscribe);

        Stream.of(bundles).forEach(bundle -> awaitReady(tenant, bundle));
    }

    @Test
    void textThatIsNoVersionAndTooHighAValueAreRefusedWithTheFacts(Tenant tenant) {
        TestBundle vague = tenant.bundle("vague", "1.0.0").set("/spec/minKubeVersion", "recent");
        TestBundle early = tenant.bundle("early", "1.0.0").set("/spec/minKubeVersion", "v9.1");
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), vague, early);

        catalog.subscribe(vague);
        catalog.subscribe(early);

        awaitCondition(tenant, vague, "Ready", "False/", "spec.minKubeVersion", "\"recent\"", "1.2.3");
        awaitCondition(
                tenant,
                early,
                "Ready",
                "False/",
                "needs Kubernetes 9.1.0",
                "the cluster runs "
                        + Version.parseTolerant(ManagerExtension.kube().version())
                                .core());
        assertThat(tenant.list(ClusterServiceVersion.TYPE)).isEmpty();
    }
}
