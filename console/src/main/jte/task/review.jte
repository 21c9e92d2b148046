@import dev.jolm.engine.preview.PreviewSummary
@import dev.jolm.console.page.StatusColor
@import dev.jolm.console.page.DisplayTextFormatter
@import dev.jolm.console.task.ChangeReviewPage
@param ChangeReviewPage.View view
!{var preview = view.change().preview();}
@if(preview.isRefused())
  <section class="notice bad">
    <h2 data-announce>This change is blocked</h2>
    @for(var problem : preview.problems())<p class="sentence"><strong>${problem.reason()}:</strong> ${problem.message()}</p>@endfor
  </section>
@elseif(view.change().changesNothing())
  <div class="empty"><h2 data-announce>Nothing would change</h2><p>${view.change().packageName()} is already in the requested state.</p></div>
@elseif(preview.plans().stream().anyMatch(plan -> !plan.removedFields().isEmpty()))
  <section class="notice bad">
    <h2 data-announce>It drops values that users have set</h2>
    @for(var plan : preview.plans())
      @if(!plan.removedFields().isEmpty())<p class="sentence">${plan.approvalReason()}</p>@endif
    @endfor
    @if(view.change().earlyStopReason().isPresent())<p>${DisplayTextFormatter.sentence(view.change().earlyStopReason().get())}.</p>@endif
  </section>
@elseif(!preview.changesNothing())
  <p class="notice good"><span><strong class="toned">Preflight passed.</strong> The manager found no blocking problems.</span></p>
@endif
@template.parts.notes(notes = view.lacks(), tone = StatusColor.warn, heading = "Missing permissions")
@template.parts.notes(notes = view.change().warning().stream().toList(), tone = StatusColor.warn)
@template.parts.notes(notes = preview.notes().stream().map(note -> note.message()).toList())
@if(!preview.changesNothing())
  <section id="summary" class="card">
    <h2>Summary</h2>
    <ul class="list ruled">
      @for(var line : PreviewSummary.of(preview))
        <li><p class="sentence">@if(line.danger())<span class="badge bad">${line.topic()}</span>@else<strong>${line.topic()}:</strong>@endif ${line.text()}</p></li>
      @endfor
    </ul>
  </section>
  <section class="card">
    <h2>Operators</h2>
    <ul class="list ruled">
      @for(var operator : preview.operators())
        <li class="row between">
          <span><strong>${operator.packageName()}</strong> @if(!operator.fromVersion().isEmpty())${operator.fromVersion()} → @endif${operator.version()}</span>
          <span class="row small quiet">${operator.channel()} in ${operator.catalog()} <span class="badge busy">${operator.dependency() ? "Dependency" : operator.action().name()}</span></span>
        </li>
        @if(operator.signature() != null)
          <li class="small quiet">${operator.signature().message()}</li>
        @endif
      @endfor
    </ul>
    @for(var plan : preview.plans())
      @if(plan.needsApproval())<p class="small">${DisplayTextFormatter.sentence(plan.describe())} needs approval: ${plan.approvalReason()}.</p>@endif
    @endfor
    <p class="small quiet">Fingerprint <code>${preview.fingerprint()}</code></p>
  </section>
  <section id="permissions" class="card">
    <h2>Permissions gained</h2>
    @template.task.permissions(preview.permissions().gained())
    @if(!preview.permissions().lost().isEmpty())
      <h2>Permissions lost</h2>
      @template.task.permissions(permissions = preview.permissions().lost(), gained = false)
    @endif
  </section>
  @template.task.objects(preview)
@elseif(preview.reconfigures())
  @template.task.objects(preview)
@endif
@if(!preview.isRefused() && !view.change().edits().isEmpty())
  <section class="card">
    <h2>Changes to apply</h2>
    <ul class="list ruled">@for(var edit : view.change().edits())<li>${DisplayTextFormatter.sentence(edit)}</li>@endfor</ul>
  </section>
@endif
@template.parts.notes(notes = view.cannotApprove().stream().toList(), tone = StatusColor.warn, heading = "Someone else must approve it")
@if(!view.approvals().isEmpty())
  <section id="approvals" class="card">
    <h2>InstallPlans to approve</h2>
    <ul class="list ruled">@for(var approval : view.approvals())<li>${DisplayTextFormatter.sentence(approval)}</li>@endfor</ul>
  </section>
@endif
@if(view.hasYaml())
  <details id="yaml" class="card"><summary>As YAML, to commit instead</summary><pre tabindex="0">${view.change().manifestsYaml()}</pre></details>
@endif
@if(view.confirm().isPresent())
  @template.parts.confirm(link = view.confirm().get(), verb = view.button(), summary = view.summary())
@endif
