package dev.jolm.manager.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.kube.Kube;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Types;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.Credentials;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** The credentials that a CatalogSource's {@code spec.secrets} hold. */
public final class PullSecrets {
    private static final List<String> KEYS = List.of(".dockerconfigjson", ".dockercfg");

    private PullSecrets() {}

    /** Runs a pull with them. As on a node, an unusable secret stops nothing, but is named if the pull fails. */
    public static <T> T with(Kube kube, CatalogSource source, Function<Credentials, T> pull) {
        List<Credentials> found = new ArrayList<>();
        List<String> unusable = new ArrayList<>();
        source.spec().secrets().stream().filter(name -> !name.isEmpty()).forEach(name -> {
            try {
                found.add(read(kube, new Key(source.namespace(), name)));
            } catch (RegistryException e) {
                unusable.add(Objects.toString(e.getMessage()));
            }
        });
        try {
            return pull.apply(Credentials.merge(found));
        } catch (RegistryException e) {
            throw unusable.isEmpty()
                    ? e
                    : new RegistryException(e.getMessage() + ". Also, " + String.join("; ", unusable), e);
        }
    }

    private static Credentials read(Kube kube, Key key) {
        KubeObject secret = kube.get(Types.SECRET, key)
                .orElseThrow(() -> new RegistryException("Secret " + key + " of spec.secrets does not exist"));
        return KEYS.stream()
                .map(secret.json().path("data")::path)
                .filter(JsonNode::isTextual)
                .map(content ->
                        Credentials.fromDockerConfig(Base64.getDecoder().decode(content.asText()), secret.describe()))
                .findFirst()
                .orElseThrow(() -> new RegistryException(secret.describe() + " has no key " + KEYS.get(0)
                        + "; make it with \"kubectl create secret docker-registry\""));
    }
}
