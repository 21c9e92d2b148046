@import dev.jolm.console.page.ConsoleLink
@import gg.jte.Content
@param ConsoleLink page
@param Content body
<div id="live" class="stack" data-events="${page.then("events").href()}" hx-get="${page.href()}" hx-trigger="refresh" hx-select="#live > *" hx-sync="this:queue last">
  ${body}
</div>
