#!lua flags=no-writes
-- The latest snapshots of a range, newest first, after one of the present.
-- Args: range; count. Result: stepMs; snapshots [[time, totals, waits]].
--#include lib/queue
--#include lib/snapshot

return withQueue(function(queue, args)
  local present = snapshotOf(queue, table.concat(totalsOf(queue), ','))
  local snapshots = { { queue.now, present[2], present[4] } }
  for i, entry in ipairs(redis.call('XREVRANGE', queue.keys[args.range], '+', '-', 'COUNT', args.count)) do
    snapshots[i + 1] = { tonumber(string.match(entry[1], '^%d+')), entry[2][2], entry[2][4] }
  end
  return { stepMs = RANGES[args.range].stepMs, snapshots = snapshots }
end)
