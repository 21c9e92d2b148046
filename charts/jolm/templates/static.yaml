{{ include "jolm.manifest" (list . "access") }}
---
{{ include "jolm.manifest" (list . "package-api") }}
