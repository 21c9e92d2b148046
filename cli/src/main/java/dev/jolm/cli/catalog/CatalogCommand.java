package dev.jolm.cli.catalog;

import picocli.CommandLine.Command;

@Command(
        name = "catalog",
        description = "Build, check, inspect and publish catalogs.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            CatalogBuildCommand.class,
            CatalogValidateCommand.class,
            CatalogGraphCommand.class,
            CatalogImagesCommand.class,
            CatalogServeCommand.class,
            CatalogPushCommand.class,
        })
public final class CatalogCommand {}
