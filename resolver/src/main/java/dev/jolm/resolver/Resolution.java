package dev.jolm.resolver;

import java.util.List;

/** The answer to a {@link Request}. Each Subscription is in exactly one group. */
public record Resolution(List<Group> groups) {

    /**
     * Subscriptions that depend on one another, at least one, by name. One that failed is alone in its group, and the
     * others are solved with its operator left as it is.
     */
    public record Group(List<Standing> members, Outcome outcome) {}

    public Group groupOf(String subscription) {
        return groups.stream()
                .filter(group ->
                        group.members.stream().anyMatch(member -> member.name().equals(subscription)))
                .findFirst()
                .orElseThrow();
    }

    public Standing standingOf(String subscription) {
        return groupOf(subscription).members.stream()
                .filter(member -> member.name().equals(subscription))
                .findFirst()
                .orElseThrow();
    }
}
