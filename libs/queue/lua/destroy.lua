#!lua flags=allow-oom
-- Deletes a queue. Redis frees large keys in the background.
-- Args: force, to do so while tickets are live.
--#include lib/queue
--#include lib/line
--#include lib/feed

return withQueue(function(queue, args)
  local live = waitingOrAway(queue) + redis.call('ZCOUNT', queue.keys.admitted, '(' .. queue.now, 'inf')
  if live > 0 and not args.force then return { refusal = 'queue_not_empty' } end
  redis.call('UNLINK', unpack(KEYS, queue.firstKey, queue.lastKey))
  wakeWatchers(queue)
  return {}
end)
