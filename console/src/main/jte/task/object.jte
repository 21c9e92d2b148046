@import dev.jolm.console.page.StatusColor
@import dev.jolm.console.task.ChangeReviewPage
@import dev.jolm.engine.preview.ObjectChangePreview
@import java.util.List
@param ObjectChangePreview.Action action
@param String kind
@param String name
@param List<String> remarks
@param String diff
!{var tone = action == ObjectChangePreview.Action.Create ? StatusColor.good : action == ObjectChangePreview.Action.Update ? StatusColor.busy : StatusColor.bad;}
<li class="stack tight">
  <p><span class="badge ${tone}">${action}</span> ${kind} <code class="quiet">${name}</code></p>
  @for(var remark : remarks)@if(!remark.isEmpty())<p class="small quiet">${remark}</p>@endif@endfor
  @if(!diff.isEmpty())
    <details open="${kind.equals("Deployment")}">
      <summary class="small">Diff</summary>
      <pre class="diff" tabindex="0">@for(var line : ChangeReviewPage.lines(diff))<span class="${line.tone()}">${line.text()}</span>@endfor</pre>
    </details>
  @endif
</li>
