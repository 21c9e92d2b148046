package dev.jolm.kube.auth;

import dev.jolm.api.InputException;
import dev.jolm.kube.config.KubeconfigContext;
import dev.jolm.kube.config.KubeconfigEntry;
import dev.jolm.kube.http.ClientCertificate;
import dev.jolm.kube.http.HttpCall;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The token, password and certificate of a kubeconfig's user, or the plugin that takes their place. */
public final class UserCredentials {
    private static final Logger LOG = LoggerFactory.getLogger(UserCredentials.class);

    /** Files are read again this often, since tokens and certificates are rotated in place. */
    private static final Duration FILE_LIFETIME = Duration.ofMinutes(1);

    private final KubeconfigEntry user;
    private Credential last;

    private UserCredentials(KubeconfigEntry user) {
        this.user = user;
        this.last = read(user);
    }

    /** Checks the user's fields and reads its files, but runs no plugin yet. */
    public static CredentialCache of(KubeconfigContext context, boolean isSecure, Map<String, String> environment) {
        // As in kubectl, credentials are never sent in the clear. Such a server is usually "kubectl proxy".
        return new CredentialCache(isSecure ? source(context, environment) : () -> Credential.NONE);
    }

    private static Supplier<Credential> source(KubeconfigContext context, Map<String, String> environment) {
        KubeconfigEntry user = context.user();
        var own = new UserCredentials(user);
        boolean hasOwn = !own.last.provesTheSameAs(Credential.NONE);
        if (user.child("exec").isPresent()) {
            if (user.child("auth-provider").isPresent()) {
                throw user.invalid("auth-provider cannot be combined with exec", "remove one");
            }
            var plugin = new ExecPlugin(context, environment);
            return hasOwn ? own::reread : plugin::run;
        }
        if (user.child("auth-provider").isPresent()) {
            var provider = new OidcAuthProvider(user, environment);
            return own.last.authorization().isEmpty()
                    ? () -> provider.get(own.reread().certificate())
                    : own::reread;
        }
        if (!hasOwn) {
            throw user.invalid(
                    user.isPresent() ? "has no credentials" : "is not defined, so there are no credentials",
                    "log in, or choose another context");
        }
        return own::reread;
    }

    /** A file may be missing or half written while it is replaced. */
    private synchronized Credential reread() {
        try {
            last = read(user);
        } catch (InputException e) {
            LOG.warn("Keeping the last credentials: {}", e.getMessage());
            last = new Credential(
                    last.authorization(), last.certificate(), Instant.now().plus(FILE_LIFETIME));
        }
        return last;
    }

    private static Credential read(KubeconfigEntry user) {
        String authorization = Credential.bearer(token(user));
        if (user.has("username") || user.has("password")) {
            if (!authorization.isEmpty()) {
                throw user.invalid("more than one authentication method", "remove the token or the password");
            }
            authorization = HttpCall.basic(user.text("username"), user.text("password"));
        }
        return new Credential(authorization, certificate(user), Instant.now().plus(FILE_LIFETIME));
    }

    /** The file takes precedence if it can be read. */
    private static String token(KubeconfigEntry user) {
        if (!user.has("tokenFile")) {
            return user.text("token");
        }
        try {
            String token = user.read("tokenFile").strip();
            if (token.isEmpty()) {
                throw user.invalid("tokenFile " + user.path("tokenFile") + " is empty", "log in again");
            }
            return token;
        } catch (InputException e) {
            if (user.has("token")) {
                return user.text("token");
            }
            throw e;
        }
    }

    private static Optional<ClientCertificate> certificate(KubeconfigEntry user) {
        return user.fileOrData("client-certificate")
                .map(certificate -> certificate(
                        user,
                        certificate,
                        user.fileOrData("client-key")
                                .orElseThrow(() -> user.invalid(
                                        "the client certificate has no key", "set client-key-data or client-key"))));
    }

    static ClientCertificate certificate(KubeconfigEntry origin, String certificatePem, String keyPem) {
        try {
            return ClientCertificate.parse(certificatePem, keyPem);
        } catch (GeneralSecurityException e) {
            throw origin.invalid(
                    "cannot load the client certificate and key: " + e.getMessage(),
                    "give both as PEM, without a passphrase");
        }
    }
}
