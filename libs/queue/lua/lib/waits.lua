--#include lib/stamp

local CALLS_KEPT = 32

-- A histogram over the queue's life of how long people waited, in fields <kind><bucket> and <kind>sum. Bucket b
-- holds the waits up to 2^(b/4) ms, and above those of the bucket before.
local function noteWait(queue, kind, ticket)
  local waitMs = math.max(1, queue.now - timeOfKey(ticket.key))
  local bucket, sum = kind .. math.ceil(4 * math.log(waitMs) / math.log(2)), kind .. 'sum'
  queue.waits = queue.waits or {}
  queue.waits[bucket], queue.waits[sum] = (queue.waits[bucket] or 0) + 1, (queue.waits[sum] or 0) + waitMs
end

-- For the board, which shows the latest calls whatever their order in the line.
local function noteCall(queue, ticket)
  queue.calls = queue.calls or {}
  queue.calls[#queue.calls + 1] = ticket.key
end

local function saveWaitsAndCalls(queue)
  for field, increment in pairs(queue.waits or {}) do redis.call('HINCRBY', queue.keys.waits, field, increment) end
  if not queue.calls then return end
  redis.call('LPUSH', queue.keys.called, unpack(queue.calls, math.max(1, #queue.calls - CALLS_KEPT + 1)))
  redis.call('LTRIM', queue.keys.called, 0, CALLS_KEPT - 1)
end
