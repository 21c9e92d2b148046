package dev.jolm.manager.testing;

import static org.awaitility.Awaitility.await;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.packages.PackageManifest;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.manager.Manager;
import dev.jolm.manager.ManagerSettings;
import dev.jolm.manager.packages.PackageApiSettings;
import dev.jolm.registry.oci.RegistrySettings;
import dev.jolm.sandbox.Sandbox;
import dev.jolm.sandbox.junit.SandboxExtension;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives tests a running manager on the shared sandbox, and a fresh {@link Tenant} for each parameter of that type. Tests
 * run one at a time, so one may restart the manager or move its clock; the next starts with the defaults again.
 */
public final class ManagerExtension implements BeforeEachCallback, AfterEachCallback, ParameterResolver {
    public static final String GLOBAL_NAMESPACE = "olm";

    private static final Path CACHE =
            Path.of("target", "cache-" + ProcessHandle.current().pid());
    private static final List<Tenant> tenants = new CopyOnWriteArrayList<>();
    private static volatile Duration clockOffset = Duration.ZERO;
    private static KubeClient managerClient;
    private static Manager manager;
    private static boolean customised;
    private static boolean servesPackages;

    /** The tests of a class with this annotation have the package API served, behind the sandbox's aggregator. */
    @Retention(RetentionPolicy.RUNTIME)
    public @interface WithPackageApi {}

    static {
        Awaitility.setDefaultTimeout(Duration.ofSeconds(Long.getLong("patience", 45)));
        Awaitility.setDefaultPollInterval(Duration.ofMillis(40));
        Awaitility.setDefaultPollDelay(Duration.ZERO);
    }

    public static Sandbox sandbox() {
        return SandboxExtension.sandbox();
    }

    /** An administrator's client. */
    public static KubeClient kube() {
        return sandbox().kube();
    }

    public static Manager manager() {
        return manager;
    }

    /** Another namespace, removed after the test. */
    public static Tenant newTenant() {
        var tenant = new Tenant(kube());
        tenants.add(tenant);
        return tenant;
    }

    /** A namespace in a sandbox that the test has started, and will close. */
    public static Tenant tenantIn(Sandbox own) {
        return new Tenant(own.kube());
    }

    public static ManagerSettings settings() {
        return new ManagerSettings(
                        GLOBAL_NAMESPACE,
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                        false,
                        Set.of(),
                        RegistrySettings.of(CACHE),
                        new OffsetClock())
                .withPackageApi(servesPackages ? PackageApiSettings.onLoopback() : null);
    }

    public static void stop() {
        if (manager != null) {
            manager.close();
            managerClient.close();
            manager = null;
        }
    }

    public static void restart() {
        restart(settings());
        customised = false;
    }

    /** As when the manager's pod is replaced. */
    public static void restartWithCache(Path directory) {
        ManagerSettings usual = settings();
        restart(new ManagerSettings(
                GLOBAL_NAMESPACE,
                usual.healthAddress(),
                false,
                Set.of(),
                RegistrySettings.of(directory),
                usual.clock()));
    }

    public static void restart(ManagerSettings settings) {
        restart(settings, sandbox().managerKubeconfig());
    }

    /** @param kubeconfig the manager's route to the API server, such as an {@code ApiServerTestProxy} */
    public static void restart(ManagerSettings settings, Path kubeconfig) {
        stop();
        customised = true;
        kube().apply(BuiltInTypes.NAMESPACE, BuiltInTypes.NAMESPACE.newObject("", GLOBAL_NAMESPACE));
        managerClient = KubeClient.connect(kubeconfig);
        manager = Manager.start(managerClient, settings);
        await().until(manager.ready()::isDone);
        if (settings.packageApi() != null && settings.packageApi().besideApiServer()) {
            await().ignoreException(ApiException.class)
                    .until(() -> !kube().discover(PackageManifest.TYPE.gvk().apiVersion())
                            .isEmpty());
        }
    }

    /** Moves the manager's clock on, and restarts it so that what is now due is noticed. */
    public static void advanceClock(Duration by) {
        moveClock(by);
        restart();
    }

    /** Moves the running manager's clock on. Its timers are not affected. */
    public static void moveClock(Duration by) {
        clockOffset = clockOffset.plus(by);
    }

    /** Returns once the manager has stayed idle for a moment. Use it before asserting that something did not happen. */
    public static void settle() {
        await().during(Duration.ofMillis(400))
                .pollInterval(Duration.ofMillis(5))
                .until(manager::isIdle);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        boolean wanted = context.getRequiredTestClass().isAnnotationPresent(WithPackageApi.class);
        if (manager == null || customised || wanted != servesPackages) {
            servesPackages = wanted;
            restart();
        }
    }

    @Override
    public void afterEach(ExtensionContext context) {
        // A manager that started in the future would count deadlines from then.
        customised |= !clockOffset.isZero();
        clockOffset = Duration.ZERO;
        beforeEach(context);
        List<Tenant> used = List.copyOf(tenants);
        tenants.clear();
        used.forEach(Tenant::remove);
        deleteCrds(used);
    }

    /** Each CRD that stayed would slow down the deletion of every later namespace, and every start of a manager. */
    private static void deleteCrds(List<Tenant> tenants) {
        kube().list(BuiltInTypes.CRD, ListOptions.ALL.onlyMetadata()).stream()
                .filter(crd -> tenants.stream()
                        .anyMatch(tenant -> crd.name().endsWith("." + tenant.namespace() + ".example.com")))
                .forEach(crd -> kube().delete(BuiltInTypes.CRD, crd.key()));
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Tenant.class;
    }

    @Override
    public Tenant resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return newTenant();
    }

    private static final class OffsetClock extends Clock {
        @Override
        public Instant instant() {
            return Instant.now().plus(clockOffset);
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            throw new UnsupportedOperationException();
        }
    }
}
