package dev.jolm.engine.subscription;

import static java.util.Comparator.comparing;

import dev.jolm.api.VersionRange;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.engine.resolve.VisibleCatalog;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The rules of resolution once more, by listing every combination of releases. It shares no code with the resolver. */
final class BruteForce {
    /** @param catalog null if it is installed */
    record Item(Spec spec, VisibleCatalog catalog) {
        boolean isFrom(VisibleCatalog other) {
            return catalog != null && other != null && catalog.key().equals(other.key());
        }

        @Override
        public String toString() {
            return catalog == null ? "installed " + spec.name : catalog.key().name() + "/" + spec.name;
        }
    }

    record Wish(String packageName, VisibleCatalog catalog, String channel) {}

    final Set<String> failed = new TreeSet<>();
    final Set<Item> chosen = new LinkedHashSet<>();

    private final List<Item> items;
    private List<List<Item>> solutions = List.of(List.of());

    /** @param items within a channel, each replaces the one before it */
    BruteForce(List<Item> items, List<Wish> wishes) {
        this.items = items;
        for (String packageName :
                items.stream().map(item -> item.spec.packageName).distinct().toList()) {
            extendBy(
                    packageName,
                    wishes.stream()
                            .filter(wish -> wish.packageName.equals(packageName))
                            .findFirst());
        }
        narrow(solution -> solution.stream().allMatch(item -> fits(item, solution)));
        wishes.stream()
                .sorted(comparing(wish -> installed(wish.packageName).isEmpty()))
                .forEach(this::admit);

        List<Item> picks = new ArrayList<>();
        for (Wish wish : wishes) {
            if (!failed.contains(wish.packageName)) {
                picks.add(takeFirstPossible(candidates(wish)).orElseThrow());
            }
        }
        List<Item> staying = items.stream()
                .filter(item -> item.catalog == null && narrow(solution -> solution.contains(item)))
                .toList();
        chosen.addAll(staying);
        Set<Item> visited = new HashSet<>();
        meet(picks, visited);
        meet(staying, visited);
    }

    private void extendBy(String packageName, Optional<Wish> wish) {
        Optional<Item> installed = installed(packageName);
        List<Item> options = wish.map(this::candidates)
                .or(() -> installed.map(List::of))
                .orElseGet(() -> items.stream()
                        .filter(item -> item.spec.packageName.equals(packageName) && isOnChain(item))
                        .toList());
        List<List<Item>> extended = new ArrayList<>(installed.isEmpty() ? solutions : List.of());
        for (List<Item> solution : solutions) {
            options.forEach(option -> extended.add(
                    Stream.concat(solution.stream(), Stream.of(option)).toList()));
        }
        solutions = extended;
    }

    private boolean fits(Item item, List<Item> solution) {
        List<Item> before =
                items.stream().filter(other -> other.catalog == null).toList();
        if (item.catalog == null) {
            return needs(item).allMatch(need -> !isMet(need, before) || isMet(need, solution));
        }
        return item.spec.needs == null
                && needs(item).allMatch(need -> isMet(need, solution))
                && solution.stream()
                        .noneMatch(other -> !other.equals(item)
                                && item.spec.properties.stream()
                                        .anyMatch(property -> property.type().equals(BundleProperty.GVK)
                                                && other.spec.properties.contains(property)));
    }

    private void admit(Wish wish) {
        boolean possible = narrow(solution -> solution.stream()
                .anyMatch(item -> item.spec.packageName.equals(wish.packageName)
                        && needs(item).allMatch(need -> isMet(need, solution))));
        if (!possible) {
            failed.add(wish.packageName);
        }
    }

    private void meet(List<Item> roots, Set<Item> visited) {
        Deque<Item> queue = new ArrayDeque<>(roots);
        while (!queue.isEmpty()) {
            Item item = queue.remove();
            if (visited.add(item)) {
                needs(item).forEach(need -> {
                    List<Item> providers = providers(item, need);
                    providers.stream()
                            .filter(chosen::contains)
                            .findFirst()
                            .or(() -> takeFirstPossible(providers))
                            .ifPresent(queue::add);
                });
            }
        }
    }

    private List<Item> providers(Item requirer, BundleProperty need) {
        Comparator<Item> offered = comparing((Item item) -> !item.isFrom(requirer.catalog))
                .thenComparing(item -> -item.catalog.priority())
                .thenComparing(item -> item.catalog.key().name())
                .thenComparing(item -> !item.spec.channels.contains("stable"))
                .thenComparing(item -> item.spec.packageName)
                .thenComparing(item -> -items.indexOf(item));
        List<Item> all =
                items.stream().filter(item -> isMet(need, List.of(item))).toList();
        return Stream.concat(
                        all.stream().filter(item -> item.catalog == null),
                        all.stream().filter(item -> item.catalog != null).sorted(offered))
                .toList();
    }

    private List<Item> candidates(Wish wish) {
        Optional<Item> installed = installed(wish.packageName);
        List<Item> candidates = new ArrayList<>(installed.stream().toList());
        for (Item item : items) {
            if (item.isFrom(wish.catalog)
                    && item.spec.packageName.equals(wish.packageName)
                    && item.spec.channels.contains(wish.channel)
                    && isOnChain(item)
                    && installed.map(old -> follows(item.spec, old.spec)).orElse(true)) {
                candidates.add(0, item);
            }
        }
        return candidates;
    }

    private static boolean follows(Spec next, Spec old) {
        return next.replaces.equals(old.name)
                || next.skips.contains(old.name)
                || (!next.skipRange.isEmpty() && old.version.major() < next.version.major());
    }

    private boolean isOnChain(Item item) {
        return items.stream()
                .noneMatch(other -> other.isFrom(item.catalog) && other.spec.skips.contains(item.spec.name));
    }

    private Optional<Item> installed(String packageName) {
        return items.stream()
                .filter(item -> item.catalog == null && item.spec.packageName.equals(packageName))
                .findFirst();
    }

    private Optional<Item> takeFirstPossible(List<Item> options) {
        for (Item option : options) {
            if (narrow(solution -> solution.contains(option))) {
                chosen.add(option);
                return Optional.of(option);
            }
        }
        return Optional.empty();
    }

    /** Keeps only the solutions that pass, unless none does. */
    private boolean narrow(Predicate<List<Item>> test) {
        List<List<Item>> passing = solutions.stream().filter(test).toList();
        if (!passing.isEmpty()) {
            solutions = passing;
        }
        return !passing.isEmpty();
    }

    private static Stream<BundleProperty> needs(Item item) {
        return item.spec.properties.stream().filter(property -> property.type().endsWith(".required"));
    }

    static boolean isMet(BundleProperty need, List<Item> by) {
        return by.stream()
                .map(Item::spec)
                .anyMatch(spec -> need.type().equals(BundleProperty.GVK_REQUIRED)
                        ? spec.properties.contains(BundleProperty.provides(need.gvk()))
                        : spec.packageName.equals(need.text("packageName"))
                                && VersionRange.parse(need.text("versionRange")).contains(spec.version));
    }
}
