@import dev.jolm.console.page.IconRequestHandler
@import dev.jolm.console.hub.PackageSearchPage
@import dev.jolm.console.page.ConsoleLink
@import dev.jolm.console.page.DisplayTextFormatter
@param PackageSearchPage.View view
!{var all = view.scope().narrow(ConsoleLink.HUB);}
@if(view.result().hits().isEmpty())
  <div class="empty">
    <h2 data-announce>No operator matches</h2>
    @if(view.result().suggestion().isEmpty())
      <p>Try fewer words, or remove a filter.</p>
    @else
      <p>Did you mean <a href="${all.with("q", view.result().suggestion()).href()}">${view.result().suggestion()}</a>?</p>
    @endif
    <a class="button" href="${all.href()}">Show all</a>
  </div>
@else
  <p class="small quiet">
    <span data-announce>${DisplayTextFormatter.count(view.result().hits().size(), "operator")}</span>
    @if(view.isNarrowed())· <a href="${all.href()}">Show all</a>@endif
  </p>
  <div class="tiles">
    @for(var found : view.tiles())
      <article class="card tile">
        <header>
          @template.parts.icon(name = found.displayName(), source = IconRequestHandler.of(found))
          <div>
            <h2 class="clamp"><a href="${ConsoleLink.toPackage(found).href()}">${found.displayName()}</a></h2>
            <p class="small quiet">${found.provider()}</p>
          </div>
        </header>
        <p class="quiet clamp">${found.summary()}</p>
        <footer class="row between small quiet">
          <span class="clamp">${found.catalogDisplayName()} · ${found.version()}</span>
          @if(view.badge(found).isPresent())@template.parts.state(view.badge(found).get())@endif
          @if(!found.deprecation().isEmpty())<span class="badge warn">Deprecated</span>@endif
        </footer>
      </article>
    @endfor
    @if(view.more().isPresent())
      !{var more = view.more().get().href();}
      <p class="more" hx-get="${more}" hx-trigger="revealed" hx-select=".tiles > *" hx-swap="outerHTML"><a href="${more}">More operators</a></p>
    @endif
  </div>
@endif
