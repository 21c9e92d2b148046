package dev.jolm.cli.catalog;

import picocli.CommandLine.Command;

/** Groups the commands for catalogs. */
@Command(
        name = "catalog",
        description = "Build, check, inspect and publish catalogs.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            BuildCommand.class,
            ValidateCommand.class,
            GraphCommand.class,
            ImagesCommand.class,
            ServeCommand.class,
            PushCommand.class,
        })
public final class CatalogCommand {}
