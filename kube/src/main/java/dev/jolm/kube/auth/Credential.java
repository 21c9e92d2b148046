package dev.jolm.kube.auth;

import dev.jolm.kube.http.ClientCertificate;
import java.time.Instant;
import java.util.Optional;

/** @param authorization the value of that header; empty for none */
public record Credential(String authorization, Optional<ClientCertificate> certificate, Instant expiry) {
    static final Credential NONE = new Credential("", Optional.empty(), Instant.MAX);

    static String bearer(String token) {
        return token.isEmpty() ? "" : "Bearer " + token;
    }

    public boolean provesTheSameAs(Credential other) {
        return authorization.equals(other.authorization) && certificate.equals(other.certificate);
    }

    @Override
    public String toString() {
        return "a credential";
    }
}
