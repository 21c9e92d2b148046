package dev.jolm.cli.catalog;

import picocli.CommandLine.Command;

@Command(
        name = "catalog",
        description = "Build, check, compare and publish catalogs.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            CatalogBuildCommand.class,
            CatalogValidateCommand.class,
            CatalogDiffCommand.class,
            CatalogDeprecateCommand.class,
            CatalogGraphCommand.class,
            CatalogImagesCommand.class,
            CatalogServeCommand.class,
            CatalogPushCommand.class,
        })
public final class CatalogCommand {}
