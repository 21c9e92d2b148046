@import dev.jolm.client.installed.InstalledOperatorStatus
@import dev.jolm.engine.health.OperatorHealthStatus
@import dev.jolm.console.page.IconRequestHandler
@import dev.jolm.console.page.ConsoleLink
@import dev.jolm.console.page.DisplayTextFormatter
@param InstalledOperatorStatus operator
!{var link = ConsoleLink.toOperator(operator);}
!{var id = operator.namespace() + "/" + operator.name();}
<tr>
  <td>
    <div class="named">
      @template.parts.icon(name = operator.displayName(), source = IconRequestHandler.of(operator))
      <div>
        <a id="${id}" href="${link.href()}">${operator.displayName()}</a>
        <p class="small quiet">${operator.packageName()}@if(operator.dependency()), a dependency@endif</p>
      </div>
    </div>
  </td>
  <td data-label="Namespace">${operator.namespace()}</td>
  <td data-label="Version">${operator.version().isEmpty() ? "None yet" : operator.version()}@if(!operator.upgradingTo().isEmpty())<p class="small quiet">${operator.upgradingTo()} has not started</p>@endif</td>
  <td class="health">
    @template.parts.state(operator.health().name())
    @if(operator.health() != OperatorHealthStatus.Healthy)<p class="small quiet clamp">${DisplayTextFormatter.sentence(operator.message())}</p>@endif
  </td>
  <td data-label="Upgrades">
    @if(operator.waiting() != null)
      <a id="${id}/approve" href="${link.then("approve").href()}">Review ${operator.waiting().version()}</a>
    @elseif(!operator.pin().isEmpty())
      Pinned to ${operator.pin()}
      @if(!operator.newer().isEmpty())<p class="small quiet">${operator.newer()} is available</p>@endif
    @else
      <span class="quiet">${operator.subscription().isEmpty() ? "No Subscription" : operator.approval()}</span>
    @endif
  </td>
</tr>
