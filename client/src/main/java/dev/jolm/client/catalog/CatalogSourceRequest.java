package dev.jolm.client.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageReference;
import java.util.regex.Pattern;

/**
 * A request to add a catalog.
 *
 * @param location an image or, if {@code served}, the {@code HOST:PORT} of a gRPC server
 * @param pollInterval how often to check for a newer image, such as {@code 30m}; empty for never
 * @param pullSecret the name of a Secret in the same namespace; may be empty
 */
public record CatalogSourceRequest(
        ObjectKey key, String title, boolean served, String location, String pollInterval, String pullSecret) {
    private static final Pattern ADDRESS = Pattern.compile("[^\\s/]+:[0-9]{1,5}");

    /** Throws {@link InputException} for values that the API server would accept but the manager cannot use. */
    ObjectNode toSource() {
        if (key.name().isEmpty() || key.namespace().isEmpty() || location.isEmpty()) {
            throw new InputException("a catalog needs a name, a namespace, and an image or address");
        }
        ObjectNode source = CatalogSource.TYPE.newObject(key.namespace(), key.name());
        ObjectNode spec = source.putObject("spec").put("sourceType", "grpc");
        if (!title.isEmpty()) {
            spec.put("displayName", title);
        }
        if (served) {
            describeServer(spec);
        } else {
            describeImage(spec);
        }
        return source;
    }

    private void describeServer(ObjectNode spec) {
        if (!ADDRESS.matcher(location).matches()) {
            throw new InputException("\"" + location + "\" is not a valid address; use HOST:PORT");
        }
        spec.put("address", location);
    }

    private void describeImage(ObjectNode spec) {
        try {
            ImageReference.parse(location);
        } catch (RegistryException e) {
            throw new InputException(String.valueOf(e.getMessage()), e);
        }
        spec.put("image", location);
        if (!pollInterval.isEmpty()) {
            if (KubeTimeFormat.duration(pollInterval).toSeconds() < 1) {
                throw new InputException("the poll interval must be at least 1s");
            }
            spec.withObject("/updateStrategy/registryPoll").put("interval", pollInterval);
        }
        if (!pullSecret.isEmpty()) {
            spec.putArray("secrets").add(pullSecret);
        }
    }
}
