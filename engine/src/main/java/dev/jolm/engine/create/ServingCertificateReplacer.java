package dev.jolm.engine.create;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.engine.check.finding.FindingSeverity;
import dev.jolm.engine.create.WebhookDefinitionBuilder.Backend;
import dev.jolm.engine.render.ServingCertificateMounts;
import dev.jolm.engine.render.WebhookDeployment;
import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes Deployments serve with OLM's certificate, and drops what issued and routed to their own. */
final class ServingCertificateReplacer {
    private static final ApiType CERTIFICATE = ApiType.namespaced("cert-manager.io/v1", "Certificate", "certificates");
    private static final Pattern SERVING = Pattern.compile("webhook|serving|admission|apiserver");
    private static final Pattern CA_FILE = Pattern.compile("(?i)(?<![a-z])ca(?![a-z])|^ca(cert|bundle)");
    private static final Pattern KEYSTORE = Pattern.compile(".*\\.(p12|pfx|jks)|tls-combined\\.pem");
    private static final List<String> DEFAULT_FILES = List.of("tls.crt", "tls.key", "ca.crt");
    private static final int DNS_NAME = 2;

    private final SourceObjects source;
    private final List<Backend> backends;
    private final Set<String> replacedSecrets = new TreeSet<>();

    private ServingCertificateReplacer(SourceObjects source, List<Backend> backends) {
        this.source = source;
        this.backends = backends;
    }

    static void apply(SourceObjects source, List<KubeObject> deployments, List<Backend> backends) {
        var replacer = new ServingCertificateReplacer(source, backends);
        backends.stream().map(Backend::deployment).distinct().toList().forEach(replacer::replaceIn);
        replacer.replacedSecrets.forEach(secret -> replacer.dropIssuance(secret, deployments));
        backends.stream().map(Backend::service).distinct().forEach(name -> replacer.dropService(name, deployments));
    }

    private void replaceIn(KubeObject deployment) {
        List<ObjectNode> volumes = ManifestTrees.objects(deployment.json().at(ManifestTrees.POD + "/volumes"))
                .filter(volume -> volume.path("secret").isObject() && holdsServingCertificate(volume, deployment))
                .toList();
        volumes.forEach(volume -> replace(volume, deployment));
        if (volumes.isEmpty()) {
            source.warn(
                    deployment,
                    "mounts no Secret with a serving certificate, so it may generate its own, which the API server will not trust",
                    "make sure that it serves with tls.crt and tls.key from " + ServingCertificateMounts.WEBHOOK_PATH);
        }
    }

    private boolean holdsServingCertificate(ObjectNode volume, KubeObject deployment) {
        String secret = volume.at("/secret/secretName").asText();
        List<ObjectNode> mounts = mounts(deployment, volume);
        if (mounts.stream().anyMatch(ServingCertificateReplacer::isAtOlmPath)) {
            return true;
        }
        List<KubeObject> services = source.of(BuiltInTypes.SERVICE).stream()
                .filter(service -> WebhookDefinitionBuilder.selects(service, deployment))
                .toList();
        List<String> hosts = hosts(secret);
        if (!hosts.isEmpty()) {
            return services.stream().anyMatch(service -> covers(hosts, service.name()));
        }
        // Something else fills the Secret later: OpenShift, a Job or a controller.
        return services.stream()
                        .anyMatch(service -> service.annotations().entrySet().stream()
                                .anyMatch(annotation -> annotation.getKey().endsWith("/serving-cert-secret-name")
                                        && annotation.getValue().equals(secret)))
                || (SERVING.matcher(secret + volume.path("name")).find()
                        && mounts.stream()
                                .anyMatch(mount -> (mount.path("mountPath").asText() + volume.path("name"))
                                        .matches("(?i).*(cert|tls|ssl).*")));
    }

