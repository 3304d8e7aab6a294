#!lua flags=allow-oom
-- Replaces the settings that the caller read with new ones.
-- Args: revision, the new one; config; rules.
--#include lib/queue
--#include lib/feed

return withQueue(function(queue, args)
  -- The time zone may have changed, so the next join asks when the day ends.
  queue.tally.dayEndsAt = 0
  redis.call('HSET', queue.keys.meta,
    'revision', args.revision, 'config', args.config, 'rules', args.rules, 'tally', cjson.encode(queue.tally))
  wakeWatchers(queue)
  return { wake = true }
end)
