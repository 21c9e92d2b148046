# Prometheus rules. Every replica reports the same object series, so each rule takes one value across them.
groups:
  - name: jolm-operators
    rules:
      - alert: JolmOperatorNotReady
        # Without the reason, which may change while the operator stays down.
        expr: max by (namespace, name) (jolm_subscription_ready{reason!~"RequiresApproval|ScaledToZero"}) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: An operator is not ready.
          description: 'Run: jolm why {{ $labels.name }} -n {{ $labels.namespace }}'
      - alert: JolmSelfHealingBlocked
        expr: max by (namespace, name) (jolm_subscription_self_healing_blocked) == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Some of an operator's objects cannot be restored.
          description: 'Run: jolm why {{ $labels.name }} -n {{ $labels.namespace }}'
      - alert: JolmUpgradeRolledBack
        expr: max by (namespace, name) (jolm_subscription_rolled_back{reason="UpgradeFailed"}) == 1
        labels: {severity: warning}
        annotations:
          summary: An upgrade failed and was rolled back.
          description: 'Run: jolm why {{ $labels.name }} -n {{ $labels.namespace }}'
      - alert: JolmApprovalPending
        expr: max by (namespace, name) (jolm_subscription_approval_pending) == 1
        for: 24h
        labels: {severity: info}
        annotations:
          summary: An install or upgrade has awaited approval for a day.
          description: 'Run: jolm approve {{ $labels.name }} -n {{ $labels.namespace }}'
      - alert: JolmOperatorDeprecated
        expr: max by (namespace, name) (jolm_subscription_deprecated) == 1
        for: 1h
        labels: {severity: info}
        annotations:
          summary: An operator's package, channel or release is deprecated.
          description: 'Read the condition Deprecated of Subscription {{ $labels.namespace }}/{{ $labels.name }}.'
      - alert: JolmCatalogNotReady
        expr: max by (namespace, name) (catalogsource_ready) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A catalog cannot be read.
          description: 'Read status.message of CatalogSource {{ $labels.namespace }}/{{ $labels.name }}.'
      - alert: JolmCatalogStale
        expr: max by (namespace, name) (jolm_catalogsource_stale) == 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: A catalog gets no updates.
          description: 'Read status.message of CatalogSource {{ $labels.namespace }}/{{ $labels.name }}.'
      - alert: JolmCertificateExpiring
        # jolm renews a certificate 30 days before it expires.
        expr: min by (namespace, name) (jolm_certificate_expiration_timestamp_seconds) - time() < 14 * 86400
        for: 1h
        labels: {severity: critical}
        annotations:
          summary: A serving certificate expires within 14 days and has not been renewed.
          description: 'It is in Secret {{ $labels.namespace }}/{{ $labels.name }}. Run: jolm why -n {{ $labels.namespace }}'
  - name: jolm-manager
    rules:
      - alert: JolmNoLeader
        expr: absent(jolm_leader == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica of jolm is the leader, or none can be scraped.
          description: Operators keep running, but are not installed, upgraded or repaired. Check jolm's pods and their /readyz.
      - alert: JolmWorkQueueBacklog
        expr: max by (reconciler) (jolm_workqueue_depth) > 10
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: A work queue has had a backlog for 30 minutes.
          description: 'The queue is {{ $labels.reconciler }}. Look for the condition ReconcileDelayed on Subscriptions and CatalogSources.'
      - alert: JolmReconcileFailing
        expr: max by (reconciler) (jolm_workqueue_failing) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Reconciles have been failing for 30 minutes.
          description: "Search jolm's log for the reconciler {{ $labels.reconciler }}."
      - alert: JolmObjectContested
        expr: max by (namespace, name, kind) (jolm_contested_object) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Another client keeps undoing jolm's writes.
          description: 'Read the event WriteContested of {{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }}.'
      - alert: JolmMemoryBudgetNearlyFull
        expr: max(jolm_memory_budget_used_bytes{pool="content"} / jolm_memory_budget_bytes{pool="content"}) > 0.9
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Catalogs fill more than 90% of jolm's memory budget.
          description: New or larger catalogs may be refused. Raise jolm's memory limit, or remove catalogs.