    private void replace(ObjectNode volume, KubeObject deployment) {
        String secret = volume.at("/secret/secretName").asText();
        replacedSecrets.add(secret);
        List<String> hosts = hosts(secret);
        String service = WebhookDeployment.service("", deployment.name()).name();
        if (!hosts.isEmpty() && backends.stream().noneMatch(backend -> covers(hosts, backend.service()))) {
            source.warn(
                    deployment,
                    "serves " + hosts.get(0) + " with OLM's certificate in place of the Secret " + secret,
                    "have its clients verify the name " + service
                            + ".NAMESPACE.svc with the key olmCAKey of the Secret " + service + "-cert");
        }
        List<ObjectNode> mounts = mounts(deployment, volume);
        Map<String, String> files = files(volume, mounts, deployment);
        if (files.keySet().stream().anyMatch(KEYSTORE.asMatchPredicate())
                || certificates(secret).stream()
                        .anyMatch(found -> !found.json().at("/spec/keystores").isEmpty())) {
            source.report(
                    FindingSeverity.ERROR,
                    ObjectPattern.of(deployment),
                    "reads its certificate from a keystore in the Secret " + secret
                            + ", and OLM provides only PEM files",
                    "have it read tls.crt and tls.key, or turn its webhooks off");
        }
        if (mounts.stream().allMatch(ServingCertificateReplacer::isAtOlmPath)) {
            List<String> lost = files.keySet().stream()
                    .filter(file -> !file.matches("(tls|apiserver)\\.(crt|key)")
                            && !keyFor(file).equals("olmCAKey"))
                    .toList();
            if (!lost.isEmpty()) {
                source.warn(
                        deployment,
                        "expects " + String.join(" and ", lost) + " in a directory where OLM mounts its own files",
                        "mount the certificate in another directory");
            }
            String name = volume.path("name").asText();
            ManifestTrees.containers(deployment).forEach(container -> removeNamed(container, "volumeMounts", name));
            removeNamed(deployment.json().withObject(ManifestTrees.POD), "volumes", name);
            return;
        }
        // The operator's flags stay valid, because the same files appear in the same place.
        ArrayNode items = volume.withObjectProperty("secret")
                .put("secretName", service + "-cert")
                .putArray("items");
        files.forEach((file, key) -> items.addObject().put("key", key).put("path", file));
        if (ServingCertificateMounts.supplies(volume)) {
            // OLM would overwrite a volume of this name.
            String name = "own-" + volume.path("name").asText();
            Stream.concat(Stream.of(volume), mounts.stream()).forEach(entry -> entry.put("name", name));
        }
    }

    /** The files that the pod expects in a volume, each with the key of OLM's Secret that belongs there. */
    private Map<String, String> files(ObjectNode volume, List<ObjectNode> mounts, KubeObject deployment) {
        Map<String, String> files = new TreeMap<>();
        Json.items(volume.at("/secret/items"))
                .forEach(item -> files.put(
                        item.path("path").asText(), keyFor(item.path("key").asText())));
        if (!files.isEmpty()) {
            return files;
        }
        Set<String> names =
                new TreeSet<>(data(volume.at("/secret/secretName").asText()).keySet());
        String settings = ManifestTrees.containers(deployment).toString();
        for (ObjectNode mount : mounts) {
            if (mount.has("subPath")) {
                names.add(mount.path("subPath").asText());
            }
            Pattern.compile(Pattern.quote(mount.path("mountPath").asText().replaceFirst("/$", ""))
                            + "/(\\w[\\w.-]*)(?![\\w./-])")
                    .matcher(settings)
                    .results()
                    .forEach(file -> names.add(file.group(1)));
        }
        // OLM discards its CA's key.
        names.removeIf(name ->
                CA_FILE.matcher(name).find() && name.toLowerCase(Locale.ROOT).contains("key"));
        names.forEach(name -> files.put(name, keyFor(name)));
        DEFAULT_FILES.stream()
                .filter(name -> !files.containsValue(keyFor(name)))
                .forEach(name -> files.put(name, keyFor(name)));
        return files;
    }

    private static String keyFor(String file) {
        if (CA_FILE.matcher(file).find()) {
            return "olmCAKey";
        }
        return file.toLowerCase(Locale.ROOT).contains("key") ? "tls.key" : "tls.crt";
    }

    /** The DNS names of the certificate in a Secret; empty if the source does not show them. */
    private List<String> hosts(String secret) {
        return Stream.concat(
                        certificates(secret).stream()
                                .flatMap(found -> Json.texts(found.json().at("/spec/dnsNames")).stream()),
                        data(secret).values().stream().flatMap(ServingCertificateReplacer::dnsNames))
                .toList();
    }

