@import dev.jolm.api.v0.Subscription
@import dev.jolm.console.page.ConsoleLink
@param Subscription view
!{var link = ConsoleLink.toOperator(view.key());}
<div class="empty">
  <h2 data-announce>${view.spec().name()} already has a Subscription in namespace ${view.namespace()}</h2>
  <p>This form does not change it. Choose another namespace, or go to:</p>
  <p class="row">
    <a class="button" href="${link.href()}">Its status</a>
    <a id="pin" class="button" href="${link.then("pin").href()}">Its version</a>
    <a class="button" href="${link.then("upgrade").href()}">Its channel</a>
    <a id="settings" class="button" href="${link.then("settings").href()}">Its approval and safeguards</a>
  </p>
</div>
