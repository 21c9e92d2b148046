package dev.jolm.client.catalog;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import dev.jolm.api.UntrustedTextFormatter;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A searchable snapshot of the available packages. Searching makes no requests, so reuse it while the user types. */
public final class PackageSearchIndex {
    private static final int MAX_WORDS = 16;

    private final List<Relevance> packages;
    private final List<String> notes;

    public PackageSearchIndex(List<PackageSummary> packages, List<String> notes) {
        this.packages = packages.stream()
                .sorted(comparing(PackageSummary::name))
                .map(Relevance::new)
                .toList();
        this.notes = List.copyOf(notes);
    }

    /** A case-insensitive query. A package must match every word, and one value of each filtered facet. */
    public record Query(String words, Map<SearchFacet, Set<String>> filters) {
        public static Query of(String words) {
            return new Query(words, Map.of());
        }

        /** Ignores blank values. No values removes the filter. */
        public Query with(SearchFacet facet, Collection<String> values) {
            Map<SearchFacet, Set<String>> next = new HashMap<>(filters);
            next.put(
                    facet,
                    values.stream()
                            .map(String::strip)
                            .filter(value -> !value.isEmpty())
                            .collect(toSet()));
            return new Query(words, Map.copyOf(next));
        }

        public Set<String> selected(SearchFacet facet) {
            return filters.getOrDefault(facet, Set.of());
        }

        boolean selects(SearchFacet facet, String value) {
            return selected(facet).stream().anyMatch(wanted -> facet.selects(wanted, value));
        }

        boolean passes(SearchFacet facet, PackageSummary found) {
            return selected(facet).isEmpty() || facet.values(found).stream().anyMatch(value -> selects(facet, value));
        }
    }

    /**
     * The result of a search.
     *
     * @param hits best match first; sorted by name if the query has no words
     * @param facets every facet, most common values first; capability levels keep their own order
     * @param suggestion a corrected query if there are no hits; otherwise empty
     */
    public record SearchResult(
            List<PackageSummary> hits, Map<SearchFacet, List<SearchFacet.Count>> facets, String suggestion) {}

    private record Hit(PackageSummary found, int score) {}

    /** Sorted by name. Among packages of the same name, the one that an install would use comes first. */
    public List<PackageSummary> all() {
        return packages.stream().map(Relevance::found).toList();
    }

    /** Why packages may be missing: unreadable catalogs or missing permissions. */
    public List<String> notes() {
        return notes;
    }

    public SearchResult search(Query query) {
        List<String> words =
                Relevance.words(query.words()).stream().limit(MAX_WORDS).toList();
        List<PackageSummary> matching = matching(words);
        Map<SearchFacet, List<SearchFacet.Count>> facets = new EnumMap<>(SearchFacet.class);
        for (SearchFacet facet : SearchFacet.values()) {
            facets.put(facet, counts(facet, query, filtered(matching, query.with(facet, List.of()))));
        }
        return new SearchResult(filtered(matching, query), facets, matching.isEmpty() ? suggestion(words) : "");
    }

    /** The closest package name, for a "did you mean" hint. */
    public Optional<String> nearest(String name) {
        return UntrustedTextFormatter.nearest(
                        name, all().stream().map(PackageSummary::name).toList())
                .or(() -> {
                    SearchResult result = search(Query.of(name));
                    SearchResult best = result.suggestion().isEmpty() ? result : search(Query.of(result.suggestion()));
                    return best.hits().stream().findFirst().map(PackageSummary::name);
                });
    }

    private List<PackageSummary> matching(List<String> words) {
        return packages.stream()
                .map(one -> new Hit(one.found(), one.score(words)))
                .filter(hit -> hit.score > 0)
                .sorted(Comparator.comparingInt(
                        hit -> words.isEmpty() || hit.found.deprecation().isEmpty() ? -2 * hit.score : -hit.score))
                .map(Hit::found)
                .toList();
    }

    private static List<PackageSummary> filtered(List<PackageSummary> found, Query query) {
        return found.stream()
                .filter(one -> Arrays.stream(SearchFacet.values()).allMatch(facet -> query.passes(facet, one)))
                .toList();
    }

