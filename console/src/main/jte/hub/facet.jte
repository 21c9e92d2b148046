@import dev.jolm.client.catalog.SearchFacet
@import dev.jolm.console.hub.HubPage
@param HubPage.View view
@param SearchFacet facet
@param String label
<select id="${HubPage.field(facet)}" name="${HubPage.field(facet)}" aria-label="${label}">
  <option value="">Any ${HubPage.field(facet)}</option>
  @for(var count : view.counts(facet))
    <option value="${count.value()}" selected="${count.selected()}">${count.label()} (${count.count()})</option>
  @endfor
</select>
