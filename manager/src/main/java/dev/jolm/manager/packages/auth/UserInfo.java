package dev.jolm.manager.packages.auth;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The Kubernetes identity of a caller. */
public record UserInfo(String name, String uid, List<String> groups, Map<String, List<String>> extra) {
    private static final String AUTHENTICATED = "system:authenticated";

    /** Adds the group {@code system:authenticated}, unless the API server reports an anonymous caller. */
    static UserInfo authenticated(String name, String uid, List<String> groups, Map<String, List<String>> extra) {
        boolean settled = name.equals("system:anonymous")
                || groups.contains(AUTHENTICATED)
                || groups.contains("system:unauthenticated");
        return new UserInfo(
                name,
                uid,
                settled
                        ? groups
                        : Stream.concat(groups.stream(), Stream.of(AUTHENTICATED))
                                .toList(),
                extra);
    }
}
