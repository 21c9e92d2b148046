package dev.jolm.client.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.jolm.engine.permission.PermissionSummaryLine;
import java.util.List;

/**
 * What runs in a cluster, with which permissions, and on whose approval.
 *
 * @param operators sorted by namespace and name
 * @param notes what could not be read
 */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record OperatorInventory(List<Entry> operators, List<String> notes) {
    /**
     * One operator. Strings are empty when they do not apply.
     *
     * @param bundle the bundle image, by digest
     * @param approval Automatic or Manual
     * @param images those of its live Deployments
     * @param relatedImages those that it may deploy
     * @param permissions of its ServiceAccounts, dangerous ones first
     */
    @JsonInclude(JsonInclude.Include.ALWAYS)
    public record Entry(
            String namespace,
            String name,
            String packageName,
            String csv,
            String version,
            String catalog,
            String channel,
            String bundle,
            String approval,
            String approvedBy,
            String approvedAt,
            List<String> images,
            List<String> relatedImages,
            List<PermissionSummaryLine> permissions) {}
}
