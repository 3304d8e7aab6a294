rule_files: [../../docs/alerts.yml]
tests:
  - name: Only an open queue that admits nobody is stalled, and only one near its limit is nearly full
    interval: 1m
    input_series:
      - { series: 'fairline_queue_tickets{queue="stuck",state="waiting"}', values: 85x20 }
      - { series: 'fairline_queue_tickets{queue="stuck",state="away"}', values: 10x20 }
      - { series: 'fairline_queue_max_waiting{queue="stuck"}', values: 100x20 }
      - { series: 'fairline_queue_admitted_total{queue="stuck"}', values: 7x20 }
      - { series: 'fairline_queue_info{queue="stuck",status="open",admission="automatic"}', values: 1x20 }
      - { series: 'fairline_queue_tickets{queue="moving",state="waiting"}', values: 85x20 }
      - { series: 'fairline_queue_max_waiting{queue="moving"}', values: 100x20 }
      - { series: 'fairline_queue_admitted_total{queue="moving"}', values: 0+1x20 }
      - { series: 'fairline_queue_info{queue="moving",status="open",admission="automatic"}', values: 1x20 }
      - { series: 'fairline_queue_tickets{queue="early",state="waiting"}', values: 85x20 }
      - { series: 'fairline_queue_admitted_total{queue="early"}', values: 0x20 }
      - { series: 'fairline_queue_info{queue="early",status="open",admission="automatic"}', values: 1x20 }
      - { series: 'fairline_queue_opens_in_seconds{queue="early"}', values: 3600-60x20 }
    promql_expr_test:
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - { labels: '{alertname="FairlineQueueStalled",queue="stuck"}', value: 1 }
          - { labels: '{alertname="FairlineQueueNearlyFull",queue="stuck"}', value: 1 }
