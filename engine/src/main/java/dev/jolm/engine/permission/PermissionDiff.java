package dev.jolm.engine.permission;

import java.util.List;

/** The permissions that an install, upgrade or rollback adds and removes. Each list has the dangerous ones first. */
public record PermissionDiff(List<PermissionSummaryLine> gained, List<PermissionSummaryLine> lost) {}
