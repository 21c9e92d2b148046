package dev.jolm.cli.catalog;

import picocli.CommandLine.Command;

@Command(
        name = "bundle",
        description = "Convert and publish bundles.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {BundleConvertCommand.class, BundlePushCommand.class})
public final class BundleCommand {}
