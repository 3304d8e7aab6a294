# Example rules for the metrics in metrics.md. Every replica reports the same queue values, so rules take their max.
groups:
  - name: fairline
    rules:
      - alert: FairlineDown
        expr: up{job="fairline"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} does not answer scrapes.'

      - alert: FairlineRedisDown
        expr: fairline_redis_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} cannot reach Redis, so nobody joins or is admitted through it.'

      - alert: FairlineRedisFull
        expr: increase(fairline_redis_errors_total{reason="OOM"}[5m]) > 0
        labels: { severity: critical }
        annotations:
          summary: Redis has reached maxmemory and refuses joins.

      - alert: FairlineFailingRequests
        expr: sum by (instance) (rate(fairline_request_errors_total{code=~"unavailable|internal"}[5m])) > 1
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} answers more than one request a second with 500 or 503.'

      - alert: FairlineOverloaded
        expr: histogram_quantile(0.9, rate(fairline_event_loop_lag_seconds_bucket[2m])) > 0.1
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} is short of CPU. Add replicas.'

      - alert: FairlineQueueStalled
        expr: |
          max by (queue) (fairline_queue_tickets{state="waiting"}) > 0
          and on (queue) max by (queue) (increase(fairline_queue_admitted_total[5m])) == 0
          and on (queue) fairline_queue_info{status="open", admission="automatic"}
          unless on (queue) fairline_queue_opens_in_seconds
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: 'People wait in {{ $labels.queue }}, and nobody has been admitted for 10 minutes.'

      - alert: FairlineQueueNearlyFull
        expr: |
          max by (queue) (sum without (state) (fairline_queue_tickets{state=~"waiting|away"}) / fairline_queue_max_waiting) > 0.9
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.queue }} is above 90% of maxWaiting.'
