@import dev.jolm.console.hub.CatalogPages
@import dev.jolm.console.page.PageHeaderInfo
@import dev.jolm.console.page.ConsoleLink
@import dev.jolm.console.page.StatusColor
@import dev.jolm.console.page.DisplayTextFormatter
@param PageHeaderInfo frame
@param CatalogPages.RemoveView view
!{var key = view.catalog().key();}
!{var users = view.users().subscriptions();}
@template.parts.layout(frame = frame, title = "Remove " + view.catalog().title(), section = ConsoleLink.CATALOGS, body = @`
  <a class="crumb" href="${ConsoleLink.CATALOGS.href()}">Catalogs</a>
  <div class="head"><div class="titles"><h1>Remove “${view.catalog().title()}”</h1><p>This deletes CatalogSource ${key.toString()} and removes its operators from the hub.</p></div></div>
  <form class="card slim" hx-post="${CatalogPages.removal(key).href()}" hx-target="#result">
    <input type="hidden" name="uid" value="${view.catalog().uid()}">
    @if(users.isEmpty())
      <p>No operator${view.users().complete() ? "" : " visible to you"} was installed from it.</p>
    @else
      <section id="users" class="notice warn">
        <h2>It is the source of ${DisplayTextFormatter.count(users.size(), "installed operator")}</h2>
        <p>Installed operators keep running, but get no more upgrades.</p>
        <ul>@for(var user : users)<li><a href="${ConsoleLink.toOperator(user).href()}">${user.name()}</a> in ${user.namespace()}</li>@endfor</ul>
      </section>
    @endif
    @if(!view.users().complete())<p class="notice">You do not have permission to list Subscriptions in all namespaces, so others may use it too.</p>@endif
    @template.parts.notes(notes = view.lack().stream().toList(), tone = StatusColor.warn)
    <div id="result"></div>
    <p class="row">
      @if(view.lack().isEmpty())<button id="confirm" class="destroy">Remove catalog</button>@endif
      <a class="button" href="${ConsoleLink.CATALOGS.href()}">Keep it</a>
    </p>
  </form>
`)
