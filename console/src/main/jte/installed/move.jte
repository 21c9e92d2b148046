@import dev.jolm.console.content.Icons
@import dev.jolm.console.installed.MovePages
@import dev.jolm.console.page.Frame
@import dev.jolm.console.page.Link
@param Frame frame
@param MovePages.View view
!{var state = view.state();}
!{var move = view.move();}
!{var title = move.verb() + " " + state.displayName();}
@template.parts.layout(frame = frame, title = title, section = Link.INSTALLED, body = @`
  <a class="crumb" href="${Link.toOperator(state).href()}">${state.displayName()}</a>
  <div class="head">
    @template.parts.icon(name = state.displayName(), source = Icons.of(state))
    <div class="titles">
      <h1>${title}</h1>
      <p>${state.version().isEmpty() ? "Not installed yet" : "Now " + state.version()} in namespace ${state.namespace()}. Nothing changes until you confirm.</p>
    </div>
  </div>
  <div class="columns form-first">
    <form class="card" hx-get="${Link.toOperator(state).then(move.name()).then("review").href()}" hx-target="#review" autocomplete="off" hx-trigger="load, submit, input delay:500ms" hx-sync="this:replace">
      @if(move == MovePages.Move.approve)
        <h2>You approve what you see</h2>
        <p class="quiet">If the manager replaces this plan before you confirm, nothing is approved. A later upgrade waits again.</p>
      @elseif(move == MovePages.Move.upgrade)
        @template.installed.version(value = "", placeholder = "Newest", hint = "A version or range that you name becomes the pin.")
        <label class="field"><span>Channel</span><input id="channel" name="channel" list="channels" placeholder="${state.channel().isEmpty() ? "The default one" : state.channel()}" autocomplete="off"></label>
        @template.parts.choice(name = "retry", label = "Retry", hint = "Also try releases that were rolled back for failing.")
      @elseif(move == MovePages.Move.pin)
        @template.installed.version(value = state.pin().isEmpty() ? state.version() : state.pin(), placeholder = "No pin", hint = "A version or a range, such as 1.2.x. Clear it to follow the channel again.")
      @else
        @template.installed.version(value = "", placeholder = "The last one that ran", hint = "It is pinned there, so that it does not upgrade again at once.")
      @endif
      @template.parts.suggestions(id = "versions", values = view.versions())
      @template.parts.suggestions(id = "channels", values = view.channels())
    </form>
    @template.parts.pendingReview()
  </div>
`)
