package dev.jolm.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The result of reading a catalog, with the problems found. Callers decide whether errors are fatal.
 *
 * @param catalog the usable packages
 * @param customBlobs the objects whose schemas OLM does not define
 */
public record CatalogLoadResult(Catalog catalog, List<CatalogProblem> problems, List<CustomBlob> customBlobs) {
    public CatalogLoadResult(Catalog catalog, List<CatalogProblem> problems) {
        this(catalog, problems, List.of());
    }

    /**
     * An object of a file-based catalog that is kept and otherwise ignored.
     *
     * @param packageName empty if it names none
     */
    public record CustomBlob(String schema, String packageName, Supplier<ObjectNode> content) {}

    /** The result for authors: what is only tolerated is an error, and its package is left out. */
    public CatalogLoadResult strict() {
        Map<String, CatalogPackage> valid = new HashMap<>(catalog.packages());
        problems.stream()
                .filter(problem -> problem.level() == CatalogProblem.Level.TOLERATED)
                .forEach(problem -> valid.remove(problem.packageName()));
        return new CatalogLoadResult(
                Catalog.of(valid.values()),
                problems.stream().map(CatalogProblem::strict).toList(),
                customBlobs);
    }

    public List<CatalogProblem> errors() {
        return problems.stream().filter(CatalogProblem::isError).toList();
    }
}
