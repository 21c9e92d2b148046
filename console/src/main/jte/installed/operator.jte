@import dev.jolm.console.page.IconRequestHandler
@import dev.jolm.console.installed.OperatorPageHeader
@import dev.jolm.console.page.PageHeaderInfo
@import dev.jolm.console.page.ConsoleLink
@import dev.jolm.console.page.StatusColor
@import dev.jolm.console.page.DisplayTextFormatter
@import gg.jte.Content
@import java.util.List
@param PageHeaderInfo frame
@param OperatorPageHeader heading
@param String tab
@param ConsoleLink page
@param Content content
!{var state = heading.state();}
!{var link = heading.link();}
@template.parts.layout(frame = frame, title = state.displayName(), section = ConsoleLink.INSTALLED, body = @`
  <a class="crumb" href="${ConsoleLink.INSTALLED.href()}">Installed</a>
  @template.parts.live(page = page, body = @`
    <div class="head">
      @template.parts.icon(name = state.displayName(), source = IconRequestHandler.of(state))
      <div class="titles">
        <h1>${state.displayName()}</h1>
        <p><span id="health" data-announce>@template.parts.state(state.health().name())</span> ${state.version()} in namespace ${state.namespace()}@if(!state.upgradingTo().isEmpty()); ${state.upgradingTo()} has not started@endif</p>
      </div>
      <div class="row">
        @if(heading.noEdit().isEmpty())
          <a id="upgrade" class="button" href="${link.then("upgrade").href()}">Upgrade…</a>
          <a id="pin" class="button" href="${link.then("pin").href()}">Pin…</a>
          <a id="settings" class="button" href="${link.then("settings").href()}">Settings…</a>
          @if(!state.csv().isEmpty())<a id="rollback" class="button" href="${link.then("rollback").href()}">Roll back…</a>@endif
        @endif
        @if(heading.noRemoval().isEmpty())<a id="uninstall" class="button bad" href="${link.then("uninstall").href()}">Uninstall…</a>@endif
      </div>
    </div>
    @if(heading.trouble().isPresent())@template.parts.cause(why = heading.trouble().get(), tone = StatusColor.of(state.health().name()))@endif
    @if(state.waiting() != null)
      <section class="notice warn">
        <div class="row between">
          <div>
            <h2>${state.waiting().version().isEmpty() ? state.waiting().release() : "Version " + state.waiting().version()} is waiting for approval</h2>
            <p class="sentence">${state.waiting().newPermissions().isEmpty() ? "See what it changes before you decide." : "It adds permissions: " + state.waiting().newPermissions()}</p>
            @if(!state.waiting().removedValues().isEmpty())<p class="sentence">${state.waiting().removedValues()}</p>@endif
            <p>${heading.noApproval().orElse("")}</p>
          </div>
          <a id="approve" class="button primary" href="${link.then("approve").href()}">Review…</a>
        </div>
      </section>
    @elseif(!state.heldBack().isEmpty())
      @template.parts.notes(notes = List.of(state.heldBack()), tone = StatusColor.busy)
    @endif
    @if(!state.repairBlocked().isEmpty())@template.parts.notes(notes = List.of(state.repairBlocked()), tone = StatusColor.warn, heading = "It cannot be repaired")@endif
    @if(!state.deprecation().isEmpty())@template.parts.notes(notes = List.of(state.deprecation()), tone = StatusColor.warn, heading = "Deprecated")@endif
    @if(!heading.limits().isEmpty())
      <details id="limits" class="notice">
        <summary>${heading.noEdit().isPresent() ? "You cannot upgrade, pin or roll back this operator" : "Some actions need permissions that you do not have"}</summary>
        @for(var limit : heading.limits())<p>${DisplayTextFormatter.sentence(limit)}</p>@endfor
      </details>
    @endif
    <nav class="tabs" aria-label="Operator">
      @template.parts.tab(link = link, label = "Overview", current = tab.equals("overview"))
      @template.parts.tab(link = link.then("instances"), label = "Instances", current = tab.equals("instances"))
      @template.parts.tab(link = link.then("components"), label = "Components", current = tab.equals("components"))
    </nav>
    ${content}
  `)
`)
