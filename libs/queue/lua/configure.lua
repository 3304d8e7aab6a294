#!lua flags=allow-oom
-- Replaces the settings that the caller read with new ones.
-- Args: revision, the new one; config; rules.
--#include lib/queue
--#include lib/feed

return withQueue(function(queue, args)
  redis.call('HSET', queue.keys.meta, 'revision', args.revision, 'config', args.config, 'rules', args.rules)
  wakeWatchers(queue)
  return { wake = true }
end)
