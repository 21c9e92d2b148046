@import dev.jolm.console.page.PageHeaderInfo
@import dev.jolm.console.page.ConsoleLink
@import dev.jolm.console.page.StatusColor
@import dev.jolm.console.page.DisplayTextFormatter
@import dev.jolm.console.task.TaskProgressPage
@import dev.jolm.api.KubeTimeFormat
@param PageHeaderInfo frame
@param TaskProgressPage.View view
!{var task = view.task();}
@template.parts.layout(frame = frame, title = task.title(), section = ConsoleLink.INSTALLED, body = @`
  <div class="head slim">
    <div class="titles"><h1>${task.title()}</h1></div>
    <a id="onward" class="button" href="${task.subject().href()}">${task.subject().equals(ConsoleLink.INSTALLED) ? "View installed operators" : "Go to the operator"}</a>
  </div>
  <div class="slim">
    @template.parts.live(page = view.self(), body = @`
      @if(view.outcome().isEmpty())
        <div class="card"><p class="working">In progress. You can leave this page.</p><p class="small quiet clamp">${task.activity()}</p></div>
        @if(!task.obstacle().isEmpty())<p id="obstacle" class="notice warn sentence" data-announce>${task.obstacle()}</p>@endif
        @for(var why : task.troubles())@template.parts.cause(why = why, tone = StatusColor.bad, named = true)@endfor
      @else
        !{var outcome = view.outcome().get();}
        <section id="outcome" class="notice ${outcome.tone()}">
          <h2 data-announce>${outcome.headline()}</h2>
          @if(!outcome.why().isEmpty())
            <p>jolm keeps retrying, and recovers automatically once the cause is fixed.</p>
          @elseif(!outcome.message().isEmpty())
            <p class="sentence">${DisplayTextFormatter.sentence(outcome.message())}</p>
          @endif
        </section>
        @for(var why : outcome.why())@template.parts.cause(why = why, tone = outcome.tone(), named = true)@endfor
      @endif
      @if(!task.steps().isEmpty())
        <section class="card">
          <h2>Progress</h2>
          <ol class="steps">
            @for(var step : task.steps())
              <li class="${step.tone()}">
                <div><p>${step.text()}</p><p class="small quiet clamp">${step.detail()}</p></div>
                @template.parts.time(time = KubeTimeFormat.format(step.time()), exact = true)
              </li>
            @endfor
          </ol>
        </section>
      @endif
    `)
  </div>
`)