    private static boolean covers(List<String> hosts, String service) {
        return hosts.stream().anyMatch(host -> (host + ".").startsWith(service + ".") || host.startsWith("*."));
    }

    private static Stream<String> dnsNames(String pem) {
        try {
            var certificate = (X509Certificate) CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(pem.getBytes(UTF_8)));
            return Stream.ofNullable(certificate.getSubjectAlternativeNames())
                    .flatMap(Collection::stream)
                    .filter(name -> name.get(0).equals(DNS_NAME))
                    .map(name -> name.get(1).toString());
        } catch (CertificateException notACertificate) {
            return Stream.empty();
        }
    }

    private Map<String, String> data(String secret) {
        return source.find(BuiltInTypes.SECRET, secret)
                .map(SecretScreen::values)
                .orElse(Map.of());
    }

    private List<KubeObject> certificates(String secret) {
        return source.of(CERTIFICATE).stream()
                .filter(found -> found.text("/spec/secretName").equals(secret))
                .toList();
    }

    /** Drops a Secret and the chain of Certificates and Issuers above it. */
    private void dropIssuance(String secret, List<KubeObject> deployments) {
        if (deployments.stream()
                .anyMatch(deployment ->
                        deployment.json().findValuesAsText("secretName").contains(secret))) {
            return;
        }
        String reason = "is replaced by the certificate that OLM issues and renews";
        deployments.stream()
                .filter(deployment -> ManifestTrees.passes(deployment, secret))
                .forEach(deployment -> source.warn(
                        deployment,
                        "refers to " + secret + ", the name of a Secret that " + reason,
                        "turn off the operator's own management of certificates"));
        source.find(BuiltInTypes.SECRET, secret).ifPresent(found -> source.drop(found, reason));
        for (KubeObject certificate : certificates(secret)) {
            source.drop(certificate, reason);
            String issuer = certificate.text("/spec/issuerRef/name");
            if (source.of(CERTIFICATE).stream()
                    .noneMatch(other -> other.text("/spec/issuerRef/name").equals(issuer))) {
                for (KubeObject found : source.where(
                        object -> object.gvk().group().equals(CERTIFICATE.gvk().group())
                                && object.kind().endsWith("Issuer")
                                && object.name().equals(issuer))) {
                    source.drop(found, reason);
                    if (found.json().at("/spec/ca").has("secretName")) {
                        dropIssuance(found.text("/spec/ca/secretName"), deployments);
                    }
                }
            }
        }
    }

    private void dropService(String name, List<KubeObject> deployments) {
        KubeObject service = source.find(BuiltInTypes.SERVICE, name).orElseThrow();
        List<Backend> routes = backends.stream()
                .filter(backend -> backend.service().equals(name))
                .toList();
        if (Json.items(service.json().at("/spec/ports"))
                        .allMatch(port -> routes.stream()
                                .anyMatch(route ->
                                        route.port() == port.path("port").asInt()))
                && deployments.stream().noneMatch(deployment -> ManifestTrees.passes(deployment, name))) {
            source.drop(
                    service,
                    "is replaced by the Service "
                            + WebhookDeployment.service(
                                            "", routes.get(0).deployment().name())
                                    .name() + ", which OLM creates");
        }
    }

    private static List<ObjectNode> mounts(KubeObject deployment, ObjectNode volume) {
        return ManifestTrees.containers(deployment).stream()
                .flatMap(container -> ManifestTrees.objects(container.path("volumeMounts")))
                .filter(mount -> mount.path("name").equals(volume.path("name")))
                .toList();
    }

    private static boolean isAtOlmPath(ObjectNode mount) {
        return List.of(ServingCertificateMounts.WEBHOOK_PATH, ServingCertificateMounts.API_PATH)
                .contains(mount.path("mountPath").asText().replaceFirst("/$", ""));
    }

    private static void removeNamed(ObjectNode parent, String field, String name) {
        if (parent.get(field) instanceof ArrayNode list
                && list.removeIf(item -> item.path("name").asText().equals(name))
                        .isEmpty()) {
            parent.remove(field);
        }
    }
}
