#!lua flags=no-writes
-- A queue's counts: live ones from the sizes of its indexes, ends from its counters.
-- Result: joined; counts by state.
--#include lib/queue
--#include lib/line
--#include lib/record

return withQueue(function(queue)
  local counts = { waiting = lineOf(queue).waiting }
  for _, state in ipairs({ 'admitted', 'away' }) do counts[state] = redis.call('ZCARD', queue.keys[state]) end
  for _, state in ipairs(END_STATES) do counts[state] = queue.tally[state] end
  return { joined = queue.tally.joined, counts = counts }
end)
