# For "promtool test rules". Each alert is silent at the first time, and fires once at the second.
rule_files: [../../../../../charts/jolm/monitoring/alerts.yaml]
tests:
  - name: A changing reason, on two replicas, is one alert; approval and scaling to zero are none
    interval: 1m
    input_series:
      - {series: 'jolm_subscription_ready{namespace="a",name="x",reason="Installing",pod="1"}', values: 0x5 stale}
      - {series: 'jolm_subscription_ready{namespace="a",name="x",reason="CrashLoop",pod="1"}', values: _x6 0x20}
      - {series: 'jolm_subscription_ready{namespace="a",name="x",reason="CrashLoop",pod="2"}', values: _x6 0x20}
      - {series: 'jolm_subscription_ready{namespace="a",name="y",reason="RequiresApproval"}', values: 0x30}
      - {series: 'jolm_subscription_ready{namespace="b",name="x",reason="ScaledToZero"}', values: 0x30}
      - {series: 'jolm_subscription_ready{namespace="c",name="x",reason="Succeeded"}', values: 1x30}
    promql_expr_test:
      - {eval_time: 14m, expr: 'ALERTS{alertname="JolmOperatorNotReady",alertstate="firing"}'}
      - eval_time: 16m
        expr: 'sum without (alertname, alertstate, severity) (ALERTS{alertname="JolmOperatorNotReady",alertstate="firing"})'
        exp_samples: [{labels: '{namespace="a",name="x"}', value: 1}]
  - name: Blocked self-healing
    interval: 1m
    input_series:
      - {series: 'jolm_subscription_self_healing_blocked{namespace="a",name="x",reason="BundleUnavailable"}', values: 1x40}
    promql_expr_test:
      - {eval_time: 29m, expr: 'ALERTS{alertname="JolmSelfHealingBlocked",alertstate="firing"}'}
      - eval_time: 31m
        expr: 'sum without (alertname, alertstate, severity) (ALERTS{alertname="JolmSelfHealingBlocked",alertstate="firing"})'
        exp_samples: [{labels: '{namespace="a",name="x"}', value: 1}]
  - name: Only a rollback that nobody asked for
    interval: 1m
    input_series:
      - {series: 'jolm_subscription_rolled_back{namespace="a",name="x",reason="UpgradeFailed"}', values: _x5 1x5}
      - {series: 'jolm_subscription_rolled_back{namespace="a",name="y",reason="Requested"}', values: 1x10}
    promql_expr_test:
      - {eval_time: 3m, expr: 'ALERTS{alertname="JolmUpgradeRolledBack",alertstate="firing"}'}
      - eval_time: 7m
        expr: 'sum without (alertname, alertstate, severity) (ALERTS{alertname="JolmUpgradeRolledBack",alertstate="firing"})'
        exp_samples: [{labels: '{namespace="a",name="x"}', value: 1}]
  - name: A newer InstallPlan does not restart the day
    interval: 1m
    input_series:
      - {series: 'jolm_subscription_approval_pending{namespace="a",name="x",csv="x.v1"}', values: 1x600}
      - {series: 'jolm_subscription_approval_pending{namespace="a",name="x",csv="x.v2"}', values: _x601 1x900}
    promql_expr_test:
      - {eval_time: 23h, expr: 'ALERTS{alertname="JolmApprovalPending",alertstate="firing"}'}
      - eval_time: 25h
        expr: 'sum without (alertname, alertstate, severity) (ALERTS{alertname="JolmApprovalPending",alertstate="firing"})'
        exp_samples: [{labels: '{namespace="a",name="x"}', value: 1}]
  - name: Two deprecations are one alert
    interval: 1m
    input_series:
      - {series: 'jolm_subscription_deprecated{namespace="a",name="x",scope="channel"}', values: 1x70}
      - {series: 'jolm_subscription_deprecated{namespace="a",name="x",scope="bundle"}', values: 1x70}
    promql_expr_test:
      - {eval_time: 59m, expr: 'ALERTS{alertname="JolmOperatorDeprecated",alertstate="firing"}'}
      - eval_time: 61m
        expr: 'sum without (alertname, alertstate, severity) (ALERTS{alertname="JolmOperatorDeprecated",alertstate="firing"})'
        exp_samples: [{labels: '{namespace="a",name="x"}', value: 1}]
  - name: A catalog that stays unreadable
    interval: 1m
    input_series:
      - {series: 'catalogsource_ready{namespace="a",name="x"}', values: 0x20}
      - {series: 'catalogsource_ready{namespace="a",name="y"}', values: 0x10 1x10}
    promql_expr_test:
      - {eval_time: 14m, expr: 'ALERTS{alertname="JolmCatalogNotReady",alertstate="firing"}'}
      - eval_time: 16m
        expr: 'sum without (alertname, alertstate, severity) (ALERTS{alertname="JolmCatalogNotReady",alertstate="firing"})'
        exp_samples: [{labels: '{namespace="a",name="x"}', value: 1}]
  - name: A catalog whose updates are rejected, and one whose registry is down for a while
    interval: 1m
    input_series:
      - {series: 'jolm_catalogsource_stale{namespace="a",name="x",reason="SignatureRejected"}', values: 1x70}
      - {series: 'jolm_catalogsource_stale{namespace="a",name="y",reason="RegistryServerError"}', values: 1x30}
    promql_expr_test:
      - {eval_time: 59m, expr: 'ALERTS{alertname="JolmCatalogStale",alertstate="firing"}'}
      - eval_time: 61m
        expr: 'sum without (alertname, alertstate, severity) (ALERTS{alertname="JolmCatalogStale",alertstate="firing"})'
        exp_samples: [{labels: '{namespace="a",name="x"}', value: 1}]
  - name: A certificate with 13 days left, and one with 29
    interval: 1m
    input_series:
      - {series: 'jolm_certificate_expiration_timestamp_seconds{namespace="a",name="x"}', values: 1123200x70}
      - {series: 'jolm_certificate_expiration_timestamp_seconds{namespace="a",name="y"}', values: 2505600x70}
    promql_expr_test:
      - {eval_time: 59m, expr: 'ALERTS{alertname="JolmCertificateExpiring",alertstate="firing"}'}
      - eval_time: 61m
        expr: 'sum without (alertname, alertstate, severity) (ALERTS{alertname="JolmCertificateExpiring",alertstate="firing"})'
        exp_samples: [{labels: '{namespace="a",name="x"}', value: 1}]
  - name: The leader vanishes and the standby does not take over
    interval: 1m
    input_series:
      - {series: 'jolm_leader{pod="1"}', values: 1x10 stale}
      - {series: 'jolm_leader{pod="2"}', values: 0x30}
    promql_expr_test:
      - {eval_time: 14m, expr: 'ALERTS{alertname="JolmNoLeader",alertstate="firing"}'}
      - eval_time: 17m
        expr: 'sum without (alertname, alertstate, severity) (ALERTS{alertname="JolmNoLeader",alertstate="firing"})'
        exp_samples: [{labels: '{}', value: 1}]
  - name: A lasting backlog, and a burst
    interval: 1m
    input_series:
      - {series: 'jolm_workqueue_depth{reconciler="csv"}', values: 11x40}
      - {series: 'jolm_workqueue_depth{reconciler="copy"}', values: 500x20 0x20}
    promql_expr_test:
      - {eval_time: 29m, expr: 'ALERTS{alertname="JolmWorkQueueBacklog",alertstate="firing"}'}
      - eval_time: 31m
        expr: 'sum without (alertname, alertstate, severity) (ALERTS{alertname="JolmWorkQueueBacklog",alertstate="firing"})'
        exp_samples: [{labels: '{reconciler="csv"}', value: 1}]
  - name: Reconciles that keep failing
    interval: 1m
    input_series:
      - {series: 'jolm_workqueue_failing{reconciler="csv"}', values: 1x40}
      - {series: 'jolm_workqueue_failing{reconciler="copy"}', values: 0x40}
    promql_expr_test:
      - {eval_time: 29m, expr: 'ALERTS{alertname="JolmReconcileFailing",alertstate="firing"}'}
      - eval_time: 31m
        expr: 'sum without (alertname, alertstate, severity) (ALERTS{alertname="JolmReconcileFailing",alertstate="firing"})'
        exp_samples: [{labels: '{reconciler="csv"}', value: 1}]
  - name: A contested object
    interval: 1m
    input_series:
      - {series: 'jolm_contested_object{namespace="a",name="x",kind="Service",cause="Changed"}', values: 1x20}
    promql_expr_test:
      - {eval_time: 14m, expr: 'ALERTS{alertname="JolmObjectContested",alertstate="firing"}'}
      - eval_time: 16m
        expr: 'sum without (alertname, alertstate, severity) (ALERTS{alertname="JolmObjectContested",alertstate="firing"})'
        exp_samples: [{labels: '{namespace="a",name="x",kind="Service"}', value: 1}]
  - name: Only the budget for content
    interval: 1m
    input_series:
      - {series: 'jolm_memory_budget_bytes{pool="content"}', values: 100x60}
      - {series: 'jolm_memory_budget_used_bytes{pool="content"}', values: 50x10 95x50}
      - {series: 'jolm_memory_budget_bytes{pool="parsing"}', values: 100x60}
      - {series: 'jolm_memory_budget_used_bytes{pool="parsing"}', values: 100x60}
    promql_expr_test:
      - {eval_time: 35m, expr: 'ALERTS{alertname="JolmMemoryBudgetNearlyFull",alertstate="firing"}'}
      - eval_time: 45m
        expr: 'sum without (alertname, alertstate, severity) (ALERTS{alertname="JolmMemoryBudgetNearlyFull",alertstate="firing"})'
        exp_samples: [{labels: '{}', value: 1}]
