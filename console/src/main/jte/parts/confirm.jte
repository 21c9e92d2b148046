@import dev.jolm.console.page.ConsoleLink
@param ConsoleLink link
@param String verb
@param String summary
@param boolean destroys = false
<div class="card confirm">
  <div id="result"></div>
  <div class="row between">
    <p data-announce>${summary}</p>
    <button id="confirm" type="button" class="${destroys ? "destroy" : "primary"}" hx-post="${link.href()}" hx-target="#result" hx-disabled-elt="this">${verb}</button>
  </div>
</div>
