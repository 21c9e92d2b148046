package dev.jolm.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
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

    public List<CatalogProblem> errors() {
        return problems.stream().filter(CatalogProblem::isError).toList();
    }
}
