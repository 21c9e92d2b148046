@import dev.jolm.console.installed.OperatorPage
@import dev.jolm.console.page.PageHeaderInfo
@import dev.jolm.console.page.ConsoleLink
@import dev.jolm.console.page.StatusColor
@import dev.jolm.console.page.DisplayTextFormatter
@import dev.jolm.api.ObjectKey
@param PageHeaderInfo frame
@param OperatorPage.Overview view
!{var state = view.heading().state();}
@template.installed.operator(frame = frame, heading = view.heading(), tab = "overview", page = view.heading().link(), content = @`
  <div class="columns">
    <div class="stack">
      @if(view.heading().why().isPresent())
        <section class="card">
          <h2>From Subscription to pod</h2>
          <ol class="steps">
            @for(var step : view.heading().why().get().chain())
              <li class="${StatusColor.of(step.state().name())}">
                <div><p>${step.kind()} <code class="quiet">${step.name()}</code></p><p class="small quiet clamp">${step.detail()}</p></div>
                <span>${step.state()}</span>
              </li>
            @endfor
          </ol>
          @for(var remark : view.heading().remarks())<p class="small quiet">${remark}</p>@endfor
        </section>
      @endif
      <section id="timeline" class="card">
        <h2>Timeline</h2>
        @if(view.timeline().isEmpty())<p class="quiet">No events are visible to you yet.</p>@endif
        <ol class="steps">
          @for(var moment : view.timeline())
            <li class="${StatusColor.of(moment.what())}">
              <div><p>${DisplayTextFormatter.spaced(moment.what())} <code class="quiet">${moment.subject()}</code></p><p class="small quiet clamp">${moment.message()}</p></div>
              @template.parts.time(time = moment.time(), exact = true)
            </li>
          @endfor
        </ol>
      </section>
    </div>
    <aside class="card" aria-label="Facts">
      <dl class="facts">
        @if(!state.catalog().isEmpty())
          <div><dt>Package</dt><dd><a id="package" href="${ConsoleLink.toPackage(new ObjectKey(state.namespace(), state.packageName()), state.catalog()).href()}">${state.packageName()}</a></dd></div>
        @endif
        @template.parts.fact("Release", state.csv())
        @template.parts.fact("Catalog", state.catalog())
        @template.parts.fact("Channel", state.channel())
        @template.parts.fact("Approval", state.approval())
        @template.parts.fact("Pinned to", state.pin())
        @template.parts.fact("Serves", DisplayTextFormatter.targets(state.targets()))
        @template.parts.fact("Installed as", state.dependency() ? "A dependency of another operator" : "")
        <div><dt>Since</dt><dd>@template.parts.time(state.created())</dd></div>
      </dl>
    </aside>
  </div>
`)
