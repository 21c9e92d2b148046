@import dev.jolm.client.catalog.SearchFacet
@import dev.jolm.console.hub.PackageSearchPage
@param PackageSearchPage.View view
@param SearchFacet facet
@param String label
<select id="${PackageSearchPage.field(facet)}" name="${PackageSearchPage.field(facet)}" aria-label="${label}">
  <option value="">Any ${PackageSearchPage.field(facet)}</option>
  @for(var count : view.counts(facet))
    <option value="${count.value()}" selected="${count.selected()}">${count.label()} (${count.count()})</option>
  @endfor
</select>
