package dev.jolm.cli.catalog;

import picocli.CommandLine.Command;

@Command(
        name = "bundle",
        description = "Create, convert and publish bundles.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {BundleCreateCommand.class, BundleConvertCommand.class, BundlePushCommand.class})
public final class BundleCommand {}
