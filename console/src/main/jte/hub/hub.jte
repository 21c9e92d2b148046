@import dev.jolm.client.catalog.SearchFacet
@import dev.jolm.console.hub.PackageSearchPage
@import dev.jolm.console.page.PageHeaderInfo
@import dev.jolm.console.page.ConsoleLink
@import dev.jolm.console.page.StatusColor
@param PageHeaderInfo frame
@param PackageSearchPage.View view
@template.parts.layout(frame = frame, title = "Hub", section = ConsoleLink.HUB, namespace = view.scope().namespace(), body = @`
  @template.parts.listHead(title = "Operator hub", lead = "Everything that this cluster’s catalogs offer.", scope = view.scope())
  @template.parts.notes(notes = view.notes(), tone = StatusColor.warn)
  @if(view.offersNothing())
    <div class="empty">
      <h2>${view.notes().isEmpty() ? "No operators are available" : "No operators are visible to you"}</h2>
      <p>Operators come from catalogs. Add one, or check that the existing catalogs are ready.</p>
      <a class="button primary" href="${view.scope().narrow(ConsoleLink.CATALOGS).href()}">Go to catalogs</a>
    </div>
  @else
    <form class="hub" role="search" action="${ConsoleLink.HUB.href()}" hx-get="${ConsoleLink.HUB.href()}" hx-trigger="input delay:80ms, submit" hx-sync="this:replace" hx-replace-url="true"
          hx-target="#results" hx-select="#results > *" hx-select-oob="#facets, #categories">
      @if(!view.scope().namespace().isEmpty())<input type="hidden" name="namespace" value="${view.scope().namespace()}">@endif
      <div class="filters">
        <input id="search" name="q" type="search" value="${view.query().words()}" placeholder="Search names, keywords and APIs" aria-label="Search" aria-keyshortcuts="/" autocomplete="off" autofocus>
        <div id="facets">
          @template.hub.facet(view = view, facet = SearchFacet.CATALOG, label = "Catalog")
          @template.hub.facet(view = view, facet = SearchFacet.PROVIDER, label = "Provider")
          @template.hub.facet(view = view, facet = SearchFacet.CAPABILITY, label = "Capability")
        </div>
      </div>
      <fieldset id="categories">
        <legend>Category</legend>
        <div>
          <label><input id="any-category" class="unseen" type="radio" name="category" value="" checked="${view.query().selected(SearchFacet.CATEGORY).isEmpty()}">All</label>
          @for(var count : view.counts(SearchFacet.CATEGORY))
            <label>
              <input id="category-${Integer.toHexString(count.value().hashCode())}" class="unseen" type="radio" name="category" value="${count.value()}" checked="${count.selected()}">
              <span class="clamp">${count.label()}</span> <span class="quiet">${count.count()}</span>
            </label>
          @endfor
        </div>
      </fieldset>
      <div id="results" class="stack">@template.hub.results(view)</div>
    </form>
  @endif
`)
