@import dev.jolm.client.catalog.CatalogSourceSummary
@import dev.jolm.console.hub.CatalogPages
@import dev.jolm.console.page.PageHeaderInfo
@import dev.jolm.console.page.ConsoleLink
@import dev.jolm.console.page.StatusColor
@param PageHeaderInfo frame
@param CatalogPages.Listing view
@template.parts.layout(frame = frame, title = "Catalogs", section = ConsoleLink.CATALOGS, namespace = view.scope().namespace(), body = @`
  @template.parts.listHead(title = "Catalogs", lead = "Where operators and their upgrades come from.", scope = view.scope(), action = @`
    @if(view.mayAdd())<a id="add" class="button primary" href="${view.scope().narrow(ConsoleLink.CATALOGS.then("new")).href()}">${view.trusted() ? "Add a catalog…" : "Add a scoped catalog…"}</a>@endif
  `)
  @template.parts.live(page = view.scope().narrow(ConsoleLink.CATALOGS), body = @`
    @template.parts.notes(notes = view.notes())
    @if(view.catalogs().isEmpty())
      <div class="empty">
        <h2>${view.notes().isEmpty() ? "No catalogs" : "No catalogs are visible to you"}</h2>
        <p>A catalog is an image or a server that lists operators. The hub shows what the catalogs offer.</p>
      </div>
    @endif
    @for(var catalog : view.catalogs())
      !{var key = catalog.key().toString();}
      <section id="${key}" class="card">
        <div class="row between">
          <h2 class="row">${catalog.title()} @template.parts.state(catalog.health().name())</h2>
          <p class="row">
            @if(catalog.health() == CatalogSourceSummary.Health.Ready)
              <a id="${key}/browse" class="button" href="${view.scope().narrow(ConsoleLink.HUB).with("catalog", key).href()}" aria-label="Browse ${key}">Browse</a>
            @endif
            @if(view.mayRemoveIn().contains(catalog.key().namespace()))
              <a id="${key}/remove" class="button bad" href="${CatalogPages.removal(catalog.key()).href()}" aria-label="Remove ${key}">Remove…</a>
            @endif
          </p>
        </div>
        @template.parts.notes(notes = catalog.problems(), tone = catalog.health() == CatalogSourceSummary.Health.Failing ? StatusColor.bad : StatusColor.warn)
        <dl class="facts across">
          @template.parts.fact("CatalogSource", key)
          @template.parts.fact("Publisher", catalog.publisher())
          <div><dt>Source</dt><dd><code>${catalog.origin()}</code></dd></div>
          @if(!catalog.digest().isEmpty())<div><dt>Digest</dt><dd><code>${catalog.digest()}</code></dd></div>@endif
          @if(!catalog.pollInterval().isEmpty())
            <div><dt>Last poll (every ${catalog.pollInterval()})</dt><dd>@if(catalog.lastPoll().isEmpty())None yet@else@template.parts.time(catalog.lastPoll())@endif</dd></div>
          @endif
        </dl>
      </section>
    @endfor
  `)
`)
