@import dev.jolm.client.troubleshoot.TroubleshootingReport
@import dev.jolm.console.page.ConsoleLink
@import dev.jolm.console.page.StatusColor
@import dev.jolm.console.page.DisplayTextFormatter
@import dev.jolm.api.ObjectKey
@import dev.jolm.api.yaml.YamlWriter
@param TroubleshootingReport why
@param StatusColor tone
@param boolean named = false
!{var cause = why.cause();}
!{var name = new ObjectKey(why.namespace(), why.name());}
@if(cause != null)
  <section class="notice cause ${tone}">
    <h2>@if(named)<a class="toned" href="${ConsoleLink.toOperator(name).href()}">${why.name()}</a> in ${why.namespace()}: @endif${cause.reason()}</h2>
    <p class="sentence">${DisplayTextFormatter.sentence(cause.message())}</p>
    @if(!cause.evidence().isEmpty())<pre tabindex="0">${String.join("\n", cause.evidence())}</pre>@endif
    @if(!cause.remedy().isEmpty())<p class="sentence"><strong>What to do:</strong> ${cause.remedy()}</p>@endif
    @if(!cause.manifests().isEmpty())
      <details id="fix-${name.toString()}">
        <summary>If you trust the operator with these permissions, apply this with kubectl</summary>
        <pre tabindex="0">@for(var manifest : cause.manifests())${"---\n" + YamlWriter.write(manifest)}@endfor</pre>
      </details>
    @endif
  </section>
@endif
