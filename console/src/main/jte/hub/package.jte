@import dev.jolm.engine.health.OperatorHealthStatus
@import dev.jolm.console.page.IconRequestHandler
@import dev.jolm.console.hub.PackagePage
@import dev.jolm.console.page.PageHeaderInfo
@import dev.jolm.console.page.ConsoleLink
@import dev.jolm.console.page.StatusColor
@import java.util.List
@import java.util.Locale
@param PageHeaderInfo frame
@param PackagePage.View view
!{var detail = view.detail();}
!{var summary = detail.summary();}
@template.parts.layout(frame = frame, title = summary.displayName(), section = ConsoleLink.HUB, body = @`
  <a class="crumb" href="${ConsoleLink.HUB.href()}">Hub</a>
  <div class="head">
    @template.parts.icon(name = summary.displayName(), source = IconRequestHandler.of(summary))
    <div class="titles">
      <h1>${summary.displayName()}</h1>
      <p>${detail.release().version()}@if(!summary.provider().isEmpty()) by ${summary.provider()}@endif</p>
    </div>
    <a id="install" class="button primary" href="${view.link("install").href()}">Install…</a>
  </div>
  @template.parts.notes(notes = detail.deprecations(), tone = StatusColor.warn, heading = "Deprecated")
  @for(var operator : view.installed())
    <p class="notice ${StatusColor.of(operator.health().name())}">
      <span><a href="${ConsoleLink.toOperator(operator).href()}">${operator.health() == OperatorHealthStatus.Healthy ? "Installed" : "Subscribed"} in namespace ${operator.namespace()}</a> ${operator.version()} @template.parts.state(operator.health().name())</span>
    </p>
  @endfor
  <nav class="tabs" aria-label="Package">
    @for(var tab : List.of("Overview", "Versions", "Permissions"))
      @template.parts.tab(link = view.link(tab.toLowerCase(Locale.ROOT)), label = tab, current = tab.equalsIgnoreCase(view.tab()))
    @endfor
  </nav>
  <div class="columns">
    <div class="stack">
      @if(view.tab().equals("versions"))
        @template.hub.versions(view)
      @elseif(view.tab().equals("permissions"))
        @template.hub.permissions(detail)
      @else
        @template.hub.overview(view)
      @endif
      @template.parts.notes(notes = detail.notes())
    </div>
    @template.hub.facts(view)
  </div>
`)
