@import dev.jolm.console.page.IconRequestHandler
@import dev.jolm.console.installed.UpgradePages
@import dev.jolm.console.page.PageHeaderInfo
@import dev.jolm.console.page.ConsoleLink
@param PageHeaderInfo frame
@param UpgradePages.View view
!{var state = view.state();}
!{var move = view.move();}
!{var title = move.verb() + " " + state.displayName();}
@template.parts.layout(frame = frame, title = title, section = ConsoleLink.INSTALLED, body = @`
  <a class="crumb" href="${ConsoleLink.toOperator(state).href()}">${state.displayName()}</a>
  <div class="head">
    @template.parts.icon(name = state.displayName(), source = IconRequestHandler.of(state))
    <div class="titles">
      <h1>${title}</h1>
      <p>${state.version().isEmpty() ? "Not installed yet" : "Now " + state.version()} in namespace ${state.namespace()}. Nothing changes until you confirm.</p>
    </div>
  </div>
  <div class="columns form-first">
    <form class="card" hx-get="${ConsoleLink.toOperator(state).then(move.name()).then("review").href()}" hx-target="#review" autocomplete="off" hx-trigger="load, submit, input delay:500ms" hx-sync="this:replace">
      @if(move == UpgradePages.Move.approve)
        <h2>You approve what you see</h2>
        <p class="quiet">If the manager replaces this InstallPlan before you confirm, nothing is approved. Later upgrades need their own approval.</p>
      @elseif(move == UpgradePages.Move.upgrade)
        @template.installed.version(value = "", placeholder = "Newest", hint = "If you enter a version or range, the operator is pinned to it.")
        <label class="field"><span>Channel</span><input id="channel" name="channel" list="channels" placeholder="${state.channel().isEmpty() ? "Default channel" : state.channel()}" autocomplete="off"></label>
        @template.parts.choice(name = "retry", label = "Retry", hint = "Also try releases that failed and were rolled back.")
        @template.parts.choice(name = "edge", label = "Add an edge", hint = "Go straight to the version above, even if the channel has no upgrade edge to it.")
      @elseif(move == UpgradePages.Move.pin)
        @template.installed.version(value = state.pin().isEmpty() ? state.version() : state.pin(), placeholder = "No pin", hint = "A version or a range, such as 1.2.x. Clear it to follow the channel again.")
      @elseif(move == UpgradePages.Move.settings)
        @template.task.settings(view.settings())
      @else
        @template.installed.version(value = "", placeholder = "Previous release", hint = "The operator is pinned to this version, so that it does not upgrade again immediately.")
      @endif
      @template.parts.suggestions(id = "versions", values = view.versions())
      @template.parts.suggestions(id = "channels", values = view.channels())
    </form>
    @template.parts.pendingReview()
  </div>
`)
