@import dev.jolm.console.page.PageHeaderInfo
@import dev.jolm.console.page.ConsoleLink
@import dev.jolm.api.ObjectKey
@param PageHeaderInfo frame
@param ObjectKey view
@template.parts.layout(frame = frame, title = "Uninstall " + view.name(), section = ConsoleLink.INSTALLED, body = @`
  <a class="crumb" href="${ConsoleLink.toOperator(view).href()}">${view.name()}</a>
  <div class="head"><div class="titles"><h1>Uninstall ${view.name()}</h1><p>From namespace ${view.namespace()}. Nothing changes until you confirm.</p></div></div>
  <div class="columns form-first">
    <form class="card" hx-get="${ConsoleLink.toOperator(view).then("uninstall").then("review").href()}" hx-target="#review" autocomplete="off" hx-trigger="load, submit, input" hx-sync="this:replace">
      <fieldset>
        <legend>Also remove</legend>
        @template.parts.choice(name = "operands", label = "Its instances", hint = "With the data that they hold. Like --delete-operands.")
        @template.parts.choice(name = "crds", label = "Its CRDs", hint = "With every instance. Like --delete-crds.")
        @template.parts.choice(name = "prune", label = "Its dependencies", hint = "Only those that nothing else needs. Like --prune.")
      </fieldset>
    </form>
    @template.parts.pendingReview()
  </div>
`)
