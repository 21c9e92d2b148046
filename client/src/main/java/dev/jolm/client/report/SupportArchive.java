package dev.jolm.client.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.ObjectNames;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OlmConfig;
import dev.jolm.api.v0.OperatorCondition;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.YamlWriter;
import dev.jolm.client.installed.InstalledOperatorLister;
import dev.jolm.client.setup.ExistingJolmInstallation;
import dev.jolm.client.troubleshoot.OperatorTroubleshooter;
import dev.jolm.engine.selector.LabelSelector;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Collects what someone needs to diagnose a cluster's operators, and writes it as a zip file without credentials. */
public final class SupportArchive {
    private static final List<ApiType> OLM_KINDS =
            List.of(InstallPlan.TYPE, OperatorGroup.TYPE, OperatorCondition.TYPE, CatalogSource.TYPE);
    private static final List<ApiType> MANAGED_CLUSTER_KINDS =
            List.of(BuiltInTypes.VALIDATING_WEBHOOKS, BuiltInTypes.MUTATING_WEBHOOKS, BuiltInTypes.API_SERVICE);
    /** The kinds whose messages an operator writes, or that quote its output. */
    private static final List<ApiType> QUOTING_KINDS =
            List.of(BuiltInTypes.EVENT, BuiltInTypes.POD, OperatorCondition.TYPE);

    private static final String MANAGER_PODS = "app.kubernetes.io/name=jolm,app.kubernetes.io/component=manager";

    private final KubeClient kube;
    private final String namespace;
    private final Map<String, JsonNode> documents = new TreeMap<>();
    private final Map<String, String> logs = new TreeMap<>();
    private final Set<String> namespaces = new TreeSet<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final SecretRedactor redactor = new SecretRedactor();

    private SupportArchive(KubeClient kube, String namespace) {
        this.kube = kube;
        this.namespace = namespace;
    }

    /**
     * What cannot be read becomes a note, because the cluster may well be broken.
     *
     * @param namespace empty for all
     * @param commandVersion the version of the program that collects
     */
    public static SupportArchive collect(KubeClient kube, String namespace, String commandVersion) {
        var archive = new SupportArchive(kube, namespace);
        archive.documents.put(
                "versions", Json.object().put("command", commandVersion).put("kubernetes", kube.version()));
        archive.collectOperators();
        if (namespace.isEmpty()) {
            archive.collectClusterScoped();
            archive.attempt("jolm's own pods", archive::collectManager);
        }
        archive.attempt("jolm list", () -> archive.put("list", new InstalledOperatorLister(kube).list(namespace)));
        archive.attempt("jolm why", () -> archive.put("why", new OperatorTroubleshooter(kube).explain(namespace, "")));
        archive.namespaces.forEach(archive::learnSecrets);
        return archive;
    }

    /** What is missing from the archive. */
    public List<String> notes() {
        return List.copyOf(notes);
    }

    /** Everything passes through the redactor here. */
    public void write(OutputStream out) throws IOException {
        put("notes", notes);
        try (var zip = new ZipOutputStream(out)) {
            for (Map.Entry<String, JsonNode> document : documents.entrySet()) {
                zip.putNextEntry(new ZipEntry(document.getKey() + ".yaml"));
                zip.write(YamlWriter.write(redactor.redact(document.getValue())).getBytes(UTF_8));
            }
            for (Map.Entry<String, String> log : logs.entrySet()) {
                zip.putNextEntry(new ZipEntry(log.getKey() + ".log"));
                zip.write(redactor.redact(log.getValue()).getBytes(UTF_8));
            }
        }
    }

    private void collectOperators() {
        ListOptions scope = ListOptions.in(namespace);
        add(Subscription.TYPE, scope, object -> true).forEach(redactor::learnSettings);
        OLM_KINDS.forEach(type -> add(type, scope, object -> true));
        add(ClusterServiceVersion.TYPE, scope.labelled("!" + Labels.COPIED_FROM), csv -> {
            csv.json().withObjectProperty("spec").remove(List.of("icon", "description"));
            return true;
        });
        List<KubeObject> deployments = add(BuiltInTypes.DEPLOYMENT, scope.labelled(Labels.OWNER), object -> true);
        for (String found : List.copyOf(namespaces)) {
            List<LabelSelector> selectors = deployments.stream()
                    .filter(deployment -> deployment.namespace().equals(found))
                    .map(deployment -> LabelSelector.of(deployment.json().at("/spec/selector")))
                    .toList();
            add(
                    BuiltInTypes.POD,
                    ListOptions.in(found),
                    pod -> isOwnedByCatalog(pod)
                            || selectors.stream().anyMatch(selector -> selector.matches(pod.labels())));
            add(BuiltInTypes.EVENT, ListOptions.in(found), object -> true);
        }
    }

