@import dev.jolm.api.ObjectKey
@import dev.jolm.engine.preview.ChangePreview
@import java.util.List
@param ChangePreview preview
<section id="objects" class="card">
  <h2>Images and objects</h2>
  <ul class="list ruled">
    @for(var image : preview.images().added())<li><span class="badge good">New image</span> <code>${image}</code></li>@endfor
    @for(var image : preview.images().removed())<li><span class="badge plain">Removed image</span> <code>${image}</code></li>@endfor
    @for(var crd : preview.crds())
      @template.task.object(action = crd.action(), kind = "CRD", name = crd.name(), remarks = crd.changes(), diff = crd.diff())
    @endfor
    @for(var object : preview.objects())
      @template.task.object(action = object.action(), kind = object.kind(), name = new ObjectKey(object.namespace(), object.name()).toString(), remarks = List.of(object.withheld()), diff = object.diff())
    @endfor
  </ul>
</section>
