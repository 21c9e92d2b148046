package dev.jolm.cli.bundle;

import picocli.CommandLine.Command;

/** Groups the commands for bundles. */
@Command(
        name = "bundle",
        description = "Publish bundles.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = PushCommand.class)
public final class BundleCommand {}
