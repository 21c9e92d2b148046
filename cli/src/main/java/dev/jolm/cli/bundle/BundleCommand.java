package dev.jolm.cli.bundle;

import picocli.CommandLine.Command;

/** Groups the commands for bundles. */
@Command(
        name = "bundle",
        description = "Convert and publish bundles.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {ConvertCommand.class, PushCommand.class})
public final class BundleCommand {}
