package dev.jolm.registry.oci;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import java.util.Base64;
import java.util.List;

/**
 * One set of registry credentials. Unused fields are empty.
 *
 * @param source where it came from, for messages
 * @param identityToken a refresh token, which the token service accepts instead of a password
 * @param registryToken a bearer token, which is sent to the registry unchanged
 */
record RegistryLogin(String source, String user, String password, String identityToken, String registryToken) {
    static final RegistryLogin ANONYMOUS = new RegistryLogin("", "", "", "", "");

    boolean isAnonymous() {
        return !hasPassword() && identityToken.isEmpty() && registryToken.isEmpty();
    }

    boolean hasPassword() {
        return !user.isEmpty() || !password.isEmpty();
    }

    String basicAuthorization() {
        return basicAuthorization(user, password);
    }

    static String basicAuthorization(String user, String password) {
        return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    }

    /** Equal for equal secrets, wherever they came from. */
    String fingerprint() {
        return Hashes.sha256(
                Json.tree(List.of(user, password, identityToken, registryToken)).toString());
    }

    @Override
    public String toString() {
        return isAnonymous() ? "no credentials" : "the credentials from " + source;
    }
}
