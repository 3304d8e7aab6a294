#!lua flags=no-writes
-- One page of the tickets in a state. A cursor is a place, so it holds when its ticket has moved on.
-- Args: state; limit; after? {lane, score, key}. Result: rows; last, the cursor for the next page, if any.
--#include lib/queue
--#include lib/describe

-- How many entries sort at or before a place. Any number may share its score, so bisect among those.
local function countThrough(index, place)
  local low = redis.call('ZCOUNT', index, '-inf', '(' .. place.score)
  local high = redis.call('ZCOUNT', index, '-inf', place.score)
  while low < high do
    local middle = math.floor((low + high) / 2)
    local key = redis.call('ZRANGE', index, middle, middle)[1]
    if tonumber(key, 16) <= tonumber(place.key, 16) then low = middle + 1 else high = middle end
  end
  return low
end

return withQueue(function(queue, args)
  local waiting = args.state == 'waiting'
  local keys, last, started = {}, nil, not args.after
  for _, lane in ipairs(waiting and queue.rules.lanes or { '' }) do
    local index, first = waiting and queue.laneKeys[lane] or queue.keys[args.state], 0
    if not started and lane == args.after.lane then started, first = true, countThrough(index, args.after) end
    for _, key in ipairs(started and redis.call('ZRANGE', index, first, first + args.limit - #keys) or {}) do
      if #keys == args.limit then return { rows = describeKeys(queue, keys), last = last } end
      keys[#keys + 1] = key
      if #keys == args.limit then last = { lane = lane, score = redis.call('ZSCORE', index, key), key = key } end
    end
  end
  return { rows = describeKeys(queue, keys) }
end)
