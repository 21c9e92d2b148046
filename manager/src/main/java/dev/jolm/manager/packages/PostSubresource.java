package dev.jolm.manager.packages;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.packages.PackageManifest;
import dev.jolm.manager.packages.auth.ResourceAttributes;
import dev.jolm.manager.packages.auth.UserInfo;
import java.util.function.Predicate;

/** A subresource of {@code packagemanifests} that takes a POST. The package need not exist. */
public interface PostSubresource {
    String name();

    /**
     * Lets the call through, or throws a {@link HttpStatusException}. By default it takes permission to create this subresource, which
     * the API server demands in any case of the requests that it passes on.
     */
    default void authorize(Call call) {
        call.require(new ResourceAttributes(
                "create",
                PackageManifest.TYPE.gvk().group(),
                PackageManifest.TYPE.plural() + "/" + name(),
                call.key()));
    }

    /** The reply. A {@link HttpStatusException} becomes its Status, an {@code InputException} a 400 and an {@code ApiException} a 503. */
    JsonNode post(Call call);

    /**
     * One request.
     *
     * @param key the namespace and the package in its path
     * @param body a JSON object of at most 1 MiB
     * @param rights says what the user may do, by SubjectAccessReviews
     */
    record Call(UserInfo user, ObjectKey key, JsonNode body, Predicate<ResourceAttributes> rights) {
        /** Throws a {@link HttpStatusException} with 403 unless the user may. */
        public void require(ResourceAttributes action) {
            if (!rights.test(action)) {
                throw action.forbiddenFor(user);
            }
        }
    }
}
