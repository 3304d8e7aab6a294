#!lua flags=no-writes
-- The tickets called last, and then the first in line. Args: count, of the latter. Result: rows; waiting.
--#include lib/queue
--#include lib/describe

return withQueue(function(queue, args)
  local keys, wanted = redis.call('LRANGE', queue.keys.called, 0, -1), queue.beforeOpening and 0 or args.count
  for _, lane in ipairs(queue.rules.lanes) do
    for _, key in ipairs(wanted > 0 and redis.call('ZRANGE', queue.laneKeys[lane], 0, wanted - 1) or {}) do
      keys[#keys + 1], wanted = key, wanted - 1
    end
  end
  return { rows = describeKeys(queue, keys), waiting = lineOf(queue).waiting }
end)
