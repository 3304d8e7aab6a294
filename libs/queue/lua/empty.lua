#!lua flags=allow-oom
-- One bounded step of admitting, or removing, everyone who had joined when the operation began.
-- Args: action ('admit' or 'remove'); note?; operation. Result: count so far; done; waiting.
--#include lib/transitions
--#include lib/operation

local STEP = 500

-- Moves up to `budget` tickets of one lane and returns how many entries it used.
local function emptyLane(queue, index, memory, args, budget)
  local keys = redis.call('ZRANGE', index, '-inf', scoreOfKey(memory.lastKey), 'BYSCORE', 'LIMIT', 0, budget)
  for _, ticket in ipairs(loadIndexed(queue, index, keys)) do
    if args.action == 'admit' then admit(queue, ticket, args.note) else moveTo(queue, ticket, 'removed', args.note) end
    ticket.atFront, memory.count = true, memory.count + 1
  end
  return #keys
end

return changeQueue(function(queue, args)
  local memory, reused = recallOperation(queue, args.operation)
  if reused then return KEY_REUSED end
  memory = memory or { lastKey = queue.tally.lastKey, count = 0 }
  if not memory.done then
    local budget = STEP
    for _, lane in ipairs(queue.rules.lanes) do
      if budget > 0 then budget = budget - emptyLane(queue, queue.laneKeys[lane], memory, args, budget) end
    end
    memory.done = budget > 0
    flush(queue)
    rememberOperation(queue, args.operation, memory)
  end
  return { count = memory.count, done = memory.done, waiting = lineOf(queue).waiting }
end)
