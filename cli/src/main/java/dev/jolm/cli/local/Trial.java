package dev.jolm.cli.local;

import dev.jolm.admin.install.Forecast;
import dev.jolm.admin.install.Wish;
import dev.jolm.admin.install.Wishes;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.LoadedCatalog;
import dev.jolm.catalog.Problem;
import dev.jolm.catalog.source.Requirements;
import dev.jolm.model.InputException;
import dev.jolm.model.Key;
import dev.jolm.model.Version;
import java.util.List;
import java.util.stream.Stream;

/** What {@code try} is to install, worked out and checked with no cluster. */
record Trial(Catalog catalog, Wish wish, Forecast forecast) {
    static final Key CATALOG = new Key(LocalCluster.CATALOG_NAMESPACE, "try");

    /** @throws InputException if the source lacks what was asked for, or that part of it is broken */
    static Trial of(LoadedCatalog loaded, String source, String packageName, String channel, String from) {
        Catalog catalog = loaded.catalog();
        List<Problem> errors = loaded.errors();
        if (packageName.isEmpty()) {
            refuse(errors.stream().filter(error -> catalog.find(error.packageName()).isEmpty()));
        }
        CatalogPackage wanted = Wishes.choosePackage(catalog, packageName, source);
        Wish wish;
        try {
            wish = Wishes.of(CATALOG, wanted, channel, from);
        } catch (InputException absent) {
            refuse(errors.stream().filter(error -> error.packageName().equals(wanted.name())));
            throw absent;
        }
        // Else an author whose new release is broken would see the one before it succeed.
        Version first = wanted.bundle(wish.firstRelease(catalog)).orElseThrow().version();
        refuse(errors.stream().filter(error -> error.packageName().equals(wanted.name()) && !isInOlderRelease(error, first)));
        Forecast forecast = Forecast.of(catalog, wish, LocalCluster.OPERATOR_NAMESPACE);
        if (!forecast.isFeasible()) {
            refuse(errors.stream().filter(error -> !error.packageName().equals(wanted.name())));
        }
        return new Trial(catalog, wish, forecast);
    }

    /** A bundle that cannot be read has no version but its folder's name. */
    private static boolean isInOlderRelease(Problem error, Version first) {
        return Stream.of(error.location().file().split("/"))
                .filter(folder -> folder.contains("."))
                .flatMap(folder -> Version.tolerant(folder).stream())
                .reduce((outer, inner) -> inner)
                .filter(version -> version.compareTo(first) < 0)
                .isPresent();
    }

    private static void refuse(Stream<Problem> errors) {
        errors.findFirst().ifPresent(error -> {
            throw new InputException(error.location(), error.message());
        });
    }

    /** Whether the package is alone in its source, and needs another. */
    boolean lacksDependencies() {
        Bundle first = catalog.find(wish.packageName()).flatMap(found -> found.bundle(wish.firstRelease(catalog))).orElseThrow();
        Requirements needs = Requirements.of(List.of(first));
        return catalog.packages().size() == 1 && !(needs.packages().isEmpty() && needs.apis().isEmpty());
    }

    String head() {
        return wish.newest().firstRelease(catalog);
    }
}
