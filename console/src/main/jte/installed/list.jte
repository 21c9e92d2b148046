@import dev.jolm.console.installed.InstalledOperatorsPage
@import dev.jolm.console.page.PageHeaderInfo
@import dev.jolm.console.page.ConsoleLink
@import dev.jolm.console.page.StatusColor
@param PageHeaderInfo frame
@param InstalledOperatorsPage.View view
@template.parts.layout(frame = frame, title = "Installed", section = ConsoleLink.INSTALLED, namespace = view.scope().namespace(), body = @`
  @template.parts.listHead(title = "Installed operators", lead = "The live status of each operator.", scope = view.scope())
  @template.parts.live(page = view.scope().narrow(ConsoleLink.INSTALLED), body = @`
    @template.parts.notes(notes = view.list().notes())
    @for(var why : view.troubles())@template.parts.cause(why = why, tone = StatusColor.bad, named = true)@endfor
    @if(view.list().operators().isEmpty())
      <div class="empty">
        <h2>${view.list().notes().isEmpty() ? "No operator is installed" : "No operator is visible to you"}${view.scope().namespace().isEmpty() ? "" : " in " + view.scope().namespace()}</h2>
        <p>Find one in the hub. You can preview the install before anything changes.</p>
        <a class="button primary" href="${view.scope().narrow(ConsoleLink.HUB).href()}">Browse the hub</a>
      </div>
    @else
      <div class="card flush">
        <table class="rows">
          <thead><tr><th>Operator</th><th>Namespace</th><th>Version</th><th>Health</th><th>Upgrades</th></tr></thead>
          <tbody>@for(var operator : view.list().operators())@template.installed.row(operator)@endfor</tbody>
        </table>
      </div>
    @endif
    @if(!view.elsewhere().isEmpty())
      <section id="elsewhere" class="card">
        <h2>Installed elsewhere, and serving ${view.scope().namespace()}</h2>
        <ul class="list ruled">
          @for(var serving : view.elsewhere())
            <li>
              <p class="row">
                @if(view.readable().contains(serving.original().namespace()))<a href="${ConsoleLink.toOperator(serving.original()).href()}">${serving.displayName()}</a>@else<strong>${serving.displayName()}</strong>@endif
                <span>${serving.version()} in namespace ${serving.original().namespace()}</span>
                @template.parts.state(serving.phase())
              </p>
              <p class="small quiet clamp">${String.join(", ", serving.kinds())}</p>
            </li>
          @endfor
        </ul>
      </section>
    @endif
  `)
`)
