package dev.jolm.manager.v0.crd;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Crd;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.engine.crd.ConversionLossCheck;
import dev.jolm.engine.crd.CustomResourceSource;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Lists a CRD's objects from the API server, one page at a time. */
final class CustomResourceReader implements CustomResourceSource {
    private static final int MAX_ERROR_LENGTH = 500;
    private static final int SAMPLE = 50;

    private final KubeClient kube;
    private final Crd crd;
    private boolean listed;

    CustomResourceReader(KubeClient kube, Crd crd) {
        this.kube = kube;
        this.crd = crd;
    }

    boolean wereListed() {
        return listed;
    }

    @Override
    public Optional<String> forEach(String version, Consumer<KubeObject> action) {
        listed = true;
        if (!crd.isTrue("Established") && !crd.isTrue("NamesAccepted")) {
            return Optional.empty();
        }
        try {
            kube.forEach(crd.type(version), ListOptions.ALL, action);
            return Optional.empty();
        } catch (ApiException e) {
            // A newly added version briefly returns NotFound. Only a webhook makes a list fail for long.
            if (e.code() == 0 || e.isNotFound() || (e.isTransient() && !crd.hasWebhook())) {
                throw e;
            }
            return Optional.of(describe(e));
        }
    }

    @Override
    public List<KubeObject> sample(String version) {
        try {
            byte[] page = kube.download(
                    crd.type(version), ObjectKey.cluster(""), "", Map.of("limit", String.valueOf(SAMPLE)));
            return Json.items(Json.parse(new String(page, UTF_8)).path("items"))
                    .map(item -> new KubeObject((ObjectNode) item))
                    .toList();
        } catch (ApiException e) {
            if (e.code() == 0) {
                throw e;
            }
            return List.of();
        }
    }

    /** This is only an early warning. The migration checks each object again, and stops at one that it cannot check. */
    @Override
    public List<String> lostInConversion(String version, KubeObject object) {
        try {
            return dryRunConversion(version, object);
        } catch (ApiException e) {
            if (e.code() == 0 || e.code() == 429) {
                throw e;
            }
            return List.of();
        }
    }

    /** The values that an object loses when a dry run converts it to the storage version and back. */
    List<String> dryRunConversion(String version, KubeObject object) {
        ObjectNode unchanged = Json.object();
        unchanged.putObject("metadata").put("resourceVersion", object.resourceVersion());
        return ConversionLossCheck.lostInRoundTrip(
                object, kube.dryRun().patch(crd.type(version), object.key(), unchanged));
    }

    static String describe(ApiException error) {
        return UntrustedTextFormatter.shorten(UntrustedTextFormatter.oneLine(error.getMessage()), MAX_ERROR_LENGTH);
    }
}
