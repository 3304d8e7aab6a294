#!lua flags=allow-oom
-- One bounded step of admitting, or removing, everyone who had joined when the operation began.
-- Args: action ('admit' or 'remove'); note?; operation. Result: count so far; done; waiting.
--#include lib/transitions
--#include lib/operation

local STEP = 400

-- A lane's later joiners stand behind its bound, except in a lottery. The away have no such order at all.
local function sourcesOf(queue, action, lastKey)
  local sources = {}
  for i, lane in ipairs(queue.rules.lanes) do sources[i] = { index = queue.laneKeys[lane], bound = scoreOfKey(lastKey) } end
  if action == 'remove' then sources[#sources + 1] = { index = queue.keys.away, bound = 'inf' } end
  return sources
end

-- Looks at up to `budget` entries, past the `memory.spared` later joiners, and returns how many there were.
local function emptySource(queue, source, memory, args, budget)
  local last = math.min(memory.spared + budget, redis.call('ZCOUNT', source.index, '-inf', source.bound)) - 1
  local keys = last >= memory.spared and redis.call('ZRANGE', source.index, memory.spared, last) or {}
  for _, ticket in ipairs(loadIndexed(queue, source.index, keys)) do
    if tonumber(ticket.key, 16) > tonumber(memory.lastKey, 16) then
      memory.spared = memory.spared + 1
    else
      ticket.atFront, memory.count, memory.moved = memory.spared == 0, memory.count + 1, true
      if args.action == 'admit' then admit(queue, ticket, args.note) else moveTo(queue, ticket, 'removed', args.note) end
    end
  end
  flush(queue)
  return #keys
end

-- Tickets can return to a source that has been passed, so passes repeat until one moves nobody.
local function step(queue, memory, args)
  local sources, budget = sourcesOf(queue, args.action, memory.lastKey), STEP
  while budget > 0 and not memory.done do
    local source = sources[memory.source]
    if source then
      budget = budget - emptySource(queue, source, memory, args, budget)
      if budget > 0 then memory.source, memory.spared = memory.source + 1, 0 end
    else
      memory.done, memory.source, memory.moved = not memory.moved, 1, false
    end
  end
end

return changeQueue(function(queue, args)
  local memory, reused = recallOperation(queue, args.operation)
  if reused then return KEY_REUSED end
  memory = memory or { lastKey = queue.tally.lastKey, count = 0, source = 1, spared = 0, done = false }
  if not memory.done then
    if args.action == 'admit' and queue.beforeOpening then return { refusal = 'not_open' } end
    step(queue, memory, args)
    rememberOperation(queue, args.operation, memory)
  end
  return { count = memory.count, done = memory.done, waiting = lineOf(queue).waiting }
end)
