package dev.jolm.manager.packages.auth;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A caller, as Kubernetes knows them. */
public record UserInfo(String name, String uid, List<String> groups, Map<String, List<String>> extra) {
    private static final String AUTHENTICATED = "system:authenticated";

    /** In the group of all who are authenticated, unless the API server vouches for an anonymous caller. */
    static UserInfo known(String name, String uid, List<String> groups, Map<String, List<String>> extra) {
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
