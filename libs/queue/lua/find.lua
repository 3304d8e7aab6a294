#!lua flags=no-writes
-- Finds tickets by what a person can say of them.
-- Args: visitor?; alias?, an index; numbers? [{day?, sequence}], where no day means any of the last month.
-- Result: rows.
--#include lib/queue
--#include lib/describe
--#include lib/number-index

local DAYS_BACK = 31

return withQueue(function(queue, args)
  local keys = {}
  keys[1] = args.visitor and redis.call('HGET', queue.keys.visitors, args.visitor)
    or args.alias and redis.call('HGET', queue.keys.aliases, args.alias) or nil
  for _, number in ipairs(args.numbers or {}) do
    for day = number.day or queue.tally.day, number.day or math.max(0, queue.tally.day - DAYS_BACK), -1 do
      keys[#keys + 1] = select(2, runOf(queue, day, number.sequence))
    end
  end
  return { rows = describeKeys(queue, keys) }
end)