    private static boolean isOwnedByCatalog(Resource pod) {
        return pod.owners().stream().anyMatch(owner -> owner.kind().equals(CatalogSource.TYPE.kind()));
    }

    private void collectClusterScoped() {
        ListOptions managed = ListOptions.ALL.labelled(Labels.MANAGED);
        add(OlmConfig.TYPE, ListOptions.ALL, object -> true);
        MANAGED_CLUSTER_KINDS.forEach(type -> add(type, managed, object -> true));
        add(BuiltInTypes.CRD, managed, crd -> {
            crd.json().at("/spec/versions").forEach(version -> ((ObjectNode) version).remove("schema"));
            return true;
        });
    }

    private void collectManager() {
        Optional<String> home =
                ExistingJolmInstallation.on(kube).map(found -> found.choices().namespace());
        if (home.isEmpty()) {
            notes.add("jolm does not run in this cluster, so the archive has no log; attach the output of 'jolm run'");
            return;
        }
        add(BuiltInTypes.DEPLOYMENT, ListOptions.of(new ObjectKey(home.get(), Labels.MANAGER_NAME)), object -> true);
        add(BuiltInTypes.EVENT, ListOptions.in(home.get()), object -> true);
        for (KubeObject pod :
                add(BuiltInTypes.POD, ListOptions.in(home.get()).labelled(MANAGER_PODS), object -> true)) {
            String container = pod.text("/spec/containers/0/name");
            attempt("the log of " + pod.describe(), () -> {
                logs.put("logs/" + pod.name(), kube.log(pod.key(), container, false));
                if (pod.json().at("/status/containerStatuses/0/restartCount").asInt() > 0) {
                    logs.put("logs/" + pod.name() + ".previous", kube.log(pod.key(), container, true));
                }
            });
        }
    }

    private void learnSecrets(String holder) {
        try {
            kube.forEach(BuiltInTypes.SECRET, ListOptions.in(holder), redactor::learn);
        } catch (ApiException e) {
            notes.add("left out what operators have printed in namespace " + holder
                    + ", because it cannot be checked against the Secrets there: " + e.getMessage());
            documents.forEach((path, document) -> {
                if (QUOTING_KINDS.stream().anyMatch(type -> path.startsWith(directory(type, holder)))) {
                    SecretRedactor.blank(document, "message", "note");
                }
            });
            Json.items(documents.getOrDefault("why", Json.array()))
                    .filter(report -> report.path("namespace").asText().equals(holder))
                    .forEach(report -> SecretRedactor.blank(report, "evidence"));
        }
    }

    private static String directory(ApiType type, String holder) {
        return (type.namespaced() ? "namespaces/" + holder : "cluster") + "/" + type.plural() + "/";
    }

    /** @param wanted may trim the object */
    private List<KubeObject> add(ApiType type, ListOptions options, Predicate<KubeObject> wanted) {
        List<KubeObject> added = new ArrayList<>();
        attempt(
                type.plural(),
                () -> kube.forEach(type, options, object -> {
                    if (wanted.test(object)) {
                        added.add(object);
                    }
                }));
        for (KubeObject object : added) {
            if (type.namespaced()) {
                namespaces.add(object.namespace());
            }
            // An Event's name can be anything that a URL path can hold.
            documents.put(directory(type, object.namespace()) + ObjectNames.valid(object.name()), object.json());
        }
        return added;
    }

    private void put(String name, Object document) {
        documents.put(name, Json.tree(document));
    }

    private void attempt(String what, Runnable read) {
        try {
            read.run();
        } catch (ApiException | InputException e) {
            notes.add("left out " + what + ": " + e.getMessage());
        }
    }
}
