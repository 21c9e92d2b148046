# Each release names the one that it upgrades in spec.replaces.
updateGraph: replaces-mode
