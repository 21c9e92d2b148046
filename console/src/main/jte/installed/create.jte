@import dev.jolm.console.installed.CreateOperandPages
@import dev.jolm.console.page.PageHeaderInfo
@import dev.jolm.console.page.ConsoleLink
@import dev.jolm.console.page.StatusColor
@param PageHeaderInfo frame
@param CreateOperandPages.Form view
!{var title = "Create " + view.api().gvk().kind();}
@template.parts.layout(frame = frame, title = title, section = ConsoleLink.INSTALLED, body = @`
  <a class="crumb" href="${ConsoleLink.toOperator(view.operator()).then("instances").href()}">${view.operator().name()}</a>
  <div class="head slim"><div class="titles"><h1>${title}</h1><p class="clamp">${view.api().description()}</p></div></div>
  <form class="card slim" hx-post="${view.self().href()}" hx-target="#result">
    @template.parts.notes(notes = view.lack().stream().toList(), tone = StatusColor.warn)
    @if(view.examples().size() > 1)
      <nav class="tabs" aria-label="Examples">
        @for(int index = 0; index < view.examples().size(); index++)
          @template.parts.tab(link = view.self().with("example", Integer.toString(index)), label = view.examples().get(index), current = index == view.chosen())
        @endfor
      </nav>
    @endif
    <label class="field">
      <span>Manifest</span>
      <textarea id="manifest" name="manifest" spellcheck="false" autocapitalize="off">${view.manifest()}</textarea>
    </label>
    <div id="result"></div>
    <p class="row">
      <button id="confirm" class="primary">Create</button>
      <button id="check" type="button" hx-post="${view.self().then("check").href()}" hx-target="#result">Validate only</button>
    </p>
  </form>
`)
