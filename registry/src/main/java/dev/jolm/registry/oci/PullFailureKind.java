package dev.jolm.registry.oci;

import com.google.common.base.Throwables;
import dev.jolm.registry.LoopbackBlockedException;
import dev.jolm.registry.RegistryException;
import java.util.List;
import javax.net.ssl.SSLException;

/** Why a pull failed. Callers use this to decide whether another way of pulling could succeed. */
public enum PullFailureKind {
    /** The registry or a proxy requires different credentials. */
    REFUSED,
    UNTRUSTED,
    UNREACHABLE,
    /** The registry is on loopback, which this client may not use. */
    LOOPBACK,
    /** The registry says that it has no such image. */
    MISSING,
    /** The registry is overloaded or faulty, the content is invalid, or jolm itself forbids the pull. */
    OTHER;

    public static PullFailureKind of(RegistryException failure) {
        List<Throwable> chain = Throwables.getCausalChain(failure);
        for (Throwable cause : chain) {
            if (cause instanceof RegistryStatusException rejection) {
                return rejection.failure();
            }
            if (cause instanceof LoopbackBlockedException) {
                return LOOPBACK;
            }
            if (cause instanceof RegistryUnreachableException) {
                return chain.stream().anyMatch(SSLException.class::isInstance) ? UNTRUSTED : UNREACHABLE;
            }
        }
        return OTHER;
    }
}
