@import dev.jolm.console.page.NamespaceFilter
@import gg.jte.Content
@param String title
@param String lead
@param NamespaceFilter scope
@param Content action = null
<div class="head">
  <div class="titles"><h1>${title}</h1><p>${lead}</p></div>
  <form>
    <input name="namespace" type="search" value="${scope.namespace()}" list="namespaces" placeholder="All namespaces" aria-label="Namespace" size="16" autocomplete="off" data-submit>
    @template.parts.suggestions(id = "namespaces", values = scope.choices())
  </form>
  ${action}
</div>
