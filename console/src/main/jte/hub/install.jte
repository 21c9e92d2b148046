@import dev.jolm.console.page.IconRequestHandler
@import dev.jolm.console.hub.InstallForm
@import dev.jolm.console.hub.InstallPage
@import dev.jolm.console.page.PageHeaderInfo
@import dev.jolm.console.page.ConsoleLink
@import dev.jolm.console.page.DisplayTextFormatter
@param PageHeaderInfo frame
@param InstallPage.View view
!{var detail = view.detail();}
!{var summary = detail.summary();}
!{var choices = view.choices();}
@template.parts.layout(frame = frame, title = "Install " + summary.displayName(), section = ConsoleLink.HUB, body = @`
  <a class="crumb" href="${ConsoleLink.toPackage(summary).href()}">${summary.displayName()}</a>
  <div class="head">
    @template.parts.icon(name = summary.displayName(), source = IconRequestHandler.of(summary))
    <div class="titles"><h1>Install ${summary.displayName()}</h1><p>Nothing changes until you confirm.</p></div>
  </div>
  <div id="installation" class="columns form-first">
    <form class="card" data-keep hx-get="${view.form().then("review").href()}" hx-target="#review" autocomplete="off" hx-trigger="load, submit, input from:#placement delay:350ms" hx-sync="this:replace">
      <input type="hidden" name="catalog" value="${summary.catalog().toString()}">
      <%-- Versions and install modes depend on these two, so changing them reloads the form. --%>
      <label class="field">
        <span>Channel</span>
        <select id="channel" name="channel" hx-get="${view.form().href()}" hx-include="closest form" hx-params="not version" hx-target="#installation" hx-select="#installation > *">
          @for(var channel : detail.channels())
            <option value="${channel.name()}" selected="${channel.name().equals(detail.channel())}">${channel.name()}@if(channel.isDefault()) (default)@endif</option>
          @endfor
        </select>
      </label>
      <label class="field">
        <span>Version</span>
        <select id="version" name="version" hx-get="${view.form().href()}" hx-include="closest form" hx-target="#installation" hx-select="#installation > *">
          <option value="">Newest compatible</option>
          @for(var release : detail.chosenChannel().releases())
            <option value="${release.version()}" selected="${release.version().equals(choices.version())}">${release.version()}</option>
          @endfor
        </select>
        <small>${choices.version().isEmpty() ? "It follows the channel." : "It stays at this version until you change the pin."}</small>
      </label>
      <div id="placement" class="stack">
        <label class="field">
          <span>Namespace</span>
          <input id="namespace" name="namespace" value="${choices.namespace()}" list="namespaces" autocomplete="off">
          <small>Where the operator runs. It is created if it does not exist.</small>
        </label>
        @template.parts.suggestions(id = "namespaces", values = view.namespaces())
        <fieldset>
          <legend>Install mode</legend>
          @template.parts.choice(name = "mode", value = "Default", checked = choices.mode().isEmpty(), label = "Default", hint = "As the namespace's OperatorGroup says. Without one, all namespaces if the operator supports that.")
          @for(var mode : InstallForm.MODES.stream().filter(detail.installModes()::contains).toList())
            @template.parts.choice(name = "mode", value = mode.name(), checked = choices.mode().orElse(null) == mode, label = DisplayTextFormatter.spaced(mode.name()), hint = InstallForm.explain(mode))
          @endfor
          @if(detail.installModes().isEmpty())<p class="quiet">This release declares none, so it needs “Convert removed APIs”.</p>@endif
        </fieldset>
        @if(!detail.installModes().isEmpty())
          <label class="field for-targets">
            <span>Target namespaces</span>
            <input id="targets" name="targets" value="${choices.targets()}" list="namespaces" autocomplete="off">
          </label>
        @endif
        @template.task.settings(choices.settings())
      </div>
    </form>
    @template.parts.pendingReview()
  </div>
`)
