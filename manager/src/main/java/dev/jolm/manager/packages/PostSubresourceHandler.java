package dev.jolm.manager.packages;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.packages.PackageManifest;
import dev.jolm.manager.packages.auth.ResourceAttributes;
import dev.jolm.manager.packages.auth.UserInfo;
import java.util.function.Predicate;

/** A subresource of {@code packagemanifests} that accepts a POST. The package need not exist. */
public interface PostSubresourceHandler {
    String name();

    /**
     * Throws a {@link HttpStatusException} if the call is not allowed. By default it requires permission to create this
     * subresource, which the API server also requires of the requests that it proxies.
     */
    default void authorize(Call call) {
        call.require(new ResourceAttributes(
                "create",
                PackageManifest.TYPE.gvk().group(),
                PackageManifest.TYPE.plural() + "/" + name(),
                call.key()));
    }

    /**
     * The response. A {@link HttpStatusException} becomes its Status, an {@code InputException} a 400 and an {@code
     * ApiException} a 503.
     */
    JsonNode post(Call call);

    /**
     * One request.
     *
     * @param key the namespace and the package in its path
     * @param body a JSON object of at most 1 MiB
     * @param permissions checks what the user may do, with SubjectAccessReviews
     */
    record Call(UserInfo user, ObjectKey key, JsonNode body, Predicate<ResourceAttributes> permissions) {
        /** Throws a {@link HttpStatusException} with 403 unless the user is allowed the action. */
        public void require(ResourceAttributes action) {
            if (!permissions.test(action)) {
                throw action.forbiddenFor(user);
            }
        }
    }
}
