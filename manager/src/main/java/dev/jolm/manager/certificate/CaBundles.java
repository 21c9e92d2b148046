package dev.jolm.manager.certificate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.jolm.net.tls.Pem;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

/** The {@code caBundle} of a webhook or an APIService: base64-encoded PEM certificates. */
public final class CaBundles {
    private CaBundles() {}

    /** Adds this CA to the bundle if it is missing. Anything that is not a certificate is then dropped. */
    public static String withCa(String bundle, String caPem) {
        List<String> trusted = Pem.certificateBlocks(decode(bundle));
        List<String> added = Pem.certificateBlocks(caPem);
        return trusted.containsAll(added)
                ? bundle
                : encode(Stream.concat(trusted.stream(), added.stream())
                        .distinct()
                        .collect(joining("\n", "", "\n")));
    }

    static String encode(String pem) {
        return Base64.getEncoder().encodeToString(pem.getBytes(UTF_8));
    }

    static String decode(String base64) {
        return new String(Base64.getDecoder().decode(base64), UTF_8);
    }
}