    /** A selected value stays in the list even with no hits, so that it can be deselected. */
    private static List<SearchFacet.Count> counts(SearchFacet facet, Query query, List<PackageSummary> found) {
        Map<String, SearchFacet.Count> counts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (PackageSummary one : found) {
            for (String value : facet.values(one)) {
                counts.merge(
                        value,
                        new SearchFacet.Count(value, facet.label(one, value), 1, query.selects(facet, value)),
                        (first, next) -> new SearchFacet.Count(
                                first.value(), first.label(), first.count() + 1, first.selected()));
            }
        }
        for (String wanted : query.selected(facet)) {
            if (counts.keySet().stream().noneMatch(value -> facet.selects(wanted, value))) {
                counts.put(wanted, new SearchFacet.Count(wanted, wanted, 0, true));
            }
        }
        return counts.values().stream().sorted(facet.order()).toList();
    }

    private String suggestion(List<String> words) {
        Set<String> vocabulary =
                packages.stream().flatMap(Relevance::vocabulary).collect(Collectors.toCollection(LinkedHashSet::new));
        List<String> corrected = words.stream()
                .map(word -> matching(List.of(word)).isEmpty()
                        ? UntrustedTextFormatter.nearest(word, vocabulary).orElse("")
                        : word)
                .filter(word -> !word.isEmpty())
                .toList();
        return matching(corrected).isEmpty() ? "" : String.join(" ", corrected);
    }

    /** Scores how well a package matches the search words. */
    private static final class Relevance {
        private static final Pattern SEPARATOR = Pattern.compile("[^\\p{L}\\p{N}]+");
        private static final Pattern GENERIC_ENDING = Pattern.compile("-(?:operator|controller)$");
        private static final int WHOLE_NAME = 1000;
        private static final int WHOLE_WORD = 4;
        private static final int START_OF_WORD = 3;
        private static final int INSIDE_WORD = 1;
        private static final int SHORTEST_INSIDE = 3;

        private record Field(int weight, List<String> words) {}

        private final PackageSummary found;
        private final Set<List<String>> wholeNames;
        private final List<Field> fields;

        Relevance(PackageSummary found) {
            this.found = found;
            this.wholeNames = Stream.of(
                            found.name(), GENERIC_ENDING.matcher(found.name()).replaceFirst(""), found.displayName())
                    .map(Relevance::words)
                    .collect(toSet());
            this.fields = List.of(
                    new Field(20, words(found.name())),
                    new Field(16, words(found.displayName())),
                    new Field(6, words(String.join(" ", found.keywords()))),
                    new Field(5, words(String.join(" ", found.kinds()))),
                    new Field(4, words(found.provider())),
                    new Field(4, words(String.join(" ", found.categories()))),
                    new Field(3, words(String.join(" ", found.apis()))),
                    new Field(2, words(found.summary())));
        }

        static List<String> words(String text) {
            return SEPARATOR
                    .splitAsStream(text.toLowerCase(Locale.ROOT))
                    .filter(word -> !word.isEmpty())
                    .toList();
        }

        PackageSummary found() {
            return found;
        }

        Stream<String> vocabulary() {
            return fields.stream().flatMap(field -> field.words.stream());
        }

        /** Zero unless every word matches. With no words, all packages get the same score. */
        int score(List<String> wanted) {
            int total = wholeNames.contains(wanted) && !wanted.isEmpty() ? WHOLE_NAME : 1;
            for (String word : wanted) {
                int score = fields.stream()
                        .mapToInt(field -> field.weight * match(field.words, word))
                        .sum();
                if (score == 0) {
                    return 0;
                }
                total += score;
            }
            return total;
        }

        private static int match(List<String> words, String wanted) {
            int best = 0;
            for (String word : words) {
                if (word.startsWith(wanted)) {
                    best = Math.max(best, word.length() == wanted.length() ? WHOLE_WORD : START_OF_WORD);
                } else if (wanted.length() >= SHORTEST_INSIDE && word.contains(wanted)) {
                    best = Math.max(best, INSIDE_WORD);
                }
            }
            return best;
        }
    }
}
