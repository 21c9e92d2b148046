@import dev.jolm.client.catalog.PackageDetail
@param PackageDetail detail
@if(detail.permissions() == null)
  <div class="empty"><h2>Its permissions are unknown</h2><p>They are in the release’s bundle, which could not be read.</p></div>
@else
  @template.hub.rules(heading = "Cluster-wide", permissions = detail.permissions().cluster())
  @template.hub.rules(heading = "In each target namespace", permissions = detail.permissions().namespaced())
  <p class="small quiet">These are the rules that its author declares. The install page adds those of its dependencies and of roles that it ships, and marks the dangerous ones.</p>
@endif
