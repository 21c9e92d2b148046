package dev.jolm.cli.change;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Operator;
import dev.jolm.api.v0.OperatorCondition;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.api.yaml.YamlWriter;
import dev.jolm.cli.CommandResult;
import dev.jolm.cli.JolmProcess;
import dev.jolm.engine.render.BundleObjectKind;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A running {@code jolm sandbox}, and the commands of a user of it. */
public final class SandboxProcess implements AutoCloseable {
    private final Path directory;
    private final JolmProcess sandbox;
    public final KubeClient kube;

    SandboxProcess(Path directory, Path... catalogs) throws IOException {
        this(
                directory,
                Stream.of(catalogs).map(catalog -> "--catalog=" + catalog).toList());
    }

    SandboxProcess(Path directory, List<String> flags) throws IOException {
        this.directory = directory;
        sandbox = JolmProcess.start(Stream.concat(Stream.of("sandbox", "--dir", directory), flags.stream())
                .toArray());
        sandbox.awaitThat(() -> Files.exists(kubeconfig()));
        kube = KubeClient.connect(kubeconfig());
    }

    public Path kubeconfig() {
        return directory.resolve("kubeconfig");
    }

    /** Keeps the simulated node from reporting a Deployment with the pod label {@code broken} as available. */
    void holdBrokenDeployments() {
        String admission = "admissionregistration.k8s.io/v1";
        kube.apply(
                ApiType.clusterScoped(admission, "ValidatingAdmissionPolicy", "validatingadmissionpolicies"),
                Yaml.object("""
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingAdmissionPolicy
                metadata: {name: broken}
                spec:
                  matchConstraints:
                    resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [UPDATE], resources: [deployments/status]}]
                  validations:
                  - expression: "!('broken' in object.spec.template.metadata.labels) || !has(object.status.availableReplicas)"
                """));
        kube.apply(
                ApiType.clusterScoped(
                        admission, "ValidatingAdmissionPolicyBinding", "validatingadmissionpolicybindings"),
                Yaml.object("""
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingAdmissionPolicyBinding
                metadata: {name: broken}
                spec: {policyName: broken, validationActions: [Deny]}
                """));
    }

    /** Runs a command line, split at spaces, in this process. */
    public CommandResult run(String line) {
        return CommandResult.run(words(line));
    }

    /** As {@link #run}, through the real executable. */
    public JolmProcess launch(String line) throws IOException {
        return JolmProcess.start(words(line));
    }

    /** Asserts that it succeeds. */
    public CommandResult ok(String line) {
        return expect(0, run(line));
    }

    CommandResult launched(int exit, String line) throws IOException {
        return expect(exit, JolmProcess.run(words(line)));
    }

    static CommandResult expect(int exit, CommandResult result) {
        assertThat(result.exit()).as(result.out() + result.err()).isEqualTo(exit);
        return result;
    }

    /** As {@code kubectl apply --server-side}. */
    public void apply(String manifests) {
        for (String document : manifests.replaceFirst("^---\n", "").split("(?m)^---\n", -1)) {
            var object = new KubeObject(Yaml.object(document));
            kube.discover(object.gvk().apiVersion()).stream()
                    .filter(type -> type.matches(object.gvk()))
                    .forEach(type -> kube.apply(type, object.json(), "test"));
        }
    }

    /** For a new ServiceAccount that has a ClusterRole in its own namespace alone. */
    public Path kubeconfigFor(ObjectKey account, String role, Path folder) throws IOException {
        kube.create(
                BuiltInTypes.SERVICE_ACCOUNT,
                BuiltInTypes.SERVICE_ACCOUNT.newObject(account.namespace(), account.name()));
        kube.create(BuiltInTypes.ROLE_BINDING, Yaml.object("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: RoleBinding
                metadata: {name: %1$s, namespace: %3$s}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %2$s}
                subjects: [{kind: ServiceAccount, name: %1$s, namespace: %3$s}]
                """.formatted(account.name(), role, account.namespace())));
        JsonNode granted = kube.post(
                BuiltInTypes.SERVICE_ACCOUNT,
                account,
                "token",
                Yaml.object("{apiVersion: authentication.k8s.io/v1, kind: TokenRequest}"));
        ObjectNode config = Yaml.object(Files.readString(kubeconfig()));
        config.withObject("/users/0").putObject("user").set("token", granted.at("/status/token"));
        config.withObject("/contexts/0/context").put("namespace", account.namespace());
        return Files.writeString(folder.resolve("kubeconfig"), YamlWriter.write(config));
    }

    public void awaitThat(Callable<Boolean> done) {
        sandbox.awaitThat(done);
    }

    public List<String> names(ApiType type, String namespace) {
        return kube
                .list(
                        type,
                        ListOptions.in(namespace)
                                .labelled("!" + Labels.COPIED_FROM)
                                .onlyMetadata())
                .stream()
                .map(Resource::name)
                .toList();
    }

    public Subscription subscription(String namespace, String name) {
        return Subscription.of(kube.get(Subscription.TYPE, new ObjectKey(namespace, name))
                .orElseThrow()
                .json());
    }

    public void annotate(String namespace, String name, String annotations) {
        kube.patch(
                Subscription.TYPE,
                new ObjectKey(namespace, name),
                Yaml.object("metadata: {annotations: {" + annotations + "}}"));
    }

    /** Every object of the kinds that an install can make, but for what Kubernetes puts into each namespace. */
    Set<String> inventory() {
        return Stream.concat(
                        Stream.of(BundleObjectKind.values())
                                .filter(kind -> !kind.isAddOn() && kind != BundleObjectKind.VERTICAL_AUTOSCALER)
                                .map(BundleObjectKind::type),
                        Stream.of(
                                BuiltInTypes.NAMESPACE,
                                BuiltInTypes.DEPLOYMENT,
                                Subscription.TYPE,
                                InstallPlan.TYPE,
                                ClusterServiceVersion.TYPE,
                                OperatorGroup.TYPE,
                                OperatorCondition.TYPE,
                                Operator.TYPE,
                                CatalogSource.TYPE))
                .flatMap(type -> kube.list(type, ListOptions.ALL.onlyMetadata()).stream())
                .filter(object -> object.namespace().isEmpty()
                        || !List.of("default", "kube-root-ca.crt").contains(object.name()))
                .map(Resource::describe)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private Object[] words(String line) {
        return Stream.concat(Stream.of(line.split(" ")), Stream.of("--kubeconfig", kubeconfig()))
                .toArray();
    }

    @Override
    public void close() throws IOException {
        kube.close();
        try (sandbox) {
            sandbox.stop("TERM");
        }
    }
}
