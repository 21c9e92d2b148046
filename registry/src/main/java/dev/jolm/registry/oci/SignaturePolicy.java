package dev.jolm.registry.oci;

import static java.util.Comparator.comparing;

import com.google.common.collect.Sets;
import dev.jolm.api.ObjectKey;
import dev.jolm.registry.signature.VerificationKey;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Decides which keys must have signed a catalog or a bundle. Whatever it does not list is rejected, unless it says
 * otherwise.
 *
 * @param unsignedCatalogs the CatalogSources that may come from a gRPC server or a ConfigMap, which cannot be signed
 */
public record SignaturePolicy(List<Rule> registries, Set<ObjectKey> unsignedCatalogs, boolean allowUnlisted) {
    public static final SignaturePolicy NONE = new SignaturePolicy(List.of(), Set.of(), true);

    private static final String ANY_NAME = "*";
    private static final String DOCKER_HUB = ImageReference.DOCKER_HUB + "/";
    private static final Pattern PORT = Pattern.compile(":([0-9]+)$");

    /**
     * The rule for the images below a prefix.
     *
     * @param prefix in the form of {@link #normalize}; empty for every image
     * @param keys one of which must have signed an image; empty if it needs no signature
     */
    public record Rule(String prefix, List<VerificationKey> keys) {
        private boolean covers(String name) {
            // Like an image's name, "docker.io/nginx" can stand for "docker.io/library/nginx".
            return prefix.isEmpty()
                    || (name + "/").startsWith(prefix + "/")
                    || (prefix.startsWith(DOCKER_HUB) && name.equals(officialImage(prefix)));
        }
    }

    /** Every image needs a signature from one of these keys. */
    public static SignaturePolicy requiring(List<VerificationKey> keys) {
        return new SignaturePolicy(List.of(new Rule("", keys)), Set.of(), false);
    }

    /** Also exempts a namespace's catalogs that have no image. */
    public SignaturePolicy withUnsignedCatalogsIn(String namespace) {
        return allowUnlisted
                ? this
                : new SignaturePolicy(
                        registries, Sets.union(unsignedCatalogs, Set.of(new ObjectKey(namespace, ANY_NAME))), false);
    }

    public boolean isEnforced() {
        return !registries.isEmpty() || !allowUnlisted;
    }

    public boolean allowsUnsigned(ObjectKey catalog) {
        return allowUnlisted
                || unsignedCatalogs.contains(catalog)
                || unsignedCatalogs.contains(new ObjectKey(catalog.namespace(), ANY_NAME));
    }

    /**
     * Checks a catalog that has no image.
     *
     * @throws SignatureRejectedException unless it is exempt
     */
    public void requireExempt(ObjectKey catalog) {
        if (!allowsUnsigned(catalog)) {
            throw new SignatureRejectedException("a catalog from a gRPC server or a ConfigMap has no signature, so the"
                    + " signature policy rejects it; publish it as a signed image, or add " + catalog
                    + " to the policy's unsignedCatalogs");
        }
    }

    /**
     * The rule with the longest prefix of the image's name or, if there is none, of a mirror that it is pulled from.
     * Empty if the image is rejected.
     */
    Optional<Rule> ruleFor(ImageReference image, List<RegistryMirror> mirrors) {
        Optional<Rule> listed = registries.isEmpty()
                ? Optional.empty()
                : Stream.concat(Stream.of(image), RegistryMirror.locate(image, mirrors).stream())
                        .map(place -> officialImage(normalize(place.name())))
                        .flatMap(name -> registries.stream()
                                .filter(rule -> rule.covers(name))
                                .max(comparing(rule -> rule.prefix.length()))
                                .stream())
                        .findFirst();
        return listed.or(() -> Optional.of(new Rule("", List.of())).filter(any -> allowUnlisted));
    }

    /** Gives one spelling to the names of a registry, so that another spelling cannot avoid its rule. */
    static String normalize(String nameOrPrefix) {
        String registry = nameOrPrefix.split("/", 2)[0];
        String host = PORT.matcher(registry).replaceFirst(found -> {
            int port = Integer.parseInt(found.group(1));
            return port == 443 || port == 80 ? "" : ":" + port;
        });
        return (host.equals("registry.hub.docker.com")
                        ? ImageReference.DOCKER_HUB
                        : ImageReference.canonicalRegistry(host))
                + nameOrPrefix.substring(registry.length());
    }

    private static String officialImage(String name) {
        return name.startsWith(DOCKER_HUB) && name.indexOf('/', DOCKER_HUB.length()) < 0
                ? DOCKER_HUB + "library/" + name.substring(DOCKER_HUB.length())
                : name;
    }
}
